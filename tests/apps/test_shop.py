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
SCENARIOS = [
    scenario
    for scenario in map(load_scenario, sorted((ROOT / "snapshots/scenarios").glob("*.yaml")))
    if scenario.app.name == "shop"
]
SHOP = SCENARIOS[0]
SOURCE = {
    path.relative_to(SHOP.source).as_posix(): path.read_text(encoding="utf-8")
    for path in SHOP.source.rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
}
FLAGS = json.loads(SHOP.flags.read_text())["flags"]
FAULTS = [fault for scenario in SCENARIOS for fault in scenario.spec.faults]
HARMLESS = [edit for change in SHOP.noise.changes for edit in change.patch]
BUGS = [edit for fault in FAULTS for edit in fault.patch]


def claimants(path, kind):
    return [
        component.name
        for component in SHOP.taxonomy.components
        if any(fnmatchcase(path, glob) for glob in getattr(component, kind))
    ]


def lines_of(edit):
    text = SOURCE[edit.file]
    first = text[: text.index(edit.find)].count("\n")
    return {(edit.file, first + offset) for offset in range(len(edit.find.splitlines()))}


def test_every_source_file_has_one_owner_who_also_owns_its_url():
    for path in SOURCE:
        assert len(claimants(path, "code")) == 1, path
        if path.startswith("web/") and path != "web/index.html":
            url = path.replace("web/", "/static/", 1)
            assert claimants(url, "routes") == claimants(path, "code")


def test_every_route_is_owned_by_its_service_and_the_edge_leads_there():
    [origin] = SHOP.app.origins.values()
    routes = [
        (path.split("/")[1], re.sub(r"\{\w+\}", "x", route))
        for path, text in SOURCE.items()
        for route in re.findall(r'@routes\.\w+\("(/(?:api|internal|media)/.*)"\)', text)
    ]
    assert len(routes) > 20
    for service, route in routes:
        assert claimants(route, "routes") == [service], route
        if not route.startswith("/internal/"):
            prefix = max((prefix for prefix in origin.routes if route.startswith(prefix)), key=len)
            assert origin.routes[prefix].endswith(f"${{port:{service}}}"), route


def test_every_database_and_cache_is_a_resource_of_its_service():
    suffixes = {"Database": "db", "Cache": "cache"}
    used = {
        (service, f"{service}-{suffixes[kind]}")
        for text in SOURCE.values()
        for kind, service in re.findall(r'= (Database|Cache)\("(\w+)"\)', text)
    }
    owned = {(each.name, name) for each in SHOP.taxonomy.components for name in each.resources}
    assert owned == used | {("orders", "order-queue")}


def test_every_setting_that_is_read_or_changed_exists():
    services = "|".join(SHOP.app.processes)
    python = "".join(text for path, text in SOURCE.items() if path.endswith(".py"))
    read = set(re.findall(rf"""["']((?:{services})\.\w+)["']""", python))
    assert read and read <= FLAGS.keys()
    for change in (*FAULTS, *SHOP.noise.changes):
        if change.flag:
            flag = FLAGS[change.flag.name]
            assert change.flag.variant in flag["variants"].keys() - {flag["defaultVariant"]}


def test_every_edit_applies_and_harmless_ones_share_no_line_with_another():
    assert len(HARMLESS) >= 25
    for edit in HARMLESS + BUGS:
        assert SOURCE[edit.file].count(edit.find) == 1, edit
    buggy = set().union(*map(lines_of, BUGS))
    assert not [edit for edit in HARMLESS if lines_of(edit) & buggy]
    assert not [(a, b) for a, b in combinations(HARMLESS, 2) if lines_of(a) & lines_of(b)]


@pytest.mark.parametrize("edits", [HARMLESS, BUGS], ids=["harmless", "bugs"])
def test_edited_code_is_as_tidy_as_the_rest(edits, tmp_path):
    shutil.copytree(SHOP.source, tmp_path / "src")
    for edit in edits:
        file = tmp_path / "src" / edit.file
        text = file.read_text(encoding="utf-8")
        file.write_text(text.replace(edit.find, edit.replace), encoding="utf-8")
    for check in (["check"], ["format", "--check"]):
        command = [sys.executable, "-m", "ruff", *check, "--config", ROOT / "pyproject.toml", "src"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout


def test_the_source_has_no_word_of_the_benchmark():
    telltale = re.compile(r"cujbench|scenario|benchmark|\bfault|decoy|harmless|\bbug", re.I)
    texts = [*SOURCE.values(), *(edit.replace for edit in HARMLESS + BUGS)]
    assert not [match for text in texts for match in telltale.findall(text)]


def test_no_component_is_behind_more_than_a_sixth_of_the_scenarios():
    def owner(fault):
        if fault.edge:
            return SHOP.taxonomy.route_owner(fault.edge.url.rstrip("*"))
        if fault.flag:
            return FLAGS[fault.flag.name]["metadata"]["service"]
        return SHOP.taxonomy.code_owner(fault.patch[0].file)

    blamed = Counter(owner(fault) for scenario in SCENARIOS for fault in scenario.causes)
    assert None not in blamed
    assert max(blamed.values()) <= len(SCENARIOS) / 6
