import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatchcase
from itertools import combinations
from pathlib import Path

import pytest

from cujbench.capture.spec import load_scenario

ROOT = Path(__file__).parents[2]
SCENARIOS = list(map(load_scenario, sorted((ROOT / "snapshots/scenarios").glob("*.yaml"))))


class Reference:
    """An app with its scenarios. `assets` is the URL of its `web/` folder."""

    def __init__(self, name, *, assets, route):
        self.assets, self.route = assets, route
        self.scenarios = [scenario for scenario in SCENARIOS if scenario.app.name == name]
        first = self.scenarios[0]
        self.spec, self.taxonomy, self.folder = first.app, first.taxonomy, first.source
        self.source = {
            path.relative_to(self.folder).as_posix(): path.read_text(encoding="utf-8")
            for path in self.folder.rglob("*")
            if path.is_file() and "__pycache__" not in path.parts
        }
        self.flags = json.loads(first.flags.read_text())["flags"]
        self.noise = first.noise.changes
        self.faults = [fault for scenario in self.scenarios for fault in scenario.spec.faults]
        self.harmless = [edit for change in self.noise for edit in change.patch]
        self.bugs = [edit for fault in self.faults for edit in fault.patch]
        self.resources = {(c.name, name) for c in self.taxonomy.components for name in c.resources}

    def claimants(self, path, kind):
        return [
            component.name
            for component in self.taxonomy.components
            if any(fnmatchcase(path, glob) for glob in getattr(component, kind))
        ]

    def found(self, pattern):
        """Each match in the services' code, with the name of its folder."""
        return [
            (Path(path).parent.name, match)
            for path, text in self.source.items()
            if path.endswith(".py")
            for match in re.findall(pattern, text)
        ]

    def lines_of(self, edit):
        text = self.source[edit.file]
        first = text[: text.index(edit.find)].count("\n")
        return {(edit.file, first + offset) for offset in range(len(edit.find.splitlines()))}


SHOP = Reference("shop", assets="/static/", route=r'@routes\.\w+\("(/(?:api|internal|media)/.*)"\)')
TRAVEL = Reference("travel", assets="/ui/", route=r'@app\.on\("\w+", "(/(?:api|internal)/.*)"\)')


@pytest.fixture(params=[SHOP, TRAVEL], ids=["shop", "travel"])
def app(request):
    return request.param


def test_every_source_file_has_one_owner_who_also_owns_its_url(app):
    for path in app.source:
        assert len(app.claimants(path, "code")) == 1, path
        if path.startswith("web/") and path != "web/index.html":
            url = path.replace("web/", app.assets, 1)
            assert app.claimants(url, "routes") == app.claimants(path, "code")


def test_every_route_is_owned_by_its_service_and_the_edge_leads_there(app):
    [origin] = app.spec.origins.values()
    routes = [(service, re.sub(r"\{\w+\}", "x", route)) for service, route in app.found(app.route)]
    assert len(routes) > 20
    for service, route in routes:
        assert app.claimants(route, "routes") == [service], route
        if not route.startswith("/internal/"):
            assert origin.target(route).endswith(f"${{port:{service}}}"), route


def test_every_database_and_cache_of_the_shop_is_a_resource_of_its_service():
    suffixes = {"Database": "db", "Cache": "cache"}
    used = {
        (service, f"{service}-{suffixes[kind]}")
        for _, (kind, service) in SHOP.found(r'= (Database|Cache)\("(\w+)"\)')
    }
    assert SHOP.resources == used | {("orders", "order-queue")}


def test_every_database_and_cache_of_travel_is_a_resource_of_its_service():
    named = set(TRAVEL.found(r'(?:Store\(|Replica\(|"server.address": )"([\w-]+)"'))
    nodes = ",".join(TRAVEL.flags["timetable.schedule_nodes"]["variants"]).split(",")
    assert TRAVEL.resources == named | {("timetable", f"schedule-{node}") for node in nodes}


def test_every_setting_that_the_shop_reads_exists():
    services = "|".join(SHOP.spec.processes)
    read = {name for _, name in SHOP.found(rf"""["']((?:{services})\.\w+)["']""")}
    assert read and read <= SHOP.flags.keys()


def test_travel_reads_the_settings_that_it_has_and_no_others():
    read = TRAVEL.found(r'option\("(\w+)"\)')
    shared = {name for folder, name in read if folder == "kit"}
    own = {f"{folder}.{name}" for folder, name in read if folder != "kit"}
    assert own == {flag for flag in TRAVEL.flags if flag.partition(".")[2] not in shared}


def test_no_team_of_travel_imports_another_teams_code():
    scripts = "".join(text for path, text in TRAVEL.source.items() if path.endswith(".js"))
    assert set(re.findall(r'"\.\./(\w+)/', scripts)) == {"portal"}


def test_every_change_of_a_setting_is_to_another_of_its_variants(app):
    for change in (*app.faults, *app.noise):
        if change.flag:
            flag = app.flags[change.flag.name]
            assert change.flag.variant in flag["variants"].keys() - {flag["defaultVariant"]}


def test_every_edit_applies_and_harmless_ones_share_no_line_with_another(app):
    assert len(app.harmless) >= 25
    for edit in app.harmless + app.bugs:
        assert app.source[edit.file].count(edit.find) == 1, edit
    buggy = set().union(*map(app.lines_of, app.bugs))
    assert not [edit for edit in app.harmless if app.lines_of(edit) & buggy]
    pairs = combinations(app.harmless, 2)
    assert not [(a, b) for a, b in pairs if app.lines_of(a) & app.lines_of(b)]


@pytest.mark.parametrize("edits", ["harmless", "bugs"])
def test_edited_code_is_as_tidy_as_the_rest(app, edits, tmp_path):
    shutil.copytree(app.folder, tmp_path / "src")
    for edit in dict.fromkeys(getattr(app, edits)):
        file = tmp_path / "src" / edit.file
        text = file.read_text(encoding="utf-8")
        file.write_text(text.replace(edit.find, edit.replace), encoding="utf-8")
    for check in (["check"], ["format", "--check"]):
        command = [sys.executable, "-m", "ruff", *check, "--config", ROOT / "pyproject.toml", "src"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout


def test_the_source_has_no_word_of_the_benchmark(app):
    telltale = re.compile(r"cujbench|scenario|benchmark|\bfault|decoy|harmless|\bbug", re.I)
    texts = [*app.source.values(), *(edit.replace for edit in app.harmless + app.bugs)]
    assert not [match for text in texts for match in telltale.findall(text)]


@pytest.mark.parametrize(("app", "share"), [(SHOP, 1 / 6), (TRAVEL, 0.3)], ids=["shop", "travel"])
def test_no_component_is_behind_too_many_of_the_scenarios(app, share):
    def owner(fault):
        if fault.edge:
            return app.taxonomy.route_owner(fault.edge.url.rstrip("*"))
        if fault.flag:
            return app.flags[fault.flag.name]["metadata"]["service"]
        return app.taxonomy.code_owner(fault.patch[0].file)

    blamed = Counter(owner(fault) for scenario in app.scenarios for fault in scenario.causes)
    assert None not in blamed
    assert max(blamed.values()) <= len(app.scenarios) * share
