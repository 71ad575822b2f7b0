from pathlib import Path

import pytest

from cujbench.errors import CujbenchError
from tests.runs.scenarios import agent

PAYING = ("run", "--agent", agent("paying"), "--out", "run", "--json")


def billed():
    return round(sum(map(float, Path("notes").read_text().split())), 6)


def test_a_dry_run_prices_every_model_and_runs_nothing(cli):
    estimate = cli(*PAYING, "--model", "a", "--model", "b", "--attempts", "2", "--dry-run")
    assert [cell["model"] for cell in estimate["cells"]] == ["a", "a", "b", "b"]
    assert estimate["episodes"] == 64
    assert (estimate["cost_usd"], estimate["ceiling_usd"]) == pytest.approx((12.8, 19.2))
    assert not Path("run").exists()
    assert not Path("notes").exists()


def test_a_dry_run_never_shows_an_unknown_cost_as_zero(cli):
    assert "Estimated cost: unknown" in cli("run", "--agent", agent("solver"), "--dry-run")


def test_the_cap_holds_over_concurrent_episodes_and_resumes_and_leaves_the_run_paired(cli):
    report = cli(*PAYING, "--model", "a", "--max-cost", "1.35", "--jobs", "3")
    assert billed() == 1.3
    assert [(cell["episodes"], cell["not_run"]) for cell in report["cells"]] == [(3, 5), (3, 5)]
    assert not report["complete"]
    assert report["comparisons"][0]["unpaired"] == 0
    assert "incomplete: 10 episodes not run" in cli("report", "run")

    cli(*PAYING, "--model", "a", "--max-cost", "1.35")
    assert billed() == 1.3
    assert cli(*PAYING, "--model", "a", "--dry-run")["episodes"] == 10

    report = cli(*PAYING, "--model", "a", "--max-cost", "10")
    assert report["complete"]
    told = sum(cell["cost_usd"] + cell["unfinished_cost_usd"] for cell in report["cells"])
    assert told == pytest.approx(billed()) == 3.3


def test_an_outside_agent_is_capped_by_what_it_reports_or_stopped_if_it_reports_nothing(cli):
    capped = ("--max-cost", "0.7", "--profile", "full", "--json")
    [cell] = cli("run", "--agent", agent("reporting"), "--out", "a", *capped)["cells"]
    assert cell["cost_usd"] == pytest.approx(0.6)
    rest = cli("run", "--agent", agent("reporting"), "--out", "a", *capped, "--dry-run")
    assert (rest["episodes"], rest["cost_usd"]) == (5, pytest.approx(1))
    [cell] = cli("run", "--agent", agent("solver"), "--out", "b", *capped)["cells"]
    assert (cell["episodes"], cell["cost_usd"]) == (1, None)


def test_an_outage_is_not_the_agents_fault_and_a_resume_runs_the_episodes(cli, monkeypatch):
    command = (*PAYING, "--model", "a", "--profile", "full", "--jobs", "1")
    monkeypatch.setenv("PROVIDER", "down")
    with pytest.raises(CujbenchError, match="5 episodes could not run"):
        cli(*command)
    [cell] = cli("report", "run", "--json")["cells"]
    assert (cell["episodes"], cell["exact"], cell["not_run"]) == (0, None, 8)
    assert "503" in cli("report", "run")
    monkeypatch.delenv("PROVIDER")
    assert cli(*command)["cells"][0]["exact"] == 1


def test_an_outage_is_not_mistaken_for_the_cap(cli, monkeypatch):
    monkeypatch.setenv("PROVIDER", "down")
    with pytest.raises(CujbenchError, match="2 episodes could not run"):
        cli(*PAYING, "--model", "a", "--max-cost", "0.25")
    assert billed() == 0.2


def test_a_wrong_model_stops_the_run_at_once(cli):
    with pytest.raises(CujbenchError, match="no such model"):
        cli(*PAYING, "--model", "wrong")
    assert not list(Path("run").glob("cells/*/cuj-*"))
