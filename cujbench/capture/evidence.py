"""From a run to the evidence that is frozen, with no trace of the spec or of this machine."""

import re
from collections.abc import Iterator

from cujbench.capture.alert import alert_for
from cujbench.capture.app.programs import Program
from cujbench.capture.owners import derived_taxonomy
from cujbench.capture.plan import Plan, edited_source
from cujbench.capture.relocation import relocated
from cujbench.capture.spec import Scenario
from cujbench.capture.stage import Observation, Progress
from cujbench.ingest.formats.har import requests_from_har
from cujbench.ingest.formats.logs import Line, logs_from
from cujbench.ingest.joins import join
from cujbench.ingest.source import collect_source
from cujbench.snapshot import Evidence, Log, MetricPoint, Span

# By how its name ends, the keys that mark a file as another scenario or a label.
_ANSWER_KEYS = {
    (".yaml", ".yml"): (rb"(?m)^\W*app\W*:", rb"(?m)^\W*journey\W*:"),
    (".json",): (rb'"injection":', rb'"causes":'),
}
# What may state a release's version, or hold a fix.
_RELEASE_FILES = ("/*.dist-info/", "*.diff", "*.patch")


def evidence_of(scenario: Scenario, plan: Plan, observed: Observation, say: Progress) -> Evidence:
    recording = observed.recording
    rows, unreadable = observed.receiver.rows()
    if unreadable:
        say(f"skipped {unreadable} telemetry exports that were not valid OTLP")
    rows += [log for program in observed.programs for log in program_logs(program)]
    spans = [row for row in rows if isinstance(row, Span)]
    requests = requests_from_har(observed.har)
    joins = join(requests, spans)
    taxonomy = scenario.taxonomy
    if not taxonomy.components:
        taxonomy = derived_taxonomy(scenario, joins, [*rows, *observed.changes])
    evidence = Evidence(
        alert=alert_for(scenario.journey, recording, requests),
        taxonomy=taxonomy,
        onset=observed.onset,
        journey=scenario.journey,
        har=observed.har,
        steps=recording.steps,
        # Among other users, a request that never arrived would be joined to someone else's trace.
        requests=requests if scenario.app.traffic else joins.requests,
        console=recording.console,
        storage=recording.storage,
        spans=spans or None,
        logs=[row for row in rows if isinstance(row, Log)] or None,
        metrics=[row for row in rows if isinstance(row, MetricPoint)] or None,
        changes=observed.changes,
        screenshots=recording.screenshots,
        doms=recording.doms,
        source=_source(scenario, plan),
    )
    folders = {scenario.folder: "/srv", observed.root: "/srv"}
    folders |= {source: "/srv/app" for source in (scenario.source, observed.source) if source}
    folders |= {python: "/usr/local" for python in [scenario.installed.environment] if python}
    return relocated(evidence, folders)


def program_logs(program: Program) -> Iterator[Log]:
    """A record takes the time at which it came: the one that it states may be a local time."""
    return logs_from(Line(text, program.name, ts=time) for time, text in program.output)


def frozen_source(scenario: Scenario) -> dict[str, bytes]:
    """The files of the source that a snapshot keeps, before any patch."""
    root, own, app = scenario.source, scenario.own_source, scenario.app
    if root is None or own is None:
        return {}
    unwanted = (*app.exclude, *(_RELEASE_FILES if scenario.releases else ()))
    files = collect_source(root, app.include, unwanted)
    if root != own:
        # A release lies outside the repository, and so beyond the reach of its .gitignore.
        tracked = collect_source(own)
        files = {n: data for n, data in files.items() if n in tracked or not (own / n).is_file()}
    return {
        name: data
        for name, data in files.items()
        if own / name not in scenario.files and not _holds_an_answer(name, data)
    }


def _source(scenario: Scenario, plan: Plan) -> dict[str, bytes]:
    edited = edited_source(scenario, plan.all)
    return {
        name: edited[name].encode() if name in edited else data
        for name, data in frozen_source(scenario).items()
    }


def _holds_an_answer(name: str, data: bytes) -> bool:
    return any(
        name.lower().endswith(ends) and all(re.search(key, data) for key in keys)
        for ends, keys in _ANSWER_KEYS.items()
    )
