"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SnapshotName = Annotated[
    str, typer.Argument(metavar="SNAPSHOT", help="A corpus id, a scenario's name, or a .cuj file.")
]
Corpus = Annotated[
    Path | None,
    typer.Option("--corpus", metavar="DIR", help="A corpus folder, in place of a shipped one."),
]
Suite = Annotated[
    str | None,
    typer.Option(
        "--suite", metavar="core|incidents", help="A shipped corpus.", show_default="core"
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Include = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Only this of the source, as in .gitignore. Repeats."),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Leave this out of the source, as in .gitignore. Repeats."),
]
