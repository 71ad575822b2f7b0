"""`cujbench compare`."""

import json
from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from cujbench.cli.options import AsJson
from cujbench.errors import CujbenchError
from cujbench.files import check_replaceable, write_text
from cujbench.grading.metrics import METRICS
from cujbench.reports.compare import ALL, Pair, compare, loss, match, select
from cujbench.reports.graded import grade_run
from cujbench.reports.render.comparison_sections import comparison_sections
from cujbench.reports.render.document import counted
from cujbench.reports.render.page import comparison_html
from cujbench.reports.render.text import print_sections
from cujbench.runs import find_run

_CELLS = "A cell's name, or any of its agent, model and profile, with commas between."


def command(
    run: Annotated[
        Path,
        typer.Argument(
            metavar="DIR", help="The run, or the baseline's: a folder or a shipped run's name."
        ),
    ],
    other: Annotated[
        Path | None, typer.Argument(metavar="[OTHER]", help="The candidate's run.")
    ] = None,
    baseline: Annotated[str | None, typer.Option(metavar="CELLS", help=_CELLS)] = None,
    candidate: Annotated[str | None, typer.Option(metavar="CELLS", help="Likewise.")] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(help="Any rate. Repeats.", show_default="the headline of their report"),
    ] = None,
    fail_on_regression: Annotated[
        bool,
        typer.Option("--fail-on-regression", help="Exit 1 if the candidate is detectably worse."),
    ] = False,
    max_drop: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="POINTS", help="Exit 1 if it is worse by more, detectably or not."
        ),
    ] = None,
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page, with plots.")
    ] = None,
) -> None:
    """The paired difference between two cells or two runs, and the scenarios that flipped."""
    metrics = list(dict.fromkeys(name.lower().replace("@", "") for name in metric or ()))
    rates = [name for name in METRICS if METRICS[name].rate]
    if unknown := [name for name in metrics if name not in rates]:
        raise CujbenchError(f"cannot compare on {unknown[0]!r}; choose from {', '.join(rates)}")
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise CujbenchError(f"--out writes a page, so {out} must end with .html")
    if out:
        check_replaceable(out, "report")
    pairs = _pairs(run, other, baseline, candidate)
    comparisons = compare(pairs, metrics)
    if not comparisons:
        raise CujbenchError("the two have no graded scenario in common with that metric")
    worse = [
        c
        for c in comparisons
        if c.subset == ALL
        and (
            (fail_on_regression and c.verdict == "worse")
            or (max_drop is not None and 100 * loss(c) > max_drop + 1e-9)
        )
    ]
    if out:
        runs = [path.resolve().name for path in (run, other) if path]
        write_text(out, comparison_html(comparisons, pairs, runs))
    if as_json:
        print(json.dumps({"comparisons": [c.model_dump() for c in comparisons]}, indent=1))
    else:
        print_sections(comparison_sections(comparisons, most=None), Console())
    if worse:
        names = ", ".join(f"{c.candidate} on {c.metric}" for c in worse)
        raise CujbenchError(f"regression: {names}")
    # A gate must not pass because the episodes that would have failed it never ran.
    left = sum({id(new): new.unfinished for _, new in pairs}.values())
    if left and (fail_on_regression or max_drop is not None):
        raise CujbenchError(f"the candidate is incomplete: {counted(left, 'episode')} unfinished")


def _pairs(
    run: Path, other: Path | None, baseline: str | None, candidate: str | None
) -> list[Pair]:
    cells = grade_run(find_run(run))
    if other:
        pairs = match(select(cells, baseline), select(grade_run(find_run(other)), candidate))
    elif baseline and candidate:
        pairs = match(select(cells, baseline), select(cells, candidate))
    elif baseline or candidate:
        named = select(cells, baseline or candidate)
        rest = [cell for cell in cells if all(cell is not one for one in named)]
        pairs = match(named, rest) if baseline else match(rest, named)
    else:
        pairs = list(combinations(cells, 2))
    if not pairs:
        known = ", ".join(graded.cell.name for graded in cells) or "no cell"
        raise CujbenchError(
            f"there is no pair to compare ({run} has {known}): give a second run, or name cells "
            "with --baseline and --candidate"
        )
    return pairs
