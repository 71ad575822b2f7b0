"""A report as sections for people to read."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from cujbench.episode import Usage
from cujbench.grading.code_categories import ANCHOR, DISTANCE
from cujbench.grading.code_scores import LOCALIZATIONS
from cujbench.grading.labels import all_real
from cujbench.grading.metrics import METRICS
from cujbench.reports.aggregate import CellReport, Measure, Report, Summary, group_order
from cujbench.reports.graded import scenario_name
from cujbench.reports.render.code_sections import beside_each_other, code_sections
from cujbench.reports.render.comparison_sections import comparison_sections
from cujbench.reports.render.document import Figure, Note, Row, Section, dollars, ends, percent
from cujbench.reports.render.layers import layers_text
from cujbench.reports.render.overview import floors, origin, overview, size, warnings
from cujbench.runs.store import Cell

MISSES = {
    "no_submission": "no submission",
    "false_alarm": "false alarm",
    "unknowable": "not knowable in this profile",
    "unseen": "evidence never returned",
    "misattributed": "evidence seen, misattributed",
    "unknown": "reason unknown",
}
_ENDINGS = {
    "no_submission": "returned without an answer",
    "budget": "spent its budget",
    "output_limit": "reached --max-output-tokens",
    "refused": "refused the task",
    "timeout": "timed out",
    "crashed": "crashed",
}
_UNFINISHED = {"running": "running", "waiting": "waiting", "not_run": "not run"}
_NOTHING = Figure("-")
_BRIEF_ON_INCIDENTS = ("triage", "f1_at_", "cause_", "all_causes", "exact", "calls")
_IN_SUMMARY = {
    "triage": ("triage", "f1_at_20", "cause_recall", "cause_precision", "all_causes", "calls"),
    "exact": ("exact", "cm", "localization", "false_alarm", "calls"),
    "localization": ("calls",),
}
_BRIEF_ON_REAL_BUGS = (*LOCALIZATIONS, "sr", "evidence_seen", "calls")
_FROM_MEMORY = Note(
    "Under alert an agent sees no source, so its localization is what it remembers or guesses.",
    "aside",
)
_MOST_LISTED = 5
_MORE = Note("For more: cujbench report DIR --all, or --out report.html for plots.", "aside")


def report_sections(report: Report, everything: bool) -> list[Section]:
    """The last section sets two profiles against each other.

    Without `everything`, lists are cut short.
    """
    most = None if everything else _MOST_LISTED
    # On incidents the journey's diagnosis comes second, so its tables wait for `everything`.
    brief = report.headline == "triage" and not everything
    groups = [] if brief else group_names(report)
    sections = [
        overview(report),
        scores(report, everything),
        found_by_kind(report),
        *(breakdown(report, name, report.headline) for name in groups),
        misses(report, most, reasons=not brief),
        *([] if brief else [attempts(report, most)]),
        *([spending(report)] if not brief or _any_usage(report) else []),
        *([] if report.real and not everything else code(report)),
        *(details(report) if everything else ()),
        Section("", notes=(*provenance(report).notes, *([] if everything else [_MORE]))),
        *comparison_sections(report.comparisons, most),
    ]
    return [section for section in sections if section.rows or section.notes]


def summary_sections(report: Report, folder: str) -> list[Section]:
    """What a run ends with. For one agent under two profiles it fits a screen."""
    names = (*LOCALIZATIONS, "calls") if report.real else _IN_SUMMARY[report.headline]
    rows = _metric_rows([cell.overall for cell in report.cells], report.headline, names)
    if report.headline == "localization" and not report.real:
        rows = (*beside_each_other([cell.code for cell in report.cells]), *rows)
    rows += tuple(_count_rows(report, _ENDINGS, lambda cell: cell.overall.endings))
    if _any_spending(report):
        rows += (Row("cost", tuple(_spent(cell, "cost_usd") for cell in report.cells)),)
    least = ", ".join(f"{name} {percent(m.value)}" for name, m in floors(report).items())
    notes = (
        *([Note(f"With no skill: {least}.")] if least else []),
        *_from_memory(report),
        *_crashes(report, most=2),
        Note(f"Brackets hold 95% intervals. For the rest: cujbench report {folder}", "aside"),
    )
    about = Note(f"{size(report).text} {origin(report.labels) if report.labels else ''}")
    return [
        Section("", notes=(about, *warnings(report))),
        Section("", columns(report), rows, notes),
        *(
            Section(section.title, notes=section.notes[-1:])
            for section in comparison_sections(report.comparisons, most=0)
        ),
    ]


def scores(report: Report, everything: bool) -> Section:
    names = [name for name, metric in METRICS.items() if everything or metric.brief]
    if report.headline == "triage" and not everything:
        names = [name for name in names if name.startswith(_BRIEF_ON_INCIDENTS)]
    if report.real and not everything:
        names = list(_BRIEF_ON_REAL_BUGS)
    rows = _metric_rows([cell.overall for cell in report.cells], report.headline, names)
    least = [
        f"{floor.name} {percent(floor.exact.value)}"
        + (f" ({'/'.join(filter(None, dict(floor.answer).values()))})" if index else "")
        for index, floor in enumerate(report.floors)
    ]
    notes = [Note(f"No-skill floors for exact: {'; '.join(least)}.")] if least else []
    if report.real:
        notes = [*_from_memory(report), *(notes if everything else ())]
    if report.claiming_nothing:
        nothing = Note(f"Claiming nothing scores {percent(report.claiming_nothing.value)} triage.")
        notes = [nothing, *(notes if everything or report.headline != "triage" else ())]
    recalls = [cell.overall.metrics.get("er") for cell in report.cells]
    if len({recall.n for recall in recalls if recall}) > 1:
        counts = ", ".join(str(recall.n) if recall else "0" for recall in recalls)
        text = f"Evidence is scored where a profile has some that decides: on {counts} episodes."
        notes.append(Note(text, "aside"))
    return Section("Scores", columns(report), rows, tuple(notes))


def found_by_kind(report: Report) -> Section:
    each = [cell.overall.found_by_kind for cell in report.cells]
    rows = tuple(
        Row(kind, tuple(figure(found.get(kind)) for found in each))
        for kind in sorted(set().union(*each))
    )
    return Section("Causes found, by kind", columns(report), rows)


def breakdown(report: Report, name: str, metric: str) -> Section:
    """Among other scenarios too, a group of real bugs shows its localization."""
    rows = []
    for value in _group_values(report, name):
        group = _group(report, name, value)
        own = _group_headline(group, metric)
        title = value if own == metric else f"{value} ({own})"
        rows.append(Row(title, tuple(figure(summary.metrics.get(own)) for summary in group)))
    return Section(f"{metric} by {name}", columns(report), tuple(rows))


def misses(report: Report, most: int | None, reasons: bool = True) -> Section:
    reasons &= not report.real  # They explain `exact`.
    rows = [
        *_count_rows(report, MISSES if reasons else {}, lambda cell: cell.overall.misses),
        *(without := list(_count_rows(report, _ENDINGS, lambda cell: cell.overall.endings))),
    ]
    if without:
        rows.insert(len(rows) - len(without), Row("Why there was no submission"))
    title = (
        "Why the journey's cause was missed"
        if report.headline == "triage"
        else "Why episodes missed"
    )
    return Section(title, columns(report), tuple(rows), _crashes(report, most))


def attempts(report: Report, most: int | None) -> Section:
    each = [cell.attempts for cell in report.cells]
    rows, notes = [], []
    for k in sorted({max(found.pass_at) for found in each if found}):
        any_of = (figure(found.pass_at.get(k) if found else None) for found in each)
        all_of = (figure(found.pass_all.get(k) if found else None) for found in each)
        rows.append(Row(f"pass@{k} (any attempt exact)", tuple(any_of)))
        rows.append(Row(f"pass^{k} (every attempt)", tuple(all_of)))
    if rows:
        counts = (Figure(str(len(found.flaky))) if found else _NOTHING for found in each)
        rows.append(Row("flaky scenarios", tuple(counts)))
    for cell, found in zip(report.cells, each, strict=True):
        if found and found.flaky:
            names = [f"{scenario_name(x)} {passed}/{tried}" for x, passed, tried in found.flaky]
            more = f" and {len(names) - most} more" if most and len(names) > most else ""
            head = f"Flaky for {cell.graded.cell.name}"
            notes.append(Note(f"{head}: {', '.join(names[:most])}{more}.", "aside", head))
    return Section("Repeated attempts", columns(report), tuple(rows), tuple(notes))


def spending(report: Report) -> Section:
    def unfinished(cell: CellReport) -> Counter[str]:
        return Counter({state: getattr(cell.graded, state) for state in _UNFINISHED})

    titles = {"input_tokens": "input tokens", "output_tokens": "output tokens", "cost_usd": "cost"}
    rows = [
        Row("episodes", tuple(Figure(f"{len(c.overall.episodes):,}") for c in report.cells)),
        *_count_rows(report, _UNFINISHED, unfinished),
        *(Row(title, tuple(_spent(c, f) for c in report.cells)) for f, title in titles.items()),
    ]
    if any(sunk := [cell.graded.unfinished_cost_usd for cell in report.cells]):
        rows.append(Row("cost of unfinished tries", tuple(Figure(dollars(x)) for x in sunk)))
    return Section("Tokens and cost", columns(report), tuple(rows) if report.cells else ())


def code(report: Report) -> list[Section]:
    cells = zip(columns(report), report.cells, strict=True)
    return list(code_sections([(name, cell.code) for name, cell in cells if cell.code]))


def details(report: Report) -> Iterator[Section]:
    for name in group_names(report):
        for value in _group_values(report, name):
            group = _group(report, name, value)
            rows = _metric_rows(group, _group_headline(group, report.headline), METRICS)
            yield Section(f"Every metric for {name}: {value}", columns(report), rows)


def provenance(report: Report, digits: int = 12) -> Section:
    agents = dict.fromkeys(described(cell.graded.cell) for cell in report.cells)
    digests = f"Corpus {report.corpus_digest[:digits]}, labels {report.labels_digest[:digits]}."
    texts = (*agents, digests, layers_text(report.layers))
    return Section("", notes=tuple(Note(text, "aside") for text in texts))


def group_names(report: Report) -> list[str]:
    """Categories of code bugs need a headline about code. Some runs are all of one family."""
    by_lines = ("family",) if report.real else ()
    hidden = {"localization": by_lines, "triage": (ANCHOR, DISTANCE, "family")}
    names = dict.fromkeys(name for c in report.cells for name, groups in c.groups.items() if groups)
    return [name for name in names if name not in hidden.get(report.headline, (ANCHOR, DISTANCE))]


def columns(report: Report) -> tuple[str, ...]:
    cells = (cell.graded.cell for cell in report.cells)
    return tuple("\n".join(filter(None, (c.agent, c.model, c.profile))) for c in cells)


def figure(measure: Measure | None, strong: bool = False) -> Figure:
    if measure is None:
        return _NOTHING
    bounds = measure.interval
    if not measure.rate:
        hint = f"[{bounds[0]:.1f}, {bounds[1]:.1f}]" if bounds else ""
        return Figure(f"{measure.value:.1f}", hint)
    if bounds is None:
        count = f"{abs(round(measure.total, 2)):g}/{measure.scenarios}"
        return Figure(count, span=(measure.value, None, None), strong=strong)
    hint = "[{}, {}]".format(*ends(bounds))
    return Figure(percent(measure.value), hint, (measure.value, *bounds), strong)


def _from_memory(report: Report) -> list[Note]:
    blind = report.real and any(cell.graded.cell.profile == "alert" for cell in report.cells)
    return [_FROM_MEMORY] if blind else []


def _any_usage(report: Report) -> bool:
    return any(e.usage != Usage() for cell in report.cells for e in cell.graded.episodes)


def _any_spending(report: Report) -> bool:
    return any(e.usage.cost_usd for cell in report.cells for e in cell.graded.episodes)


def _spent(cell: CellReport, field: str) -> Figure:
    known, unknown = cell.overall.spent(field)
    if known is None:
        return Figure("unknown")
    text = dollars(known) if field == "cost_usd" else f"{known:,}"
    return Figure(text, f"+ {unknown} unknown" if unknown else "")


def _crashes(report: Report, most: int | None) -> tuple[Note, ...]:
    crashes = Counter(
        f"{cell.graded.cell.name} crashed: {episode.detail[:200]}"
        for cell in report.cells
        for episode in cell.graded.episodes
        if episode.ending == "crashed"
    )
    return tuple(Note(f"{text} ({n}x)", "warning") for text, n in crashes.most_common(most))


def _metric_rows(
    summaries: Sequence[Summary], headline: str, names: Collection[str]
) -> tuple[Row, ...]:
    if headline == "localization":
        names = sorted(names, key=lambda name: name not in LOCALIZATIONS)
    titles = {name: METRICS[name].title for name in names}
    if headline == "triage" and "exact" in titles:
        titles["exact"] = "exact, on the journey's cause"
    return tuple(
        Row(title, tuple(figure(s.metrics.get(name), name == headline) for s in summaries))
        for name, title in titles.items()
        if any(name in s.metrics for s in summaries)
    )


def _count_rows(
    report: Report, titles: dict[str, str], count: Callable[[CellReport], Counter[str]]
) -> Iterable[Row]:
    counts = [count(cell) for cell in report.cells]
    return (
        Row(title, tuple(Figure(str(found[key])) for found in counts))
        for key, title in titles.items()
        if any(found[key] for found in counts)
    )


def _group_values(report: Report, name: str) -> list[str]:
    return sorted({v for cell in report.cells for v in cell.groups.get(name, {})}, key=group_order)


def _group(report: Report, name: str, value: str) -> list[Summary]:
    return [cell.groups.get(name, {}).get(value, Summary(())) for cell in report.cells]


def _group_headline(group: Sequence[Summary], usual: str) -> str:
    episodes = [episode for summary in group for episode in summary.episodes]
    return "localization" if all_real(episode.label for episode in episodes) else usual


def described(cell: Cell) -> str:
    reported = cell.reported_version
    stated = reported if reported and not (cell.version or "").startswith(reported) else None
    version = "+".join(filter(None, (stated, cell.version))) or "unknown"
    name = "/".join(filter(None, (cell.agent, cell.model)))
    sandboxed = "sandboxed" if cell.sandboxed else "not sandboxed"
    return f"{name}: connected by {cell.connection}, {sandboxed}, version {version}."
