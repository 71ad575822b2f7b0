"""Each check of real bugs passes on a sound corpus and fails on one spoiled for it."""

from datetime import date

import pytest

from cujbench.curation import audit
from cujbench.errors import CujbenchError
from cujbench.grading.labels import Cause, Injection, Verification
from tests.curation.test_audit import CONTROL, failures
from tests.real_bugs import ANSWER, add_bug, make_bugs, traceback

REJECTED = Verification(by="me", on=date(2026, 1, 1), rejected=True)


def crash(n, line=13):
    """It ends in a library, after bug `n`'s file, which is installed too."""
    packages = "/env/lib/python3.11/site-packages"
    own = [("/srv/wiki/models.py", 1), (f"{packages}/wiki/views/part{n}.py", line)]
    return traceback(*own, (f"{packages}/other/views/part11.py", 2))


def test_a_sound_corpus_passes_though_one_answer_is_always_exact(cli, tmp_path):
    make_bugs(folder := tmp_path / "bugs", 8)
    for n in (8, 9, 10):
        add_bug(folder, n, log=crash(n, line=5))
    add_bug(folder, 11, log=crash(0), split="test")
    printed = cli("audit", "--corpus", folder)
    assert "Real bugs: 12, in 12 releases and 12 files" in printed
    assert "ends in a causal file: 3" in printed
    assert "last stack frame" in printed and "best constant" not in printed


def test_two_bugs_are_not_judged_by_their_composition(tmp_path):
    add_bug(tmp_path, 0, log=crash(0))
    add_bug(tmp_path, 1, file="wiki/views/part0.py", log=crash(0))
    assert failures(tmp_path, "shortcuts", "duplicates", "splits", "leaks", "solvable") == ""


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda n: {"log": crash(n, 5)} if n < 4 else {}, "4 of the 10 real bugs have a stack"),
        (lambda n: {"log": crash(n)} if n < 3 else {}, "last stack frame gets 30% localization"),
        (lambda n: {"file": "wiki/models.py"} if n < 5 else {}, "largest file gets 50% file_"),
        (lambda n: {"file": "wiki/views/part0.py"} if n < 5 else {}, "commonest dev file gets 50%"),
    ],
)
def test_a_corpus_that_a_shortcut_solves_fails(tmp_path, spoil, problem):
    for n in range(10):
        add_bug(tmp_path, n, **spoil(n))
    assert problem in failures(tmp_path, "shortcuts")


def test_a_release_is_in_one_split_and_its_bugs_share_no_line(tmp_path):
    same = {"file": "wiki/models.py", "release": {"package": "Wiki", "buggy": "2.0.0"}}
    add_bug(tmp_path, 0, file="wiki/models.py")
    add_bug(tmp_path, 1, line=14, **same)
    assert failures(tmp_path, "duplicates", "splits") == ""
    add_bug(tmp_path, 2, split="test", **same)
    duplicate, split = failures(tmp_path, "duplicates", "splits").splitlines()
    assert duplicate.endswith("share the causal line wiki/models.py:13")
    assert split == "the release wiki 2.0.0 is in dev and test"


@pytest.mark.parametrize(
    ("spoiled", "problem"),
    [
        ({"source": {"wiki/__init__.py": b'__version__ = "2.0.1"\n'}}, "fixed release"),
        ({"source": {"wiki/__init__.py": b'VERSION = (2, 0, 1, "final", 0)\n'}}, "fixed release"),
        (
            {"source": {"wiki-2.dist-info/METADATA": b"Name: wiki\nVersion: 2.0.1\n"}},
            "fixed release",
        ),
        ({"source": {"requirements.txt": b"wiki==2.0.1\n"}}, "fixed release"),
        ({"log": "Starting Wiki v2.0.1."}, "fixed release"),
        ({"log": "at 0123abc", "release": {"package": None, "fixed": "0123abc"}}, "fixed release"),
        ({"source": {"bugs/lost-title-0.yaml": b"split: dev\n"}}, "holds 'lost-title-0'"),
        ({"log": "LOST_TITLE_0=1"}, "holds 'lost-title-0'"),
        ({"log": "/home/.cache/cujbench/releases"}, "holds 'cujbench'"),
    ],
)
def test_the_fixed_release_and_the_scenarios_name_are_leaks(tmp_path, spoiled, problem):
    add_bug(tmp_path, 0, **spoiled)
    assert problem in failures(tmp_path, "leaks")


def test_what_any_large_source_says_is_no_leak(tmp_path):
    source = {
        "wiki/CHANGELOG.txt": b"Version: 2.0.1\nwiki==2.0.1 is next\n",
        "wiki/vendor/slug/__init__.py": b'__version__ = "2.0.1"\n',
        "wiki/__init__.py": b'__version__ = "2.0.10"\nVERSION = (2, 0, 10)\nmy_version = "2.0.1"\n',
        "wiki/forms.py": b"# A decoy field, unknowable to bots. Wiki 2.0.1 drops lost_title_0.\n",
    }
    add_bug(tmp_path, 0, source=source, log="This is removed in wiki 2.0.1; see lost-title-0-help")
    assert failures(tmp_path, "leaks") == ""


def test_a_real_bug_needs_causal_lines(tmp_path):
    injection = Injection(by="test", causes=(Cause(**ANSWER),), controls=(CONTROL,))
    add_bug(tmp_path, 0, injection=injection)
    assert "a cause has none" in failures(tmp_path, "solvable", "shortcuts")


def test_a_rejected_label_is_in_no_check_and_no_count(tmp_path):
    add_bug(tmp_path, 1, file="wiki/views/part0.py", log="cujbench", verification=REJECTED)
    with pytest.raises(CujbenchError, match="rejected each"):
        audit(tmp_path)
    add_bug(tmp_path, 0)
    result = audit(tmp_path, ("leaks", "duplicates"))
    held = result.composition
    assert (result.passed, held.snapshots, held.rejected) == (True, 1, 1)
    assert held.counts["split"] == {"dev": 1}
