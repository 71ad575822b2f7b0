"""Code scores as tables for the terminal."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from cujbench.grading.code_summary import PUBLISHED, CodeMeans, CodeSummary


def code_tables(cells: Sequence[tuple[str, CodeSummary]]) -> list[Table]:
    """The scores of each named cell, and their breakdown by category."""
    if not cells:
        return []
    scores = _table("Code scores (%, with 95% intervals)", "metric", *(name for name, _ in cells))
    columns = [_column(summary) for _, summary in cells]
    for metric in columns[0]:
        scores.add_row(metric, *(column[metric] for column in columns))
    scores.caption = "Only localization counts invalid attempts (as 0) and resists wide answers."

    categories = dict.fromkeys(name for _, summary in cells for name in summary.by_category)
    return [scores, *(_breakdown(cells, category) for category in categories)]


def _column(summary: CodeSummary) -> dict[str, str]:
    published = {name: _percent(summary.metrics[name]) for name in PUBLISHED}
    return {
        "localization": _percent(summary.localization, summary.localization_interval),
        "block_coverage": _percent(
            summary.metrics["block_coverage"], summary.block_coverage_interval
        ),
        "line_precision": published["line_precision"],
        "invalid attempts": f"{summary.invalid} of {summary.attempts}",
        "bugs scored": f"{summary.bugs_scored} of {summary.bugs}",
        "flaky bugs": str(len(summary.flaky_bugs)),
        **{name: value for name, value in published.items() if name != "block_coverage"},
    }


def _breakdown(cells: Sequence[tuple[str, CodeSummary]], category: str) -> Table:
    headers = ("bugs", "localization", "block\ncoverage", "line\nprecision", "invalid")
    table = _table(f"Code scores by {category} (%)", "", *headers)
    for name, summary in cells:
        table.add_row(Text(name, style="bold"))
        for value, means in summary.by_category.get(category, {}).items():
            table.add_row(Text(f"  {value}"), *_brief(means))
    return table


def _brief(means: CodeMeans) -> list[str]:
    rates = (means.localization, means.metrics["block_coverage"], means.metrics["line_precision"])
    return [str(means.bugs), *map(_percent, rates), str(means.invalid)]


def _table(title: str, first: str, *headers: str) -> Table:
    table = Table(title=title, box=box.SIMPLE_HEAD, title_justify="left", caption_justify="left")
    table.add_column(first, overflow="fold")
    for header in headers:
        table.add_column(Text(header), justify="right", overflow="fold")
    return table


def _percent(rate: float | None, interval: tuple[float, float] | None = None) -> str:
    if rate is None:
        return "-"
    around = f" ({100 * interval[0]:.1f}-{100 * interval[1]:.1f})" if interval else ""
    return f"{100 * rate:.1f}{around}"
