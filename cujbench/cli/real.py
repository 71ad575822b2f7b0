"""`cujbench real`: list the recipes of real bugs, and build a corpus from them."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cujbench.cli.options import AsJson
from cujbench.cli.output import print_json, print_table
from cujbench.errors import CujbenchError
from cujbench.extras import require

command = typer.Typer(no_args_is_help=True, help="List and build the suite of real bugs.")
Bugs = Annotated[
    list[str] | None,
    typer.Argument(metavar="[BUG...]", help="Names of bugs, or of apps. The default is all."),
]


@command.command("list")
def list_bugs(bugs: Bugs = None, as_json: AsJson = False) -> None:
    """List the recipes. Their names and versions hint at the answers: keep them from agents."""
    from cujbench.real.recipes import recipes

    rows = [asdict(recipe) for recipe in recipes(bugs or ())]
    if as_json:
        print_json(rows)
    else:
        columns = ("name", "app", "split", "buggy", "fixed", "licence")
        print_table(columns, ([row[column] for column in columns] for row in rows))


@command.command("build")
def build_bugs(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The corpus to make or go on with.")],
    bugs: Bugs = None,
    jobs: Annotated[int, typer.Option(min=1, help="Bugs to build side by side.")] = 1,
) -> None:
    """Install each bug's two releases from PyPI, capture it, and find the lines that cause it."""
    from cujbench.real.recipes import recipes

    chosen = recipes(bugs or ())
    require("capture")
    from cujbench.real.build import build

    if failed := build(chosen, out, jobs):
        raise CujbenchError(
            f"{len(failed)} of {len(chosen)} not built: {', '.join(failed)}. "
            "The same command tries them again"
        )
