import pytest

from tests.real_bugs import make_bugs, play
from tests.runs.scenarios import first, record_run

FOUND, FILE = (13, 13), (1, 30)


@pytest.fixture
def bugs(cli, tmp_path):
    folder = make_bugs(tmp_path / "bugs")
    play("run", folder, "alert", [FOUND, (), (), (), (), None])
    play("run", folder, "code", [FOUND, FOUND, FOUND, FOUND, FILE, None])
    return folder


def test_localization_is_the_headline_and_no_episode_is_left_out(cli, bugs):
    report = cli("report", "run", "--json")
    alert, code = report["cells"]
    assert (report["headline"], alert["profile"], code["profile"]) == (
        "localization",
        "alert",
        "code",
    )
    assert (alert["exact"], alert["localization"]) == (5 / 6, 1 / 6)
    assert code["localization"] == pytest.approx(4.1 / 6)
    assert (code["file_localization"], code["function_localization"]) == (5 / 6, 4 / 6)
    assert alert["defined_on"]["localization"] == code["defined_on"]["file_localization"] == 6
    low, high = code["intervals"]["localization"]
    assert low < code["localization"] < high
    [comparison] = report["comparisons"]
    assert (comparison["baseline"], comparison["metric"]) == ("mine/alert", "localization")


def test_the_text_leads_with_it_and_leaves_exact_for_the_whole_report(cli, bugs):
    brief, whole = cli("report", "run"), cli("report", "run", "--all")
    assert "exact" not in brief and "remembers" in brief
    titles = ["localization (causal lines)", "by file", "by function", "exact (all three"]
    assert sorted(titles, key=whole.index) == titles


def test_the_page_leads_with_it_and_plots_no_floor_of_exact(cli, bugs):
    lead, _, rest = cli("report", "run", "--format", "html").partition("</header>")
    assert "68% localization on 6 scenarios (95% interval" in lead
    assert "83% by file and 67% by function" in lead
    assert "no skill" not in lead and "a real bug breaks" in rest


def test_compare_tests_it(cli, bugs):
    [comparison] = cli("compare", "run", "--json")["comparisons"]
    assert (comparison["metric"], comparison["difference"]) == (
        "localization",
        pytest.approx(3.1 / 6),
    )


def test_a_run_defaults_to_the_locator_under_code(cli, tmp_path):
    folder = make_bugs(tmp_path / "two", 2)
    summary = cli("run", "--corpus", folder, "--out", "floor", "--jobs", 1)
    assert "localization by function" in summary and "exact" not in summary
    [cell] = cli("report", "floor", "--json")["cells"]
    assert (cell["agent"], cell["profile"], cell["endings"]) == ("bm25", "code", {"submitted": 2})


def test_among_other_scenarios_only_their_group_has_it(cli, corpus, tmp_path):
    record_run("mixed", corpus, first(8))
    play("mixed", make_bugs(tmp_path / "bugs", 2), "full", [FOUND, ()])
    report = cli("report", "mixed", "--json")
    families = report["cells"][0]["by"]["family"]
    assert (report["headline"], families["flag"]["headline"]) == ("exact", "exact")
    assert (families["release"]["headline"], families["release"]["localization"]) == (
        "localization",
        0.5,
    )
    assert "release (localization) 1/2" in " ".join(cli("report", "mixed").split())
