"""What comes first in a report: what was measured, what was found, and what to beware of."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cujbench.corpus.folders import suite_with
from cujbench.grading.clusters import count_units
from cujbench.grading.code_scores import LOCALIZATIONS
from cujbench.grading.labels import Label, all_real
from cujbench.grading.scores import FIELDS
from cujbench.grading.statistics import MIN_TEMPLATES
from cujbench.reports.aggregate import CellReport, Measure, Report
from cujbench.reports.compare import ALL
from cujbench.reports.graded import GradedCell, unit_of
from cujbench.reports.render.comparison_sections import finding
from cujbench.reports.render.document import Note, Section, counted, ends, listed, percent
from cujbench.reports.render.meanings import PROFILES

_TASKS = {
    "exact": "Each scenario is a recorded user journey through a web app. An agent investigates "
    "its evidence through fixed tools, and names the cause of its failure, or says that all was "
    "well.",
    "triage": "Each incident is a recording of a web app with many users, in which several things "
    "may have gone wrong, or none. An agent investigates it through fixed tools, and must name "
    "every cause in as few calls as it can.",
    "localization": "Each scenario is a bug report with its source. An agent investigates it "
    "through fixed tools, and names the faulty lines.",
}
_REAL_TASK = (
    "Each scenario is a user journey that a real bug breaks, recorded with the app's telemetry and "
    "source. An agent investigates it through fixed tools, and names the faulty lines."
)
_LOSSES = {
    "images": "the model took no images, so it did not see the screenshots that it asked for",
    "context": "results were cut to fit the model's context",
    "prompt": "the server seems to have cut the prompt unasked: give it a larger context",
}


def overview(report: Report) -> Section:
    method = "incidents and faults" if unit_of(report.labels) == "incident" else "templates"
    legend = (
        f"Brackets hold 95% intervals over {method}; "
        f"with fewer than {MIN_TEMPLATES}, counts alone are shown."
    )
    return Section("", notes=(size(report), Note(legend, "aside"), *warnings(report)))


def size(report: Report) -> Note:
    episodes = sum(len(cell.overall.episodes) for cell in report.cells)
    return Note(f"{counted(episodes, 'episode')} on {_extent(report.labels)}.")


def measured(cells: Sequence[GradedCell], labels: Sequence[Label], headline: str) -> list[Note]:
    """The task, the scenarios and the tools, for a reader who knows none of them."""
    if not labels:
        return []
    profiles = dict.fromkeys(graded.cell.profile for graded in cells)
    tools = [f"Under {name}, it has {PROFILES[name]}." for name in profiles if name in PROFILES]
    if budgets := {c.cell.settings["budget"] for c in cells if "budget" in c.cell.settings}:
        tools.append(f"An episode may make {' or '.join(map(str, sorted(budgets)))} tool calls.")
    task = _REAL_TASK if all_real(labels) else _TASKS[headline]
    return [
        Note(f"{task} Answers are graded against labels, with no model as judge."),
        Note(f"These figures are over {_extent(labels)}. {origin(labels)}"),
        Note(f"A profile is the set of tools that an agent gets. {' '.join(tools)}"),
    ]


def origin(labels: Sequence[Label]) -> str:
    suite = suite_with([label.snapshot for label in labels])
    source = f"the {suite} suite" if suite else "a corpus that does not ship with cujbench"
    splits = Counter(label.split for label in labels)
    if not any(splits):
        return f"They are from {source}."
    if len(splits) == 1:
        return f"They are from the {labels[0].split} split of {source}."
    parts = (f"{splits[name]} in {name or 'no split'}" for name in sorted(splits, key=str))
    return f"They are from {source}: {listed(parts)}."


def findings(report: Report) -> list[Note]:
    """The best cell against the floor, and each test. Unlike cells are not ranked."""
    scored = [cell for cell in report.cells if report.headline in cell.overall.metrics]
    if not scored:
        return [Note("No episode has been graded yet.", "verdict")]
    if len(scored) > 1 and not any(unlike(report)):
        best = max(scored, key=lambda cell: cell.overall.metrics[report.headline].value)
        texts = [f"The top score goes to {best.graded.cell.name}, which {_result(best, report)}."]
    else:
        texts = [f"{cell.graded.cell.name} {_result(cell, report)}." for cell in scored]
    if floor := max(floors(report).items(), key=lambda item: item[1].value, default=None):
        texts[-1] += f" With no skill ({floor[0]}), the score is {percent(floor[1].value)}."
    texts += [finding(c) for c in report.comparisons if c.subset == ALL]
    return [Note(text, "verdict") for text in texts]


def floors(report: Report) -> dict[str, Measure]:
    """What the headline is without skill, by the name of each way to get it."""
    if report.headline == "triage" and report.claiming_nothing:
        return {"claim nothing": report.claiming_nothing}
    if report.headline == "localization":
        return {}
    return {floor.name: floor.exact for floor in report.floors}


def unlike(report: Report) -> Iterator[Note]:
    """Why the cells' scores cannot be set side by side, if they cannot."""
    each = {c.graded.cell.name: c.graded.snapshots for c in report.cells if c.graded.episodes}
    if len(set(each.values())) > 1:
        sizes = ", ".join(f"{name} on {len(snapshots):,}" for name, snapshots in each.items())
        shared = len(frozenset.intersection(*each.values()))
        yield Note(
            f"The cells ran on different scenarios ({sizes}; {shared:,} in common), so their "
            "scores cannot be set side by side. A comparison uses only those that both ran.",
            "warning",
        )
    if len(set().union(*(cell.graded.budgets for cell in report.cells))) > 1:
        yield Note("Budgets differ, so triage cannot be compared across cells.", "warning")


def warnings(report: Report) -> list[Note]:
    texts = [*progress([cell.graded for cell in report.cells], report.live)]
    for cell in report.cells:
        for loss, n in Counter(x for e in cell.graded.episodes for x in e.lost).items():
            texts.append(f"In {counted(n, 'episode')} of {cell.graded.cell.name}, {_LOSSES[loss]}.")
    if report.unlabelled:
        texts.append(
            f"{counted(len(report.unlabelled), 'snapshot')} unlabelled, and so not graded."
        )
    if report.rejected:
        rejected = counted(len(report.rejected), "label")
        texts.append(f"{rejected} rejected by a person, and so in no score.")
    known = [
        sum(getattr(x.journey_causes[0], field) is not None for field in FIELDS)
        for x in report.labels
    ]
    if partial := sum(0 < fields < len(FIELDS) for fields in known):
        labels = counted(partial, "label")
        texts.append(f"In {labels} a field is missing: there, exact grades the others.")
    return [*(Note(text, "warning") for text in texts), *unlike(report)]


def progress(cells: Sequence[GradedCell], live: bool, subject: str = "This run") -> Iterator[str]:
    running, waiting = sum(cell.running for cell in cells), sum(cell.waiting for cell in cells)
    if running or waiting:
        counts = f"{counted(running, 'episode')} running and {waiting:,} waiting"
        yield f"{subject} is in progress: {counts}. They are in no rate yet."
    elif live:
        yield f"{subject} is still being recorded."
    if not_run := sum(cell.not_run for cell in cells):
        reasons = sorted({why for cell in cells for why in cell.not_run_reasons})
        why = f" ({'; '.join(reason[:160] for reason in reasons[:2])})" if reasons else ""
        count = counted(not_run, "episode")
        yield f"{subject} is incomplete: {count} not run{why}. They are in no rate."


def _extent(labels: Sequence[Label]) -> str:
    if unit_of(labels) == "incident":
        causes = sum(len(label.causes) for label in labels)
        return f"{counted(len(labels), 'incident')} with {counted(causes, 'cause')}"
    return f"{counted(len(labels), 'scenario')} from {counted(count_units(labels), 'template')}"


def _result(cell: CellReport, report: Report) -> str:
    measure = cell.overall.metrics[report.headline]
    value, bounds = percent(measure.value), measure.interval
    interval = " (95% interval: {} to {})".format(*ends(bounds)) if bounds else ""
    scenarios = counted(
        measure.scenarios, "incident" if report.headline == "triage" else "scenario"
    )
    if report.headline == "exact":
        return f"named the right component, layer and type in {value} of {scenarios}{interval}"
    found = cell.overall.metrics.get("cause_recall")
    recall = f", and found {percent(found.value)} of the causes on average" if found else ""
    scored = f"scored {value} {report.headline} on {scenarios}{interval}{recall}"
    if report.real:
        file, function = (percent(cell.overall.metrics[name].value) for name in LOCALIZATIONS[1:])
        return f"{scored}, with {file} by file and {function} by function"
    return scored
