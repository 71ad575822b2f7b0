"""What the recipes that ship must have in common. None of them is built here."""

import re
from collections import Counter

import pytest

from cujbench.capture.pipeline import prepare
from cujbench.real.recipes import RECIPES, cost_of, recipes


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    paths = [recipe.path for recipe in recipes()]
    return [prepared.scenario for prepared in prepare(paths, tmp_path_factory.mktemp("real"))]


def test_there_are_forty_bugs_of_three_apps_each_with_its_credit_and_cost():
    bugs = recipes()
    assert len(bugs) >= 40
    assert len({bug.app for bug in bugs}) >= 3
    assert all(bug.package and bug.licence and bug.description for bug in bugs)
    assert all(cost_of([bug]).seconds for bug in bugs)


def test_no_release_is_in_both_splits():
    splits = {(bug.package, v, bug.split) for bug in recipes() for v in (bug.buggy, bug.fixed)}
    assert {split for *_, split in splits} == {"dev", "test"}
    assert max(Counter((package, version) for package, version, _ in splits).values()) == 1


def test_each_journey_is_its_own_task_and_keeps_the_diagnosis_out_of_its_names(scenarios):
    assert len({scenario.journey.name for scenario in scenarios}) == len(scenarios)
    for scenario in scenarios:
        names = " ".join([scenario.journey.name, *(step.name for step in scenario.journey.steps)])
        assert not re.search(r"(?i)\b(bug|broken|wrong|crash|fails?|500)\b|\w_\w|\.py\b", names)
        assert scenario.spec.expect.fails_at, scenario.name


def test_every_app_listens_on_loopback_and_its_pages_reach_nothing_else(scenarios):
    for app in (scenario.app for scenario in scenarios):
        assert "0.0.0.0" not in app.model_dump_json()
        targets = [target for origin in app.origins.values() for target in origin.routes.values()]
        assert all(target.startswith("http://127.0.0.1:") for target in targets)


def test_the_docs_credit_every_package():
    page = (RECIPES.parents[1] / "docs/real-bugs.md").read_text(encoding="utf-8")
    for package, licence in {(bug.package, bug.licence) for bug in recipes()}:
        assert re.search(rf"`{package}`.*{licence}", page), package
