"""`cujbench distdebug`: import DistDebug-Bench's bugs, score its answers, and export a run."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from cujbench.cli.options import AsJson
from cujbench.cli.output import print_json, print_table, printable
from cujbench.distdebug.export import export_results
from cujbench.distdebug.files import (
    find_bugs,
    read_blocks,
    read_bug,
    score_diagnosis,
    score_results,
)
from cujbench.distdebug.importer import import_bug
from cujbench.errors import CujbenchError
from cujbench.grading.code_summary import PUBLISHED, summarize_bugs
from cujbench.reports.render.code_sections import code_sections
from cujbench.reports.render.text import print_sections
from cujbench.runs.store import open_run

command = typer.Typer(no_args_is_help=True, help="Import, score and export DistDebug-Bench.")


@command.command("import")
def import_bugs(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="BENCHMARK_OR_BUG_DIR...", help="The benchmark, a system or a bug."),
    ],
    repos: Annotated[Path, typer.Option(metavar="DIR", help="The folder of your git clones.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The corpus to make or add to.")],
) -> None:
    """Freeze each bug as a snapshot, with its label apart. A bug that fails stops no other."""
    folders = [folder for path in paths for folder in find_bugs(path)]
    failed = 0
    for folder in folders:
        try:
            bug = import_bug(read_bug(folder), repos, out)
        except CujbenchError as error:
            failed += 1
            typer.echo(f"{folder}: {error}", err=True)
            continue
        size = f"{bug.path.stat().st_size / 1e6:.1f} MB"
        typer.echo(
            f"{bug.name}  {bug.snapshot}  {bug.files} files, {bug.attachments} attachments, {size}"
        )
        for note in bug.notes:
            typer.echo(printable(f"  {bug.name}: {note}"), err=True)
    if failed:
        raise CujbenchError(f"{failed} of {len(folders)} bugs were not imported")


@command.command()
def score(
    blocks: Annotated[
        Path, typer.Argument(metavar="BLOCKS", help="A blocks.json, or the benchmark's folder.")
    ],
    diagnosis: Annotated[
        Path, typer.Argument(metavar="DIAGNOSIS", help="A diagnosis.json, or a results folder.")
    ],
    as_json: AsJson = False,
) -> None:
    """Score one diagnosis, or a whole folder of results."""
    if diagnosis.is_dir():
        summary = summarize_bugs(score_results(blocks, diagnosis))
        if as_json:
            print_json(summary.model_dump())
        else:
            print_sections(list(code_sections([(diagnosis.resolve().name, summary)])), Console())
        return
    gold = read_blocks(blocks / "blocks.json" if blocks.is_dir() else blocks)
    scores = score_diagnosis(gold, diagnosis).model_dump(include={"localization", *PUBLISHED})
    if as_json:
        print_json(scores)
    else:
        print_table(["metric", "value"], [(name, f"{rate:.4f}") for name, rate in scores.items()])


@command.command()
def export(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the results.")],
    cell: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as bm25/code, if the run has several.")
    ] = None,
) -> None:
    """Write a run's diagnoses as <bug>/run-NN/diagnosis.json."""
    attempts = export_results(open_run(run), out, cell)
    typer.echo(f"Wrote {attempts} attempts to {out}", err=True)
