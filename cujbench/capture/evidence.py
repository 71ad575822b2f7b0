"""From a run to the evidence that is frozen, with no trace of the spec or of this machine."""

import re
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from cujbench.capture.alert import alert_for
from cujbench.capture.plan import Plan, edited_source
from cujbench.capture.spec import Scenario
from cujbench.capture.stage import Progress, Take
from cujbench.errors import CujbenchError
from cujbench.ingest.har import requests_from_har
from cujbench.snapshot import Evidence, Log, MetricPoint, Span


def evidence_of(scenario: Scenario, plan: Plan, take: Take, say: Progress) -> Evidence:
    if scenario.app.mask:
        raise CujbenchError("masking is not available yet: set `mask: false` for the app")
    recording = take.recording
    exported, unreadable = take.receiver.rows()
    if unreadable:
        say(f"skipped {unreadable} telemetry exports that were not valid OTLP")
    requests = requests_from_har(take.har)
    logs = [row for row in exported if isinstance(row, Log)] + list(_output(take))
    evidence = Evidence(
        alert=alert_for(scenario.journey, recording, requests),
        taxonomy=scenario.taxonomy,
        onset=take.onset,
        journey=scenario.journey,
        har=take.har,
        steps=recording.steps,
        requests=requests,
        console=recording.console,
        storage=recording.storage,
        spans=[row for row in exported if isinstance(row, Span)] or None,
        logs=logs or None,
        metrics=[row for row in exported if isinstance(row, MetricPoint)] or None,
        changes=take.changes,
        screenshots=recording.screenshots,
        doms=recording.doms,
        source=_source(scenario, plan),
    )
    relocated: Evidence = _rewritten(evidence, _relocation(scenario, take.root))
    return relocated


def _output(take: Take) -> Iterator[Log]:
    for program in take.programs:
        for time, line in program.output:
            if line:
                yield Log(ts=time, service=program.name, body=line)


def _source(scenario: Scenario, plan: Plan) -> dict[str, bytes]:
    root = scenario.source
    if root is None:
        return {}
    paths = [p for p in root.rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    source = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return source | {
        name: text.encode() for name, text in edited_source(scenario, plan.all).items()
    }


def _relocation(scenario: Scenario, root: Path) -> Callable[[str], str]:
    """Stack traces name this machine's folders. They become those of a plain server."""
    places = {
        Path.home(): "/home/app",
        Path(sys.base_prefix): "/usr/local",
        Path(sys.prefix): "/usr/local",
        Path(sysconfig.get_path("stdlib")).resolve(): "/usr/local/lib/python3",
        scenario.folder: "/srv",
        scenario.source or root: "/srv/app",
        root: "/srv",
    }
    # A folder such as /app or /usr says nothing of a machine, and may well be a route too.
    names = {str(path): name for path, name in places.items() if len(path.parts) > 2}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(f"(?:{longest_first})(?![\\w-])")
    return lambda text: pattern.sub(lambda found: names[found[0]], text)


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list):
        return [_rewritten(item, rewrite) for item in value]
    if isinstance(value, dict):
        return {key: _rewritten(item, rewrite) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        parts = {
            part.name: _rewritten(getattr(value, part.name), rewrite) for part in fields(value)
        }
        return replace(value, **parts)
    return value
