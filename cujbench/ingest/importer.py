"""From the files that a team has to a snapshot."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

import duckdb

from cujbench.errors import CujbenchError
from cujbench.files import check_replaceable
from cujbench.ingest.changes import read_changes
from cujbench.ingest.collect import Collected, FileRead
from cujbench.ingest.inputs import Input, find_inputs
from cujbench.ingest.joins import Joins, join
from cujbench.ingest.scripts import restore_scripts
from cujbench.ingest.source import collect_source
from cujbench.ingest.summary import Summary, abilities
from cujbench.ingest.taxonomy import derive_taxonomy
from cujbench.ingest.timeline import with_browser
from cujbench.ingest.times import Clock
from cujbench.masking import Masker, MaskRules
from cujbench.snapshot import Evidence, Log, MetricPoint, Span, Taxonomy, freeze


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """`clock_offset` is added to the browser's times. With `masking=None`, secrets stay.

    `timezone` is the zone of times that state none, or an ambiguous one. `include` and `exclude`
    choose among the files of `source`, with patterns as in a .gitignore.
    """

    alert: str | None = None
    onset: datetime | None = None
    source: Path | None = None
    changes: Path | None = None
    clock_offset: timedelta = timedelta(0)
    taxonomy: Taxonomy | None = None
    masking: MaskRules | None = field(default_factory=MaskRules)
    timezone: tzinfo | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if (self.include or self.exclude) and not self.source:
            raise CujbenchError("--include and --exclude choose among the files of --source")

    def source_files(self) -> dict[str, bytes]:
        if not self.source:
            return {}
        files = collect_source(self.source, self.include, self.exclude)
        if (self.include or self.exclude) and not files:
            raise CujbenchError(f"--include and --exclude leave no file of {self.source}")
        return files


def import_files(
    paths: Iterable[Path | str], out: Path | str, options: ImportOptions | None = None
) -> Summary:
    """Freeze the files, and those below the folders, as one snapshot, or else write nothing."""
    return import_inputs(find_inputs(map(Path, paths)), Path(out), options or ImportOptions())


def import_inputs(
    inputs: Sequence[Input],
    out: Path,
    options: ImportOptions,
    received: Sequence[Span | Log | MetricPoint] = (),
) -> Summary:
    """`received` is telemetry that is in no file."""
    if out.is_dir():
        raise CujbenchError(f"{out} is a folder: name the snapshot's file, such as incident.cuj")
    if out.exists() and any(source.named and out.samefile(source.path) for source in inputs):
        raise CujbenchError(f"{out} is one of the files to import: name another with --out")
    check_replaceable(out, "snapshot")
    given = Evidence(
        alert="",
        onset=options.onset,
        changes=read_changes(options.changes, options.timezone) if options.changes else None,
        source=options.source_files(),
    )
    own = options.changes and options.changes.resolve()
    clock = Clock(options.timezone, near=options.onset)
    with closing(Collected(options.clock_offset, clock)) as collected:
        collected.add_files(i for i in inputs if i.path.resolve() != own)
        if received:
            collected.add(FileRead(Path("telemetry"), "OTLP"), received)
        _check(collected)
        evidence, joins = _evidence(given, collected, options)
        masker = Masker(options.masking) if options.masking else None
        try:
            manifest = freeze(masker.apply(evidence) if masker else evidence, out)
        except (duckdb.DataError, duckdb.InvalidInputException, RecursionError) as error:
            names = ", ".join(str(file.path) for file in collected.read[:5])
            reason = f"a record holds a value that fits no column ({str(error)[:300]})"
            raise CujbenchError(f"cannot import {names}: {reason}") from None
        return Summary(
            path=out,
            manifest=manifest,
            read=sorted(collected.read, key=lambda file: file.path),
            skipped=sorted(collected.skipped, key=lambda file: file.path),
            requests=len(joins.requests),
            joined_by_context=joins.by_context,
            joined_by_inference=joins.inferred,
            masked=masker.count if masker else None,
            abilities=abilities(evidence, collected.has_browser_spans),
        )


def _check(collected: Collected) -> None:
    if not any(file.counts.total() for file in collected.read):
        reasons = [f"{file.path}: it has no records" for file in collected.read]
        reasons += [f"{file.path}: {file.reason}" for file in collected.skipped]
        raise CujbenchError("\n  ".join(["there is nothing to import", *reasons[:10]]))


def _evidence(given: Evidence, found: Collected, options: ImportOptions) -> tuple[Evidence, Joins]:
    if options.source and found.recordings:
        for har in found.hars:
            restore_scripts(har, options.source)
    evidence = with_browser(given, found)
    requests = list(evidence.requests or ())
    joins = join(requests, found.spans if requests else ())
    changed = {change.service for change in given.changes or () if change.service}
    taxonomy = options.taxonomy or derive_taxonomy(
        found.services | changed,
        joins.requests if evidence.har or evidence.steps or evidence.screenshots else None,
        dependencies=found.dependencies,
        answered_by=joins.services,
    )
    evidence = replace(
        evidence,
        alert=options.alert or _default_alert(found),
        taxonomy=taxonomy,
        requests=joins.requests if evidence.har else None,
        spans=found.spans or None,
        logs=found.logs or None,
        metrics=found.metrics or None,
    )
    return evidence, joins


def _default_alert(collected: Collected) -> str:
    for recording in collected.recordings:
        if failed := [step for step in recording.steps if step.status == "failed"]:
            test = f"The test {recording.title}" if recording.title else "A browser test"
            return f"{test} failed at: {failed[-1].name}"
    return "An incident was reported, with no description. Find its root cause in the evidence."
