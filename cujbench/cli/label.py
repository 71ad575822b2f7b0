"""`cujbench label`: state the answers to a team's own snapshots."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from cujbench.cli.options import Suite
from cujbench.corpus.folders import choose_corpus, corpus_of
from cujbench.corpus.labelling import Statement, make_labels, read_statements
from cujbench.corpus.labels import editing_labels
from cujbench.errors import CujbenchError


def command(
    snapshots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SNAPSHOT]...", help="Paths, or ids or file names in the corpus."),
    ] = None,
    component: Annotated[
        str | None, typer.Option(help="The faulty component, or none if all was well.")
    ] = None,
    layer: Annotated[str | None, typer.Option(help="Where the fault acts, if known.")] = None,
    type_: Annotated[
        str | None, typer.Option("--type", help="What the component does wrong, if known.")
    ] = None,
    evidence: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A decisive evidence id; join equally good ones with |."),
    ] = None,
    group: Annotated[
        str | None, typer.Option(help="A name shared by incidents that failed in the same way.")
    ] = None,
    split: Annotated[str | None, typer.Option(help="A split, such as dev or test.")] = None,
    by: Annotated[str | None, typer.Option(help="Who states the answer.")] = None,
    from_: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Many labels: CSV, JSON, JSON Lines or YAML."),
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The corpus; by default the snapshot's or FILE's folder."),
    ] = None,
    suite: Suite = None,
    lines: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE:START-END", help="Causal lines, with both ends, or FILE:LINE. Repeats."
        ),
    ] = None,
) -> None:
    """Write labels for your own snapshots: from the options, or many from a file."""
    corpus = choose_corpus(corpus, suite)
    shared: dict[str, Any] = {
        "layer": layer,
        "type": type_,
        "group": group,
        "split": split,
        "by": by,
    }
    if from_ and not (snapshots or component or evidence or lines):
        statements, base = read_statements(from_, shared), from_.parent
    elif snapshots and component and not from_:
        shared |= {"component": component, "evidence": evidence or (), "lines": lines or ()}
        statements, base = (
            [(name, Statement(snapshot=name, **shared)) for name in snapshots],
            Path(),
        )
    else:
        raise CujbenchError("give either SNAPSHOT and --component, or --from FILE")
    if corpus is None:
        first = base / statements[0][1].snapshot
        corpus = corpus_of(first) if first.is_file() else Path(os.getenv("CUJBENCH_CORPUS") or base)
    labels = make_labels(statements, corpus, base)
    with editing_labels(corpus) as files:
        for label in labels:
            print(files.restate(label))
