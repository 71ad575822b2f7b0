"""What must hold of the shipped corpus."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from cujbench.grading.labels import read_labels
from cujbench.snapshot import archives, default_corpus, open_snapshot
from cujbench.snapshot.manifest import MANIFEST
from cujbench.tools import SUBMIT, profile_tools

ARCHIVES = archives()
LABELS = read_labels(default_corpus())


# Every tool with no arguments, and each label's reference calls.
ANSWERS = """
import hashlib, json, sys
from cujbench.snapshot import open_snapshot
from cujbench.tools import Episode, encode
for path, calls in json.load(sys.stdin):
    with open_snapshot(path) as snapshot:
        episode = Episode(snapshot, "code", budget=1000)
        print(hashlib.sha256(encode([episode.alert, episode.taxonomy, episode.tools])).hexdigest())
        for tool, arguments in calls:
            call = episode.invoke(tool, arguments)
            print(tool, call.status, hashlib.sha256(encode(call.result)).hexdigest())
"""


def decoded(snapshot):
    """All the text in a snapshot. A search of compressed bytes would find nothing."""
    yield MANIFEST, snapshot.manifest.to_bytes().decode()
    for member in snapshot.manifest.members:
        if not member.startswith(("tables/", "screenshots/")):
            yield member, member + snapshot.read(member).decode(errors="replace")
    for table in snapshot.tables:
        yield table, json.dumps(snapshot.query(f"FROM {table}"), default=str)


def test_every_scenario_has_one_archive_and_one_label():
    specs = sorted(path.stem for path in (default_corpus() / "scenarios").glob("*.yaml"))
    assert sorted(label.scenario for label in LABELS.values()) == specs
    assert LABELS.keys() == ARCHIVES.keys()


def test_the_corpus_is_broad_and_small():
    families = Counter(label.family for label in LABELS.values())
    assert set(families) == {
        "healthy",
        "edge",
        "flag",
        "frontend_patch",
        "backend_patch",
        "compound",
    }
    assert len(ARCHIVES) >= 20
    assert sum(path.stat().st_size for path in ARCHIVES.values()) <= 350_000 * len(ARCHIVES)


@pytest.mark.parametrize("id", ARCHIVES)
def test_an_archive_is_whole_and_holds_no_label_spec_or_local_path(id):
    label = LABELS[id]
    telltales = {label.scenario, label.template, "cujbench", "decoy", "knowable", "site-packages"}
    telltales |= {"injection", "injected", "scenario", "/tmp/", "/root/", "/home/"}
    with open_snapshot(ARCHIVES[id]) as snapshot:
        snapshot.verify()
        assert snapshot.digest == label.digest
        for name, text in decoded(snapshot):
            lowered = text.lower()
            assert [word for word in telltales if word in lowered] == [], name


def test_every_tool_returns_the_same_bytes_in_any_time_zone_and_hash_seed():
    query = (
        "SELECT service, ts::TIMESTAMPTZ::DATE, avg(duration_ms), max(ts) FROM spans GROUP BY ALL"
    )
    needed = {"query_sql": {"query": query}, "search_source": {"pattern": "timeout"}}
    needed[SUBMIT] = dict.fromkeys(("component", "layer", "type"), "none")
    work = []
    for label in {label.family: label for label in LABELS.values()}.values():
        with open_snapshot(ARCHIVES[label.snapshot]) as snapshot:
            needed["read_source"] = {"path": snapshot.files("source/")[-1]}
        calls = [(call.tool, call.arguments) for call in label.profiles["code"].calls]
        calls += [(tool, needed.get(tool, {})) for tool in profile_tools("code")]
        work.append((str(ARCHIVES[label.snapshot]), calls))
    first, second = (
        subprocess.run(
            [sys.executable, "-c", ANSWERS],
            input=json.dumps(work),
            env=os.environ | {"TZ": zone, "PYTHONHASHSEED": seed},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        for zone, seed in (("Pacific/Kiritimati", "1"), ("America/St_Johns", "2"))
    )
    assert first == second
    assert first.count(" 200 ") == sum(len(calls) for _, calls in work) > 100
