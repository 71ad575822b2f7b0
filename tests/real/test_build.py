"""`cujbench real`, on recipes of a small app of our own."""

import pytest
import yaml

from cujbench.corpus.folders import archive_paths
from cujbench.errors import CujbenchError
from tests.capture.releases.till import make_repository, scenario


@pytest.fixture
def suite(tmp_path, monkeypatch):
    bugs = tmp_path / "recipes/till/bugs"
    bugs.mkdir(parents=True)
    make_repository(bugs)
    for name, buggy, fixed in (("till-sum", "old", "new"), ("till-backwards", "new", "old")):
        written = scenario(bugs, buggy=buggy, fixed=fixed, functions="total")
        written.rename(bugs / f"{name}.yaml")
    (bugs / "open.yaml").rename(bugs / "open.yml")
    cost = {"first": {"seconds": 100, "megabytes": 900}, "further": {"seconds": 30}}
    (tmp_path / "recipes/costs.yaml").write_text(yaml.safe_dump({"apps": {"till": cost}}))
    monkeypatch.setattr("cujbench.real.recipes.RECIPES", tmp_path / "recipes")


def test_bugs_are_chosen_by_name_or_by_app(suite, cli):
    assert [bug["name"] for bug in cli("real", "list", "Till-Sum", "--json")] == ["till-sum"]
    assert [bug["app"] for bug in cli("real", "list", "till", "--json")] == ["till", "till"]
    with pytest.raises(CujbenchError, match="Did you mean till-sum"):
        cli("real", "build", "till-sums", "--out", "built")


@pytest.mark.browser
def test_a_build_states_its_cost_goes_on_past_a_failure_and_resumes(suite, tmp_path, capsys):
    from cujbench.real.build import build
    from cujbench.real.recipes import recipes

    assert build(recipes(), tmp_path / "built") == ["till-backwards"]
    said = capsys.readouterr().err
    assert "1 at a time, takes about 3 min and 0.9 GB" in said.splitlines()[0]
    assert "number 2 of 2" in said
    (archive,) = archive_paths(tmp_path / "built")

    assert build(recipes(["till-sum"]), tmp_path / "built") == []
    assert "already has 1 of the 1" in capsys.readouterr().err
    assert archive_paths(tmp_path / "built") == [archive]
