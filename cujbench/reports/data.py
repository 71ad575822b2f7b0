"""A report for programs: JSON, CSV, and a row for each episode. Rates are from 0 to 1."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from cujbench.episode import Usage
from cujbench.grading.metrics import CHECKPOINTS, METRICS
from cujbench.grading.scores import FIELDS
from cujbench.reports.aggregate import CellReport, Measure, Report, Summary, groups_of
from cujbench.reports.graded import grade_run
from cujbench.runs.store import Run

Json = dict[str, Any]

EPISODE_COLUMNS = (
    *("agent", "model", "profile", "snapshot", "attempt"),
    *("scenario", "app", "family", "template", "split", "difficulty", "ending", "miss"),
    *FIELDS,
    *(f"true_{field}" for field in FIELDS),
    *METRICS,
    *Usage.model_fields,
    "seconds",
)


def to_json(report: Report) -> str:
    data = {
        "cells": [_cell(cell) for cell in report.cells],
        "headline": report.headline,
        "complete": report.complete,
        "live": report.live,
        "scenarios": len(report.labels),
        "rejected": len(report.rejected),
        "rejected_snapshots": [label.snapshot for label in report.rejected],
        "unlabelled": len(report.unlabelled),
        "unlabelled_snapshots": report.unlabelled,
        "floors": [
            {
                "name": floor.name,
                "answer": floor.answer.model_dump(),
                "exact": floor.exact.value,
                "a1": floor.a1.value if floor.a1.n else None,
            }
            for floor in report.floors
        ],
        "triage_of_claiming_nothing": report.claiming_nothing and report.claiming_nothing.value,
        "comparisons": [comparison.model_dump() for comparison in report.comparisons],
        "corpus_digest": report.corpus_digest,
        "labels_digest": report.labels_digest,
        "label_layers": report.layers.model_dump(),
    }
    return json.dumps(data, indent=1) + "\n"


def to_csv(report: Report) -> str:
    """A row for each cell, group and metric, and for each floor."""
    out = io.StringIO()
    header = ["agent", "model", "profile", "connection", "by", "group", "metric", "value"]
    header += ["low", "high", "n", "templates", "not_run", "corpus_digest", "labels_digest"]
    writer = csv.DictWriter(out, header, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    digests = {"corpus_digest": report.corpus_digest, "labels_digest": report.labels_digest}
    for row in _csv_rows(report):
        writer.writerow({key: _as_text(value) for key, value in (row | digests).items()})
    return out.getvalue()


def episode_rows(run: Run) -> Iterator[Json]:
    """Each graded episode, with the keys in EPISODE_COLUMNS and its label's categories."""
    for graded in grade_run(run):
        for episode in graded.episodes:
            yield {
                **groups_of(episode.label),
                **graded.cell.model_dump(include=set(EPISODE_COLUMNS)),
                **episode.label.model_dump(include=set(EPISODE_COLUMNS)),
                "attempt": episode.attempt,
                "ending": episode.ending,
                "miss": episode.score.miss,
                **dict(zip(FIELDS, episode.answer or (None,) * len(FIELDS), strict=True)),
                **{f"true_{field}": getattr(episode.score.cause, field) for field in FIELDS},
                **episode.score.values,
                **episode.usage.model_dump(),
                "seconds": episode.seconds,
            }


def _cell(report: CellReport) -> Json:
    cell, attempts = report.graded.cell, report.attempts
    return {
        **cell.model_dump(include={"agent", "model", "profile"}),
        **_summary(report.overall),
        "curve": [
            {"call": p.call, "f1": _measure(p.f1), "found": p.found and _measure(p.found)}
            for p in report.overall.curve
        ],
        "found_by_kind": {k: _measure(m) for k, m in report.overall.found_by_kind.items()},
        "not_run": report.graded.not_run,
        "running": report.graded.running,
        "waiting": report.graded.waiting,
        "unlabelled": len(report.graded.unlabelled),
        "unfinished_cost_usd": report.graded.unfinished_cost_usd,
        "by": {
            name: {value: _summary(summary) for value, summary in groups.items()}
            for name, groups in report.groups.items()
        },
        "attempts": attempts
        and {
            "pass_at": {k: _measure(measure) for k, measure in attempts.pass_at.items()},
            "pass_all": {k: _measure(measure) for k, measure in attempts.pass_all.items()},
            "flaky": [
                {"snapshot": label.snapshot, "passed": passed, "attempts": tried}
                for label, passed, tried in attempts.flaky
            ],
        },
        "code": report.code and report.code.model_dump(),
        **cell.model_dump(exclude={"agent", "model", "profile", "planned"}),
        "settings_digest": cell.settings_digest,
        "sandboxed": cell.sandboxed,
    }


def _summary(summary: Summary) -> Json:
    metrics = summary.metrics
    f1_at = {n: metrics[f"f1_at_{n}"].value for n in CHECKPOINTS if "triage" in metrics}
    return {
        "episodes": len(summary.episodes),
        "scenarios": summary.scenarios,
        "templates": summary.templates,
        "headline": summary.headline,
        **{name: metrics[name].value if name in metrics else None for name in METRICS},
        "f1_at": f1_at or None,
        "intervals": {name: measure.interval for name, measure in metrics.items()},
        "defined_on": {name: measure.n for name, measure in metrics.items()},
        "endings": dict(sorted(summary.endings.items())),
        "misses": dict(sorted(summary.misses.items())),
        **_usage(summary),
    }


def _usage(summary: Summary) -> Json:
    """A total is None unless every episode gave its part."""
    spent = {field: summary.spent(field) for field in Usage.model_fields}
    totals = {field: None if unknown else known for field, (known, unknown) in spent.items()}
    known_cost, unknown = spent["cost_usd"]
    return totals | {"known_cost_usd": known_cost, "episodes_of_unknown_cost": unknown}


def _measure(measure: Measure) -> Json:
    low, high = measure.interval or (None, None)
    templates = len(measure.clusters)
    return {
        "value": measure.value,
        "low": low,
        "high": high,
        "n": measure.n,
        "templates": templates,
    }


def _csv_rows(report: Report) -> Iterator[Json]:
    for cell in report.cells:
        head = cell.graded.cell.model_dump(include={"agent", "model", "profile", "connection"})
        head |= {"not_run": cell.graded.unfinished, "by": "all", "group": "all"}
        yield from _summary_rows(head, cell.overall)
        for kind, measure in cell.overall.found_by_kind.items():
            yield head | {"by": "kind", "group": kind, "metric": "cause_recall"} | _measure(measure)
        curves = {"@": cell.attempts.pass_at, "^": cell.attempts.pass_all} if cell.attempts else {}
        for sign, curve in curves.items():
            yield from (head | {"metric": f"pass{sign}{k}"} | _measure(curve[k]) for k in curve)
        for name, value in cell.code.metrics.items() if cell.code else ():
            yield head | {"metric": name, "value": value, "n": cell.code and cell.code.bugs_scored}
        if cell.code:
            yield head | {"metric": "invalid", "value": cell.code.invalid, "n": cell.code.attempts}
        for name, groups in cell.groups.items():
            for group, summary in groups.items():
                yield from _summary_rows(head | {"by": name, "group": group}, summary)
    floors = [
        (f.name, metric, getattr(f, metric)) for f in report.floors for metric in ("exact", "a1")
    ]
    for name, metric, floor in (*floors, ("claim nothing", "triage", report.claiming_nothing)):
        if floor and floor.n:
            head = {"agent": name, "connection": "floor", "by": "all", "group": "all"}
            yield head | {"metric": metric, "value": floor.value, "n": floor.n}


def _summary_rows(head: Json, summary: Summary) -> Iterator[Json]:
    for name, measure in summary.metrics.items():
        yield head | {"metric": name} | _measure(measure)
    counts = {f"miss_{reason}": count for reason, count in sorted(summary.misses.items())}
    counts |= {f"ended_{ending}": count for ending, count in sorted(summary.endings.items())}
    for name, value in (counts | _usage(summary)).items():
        yield head | {"metric": name, "value": value, "n": len(summary.episodes)}


def _as_text(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
