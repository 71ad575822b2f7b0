import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_generated_parts_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = sorted(ROOT.glob("docs/*.md"))
    linked = {
        page: {
            (page.parent / target).resolve()
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
        }
        for page in [ROOT / "README.md", *pages]
    }
    assert [path for targets in linked.values() for path in targets if not path.exists()] == []
    assert set(pages) <= linked[ROOT / "README.md"]
