"""`cujbench record`"""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cujbench.cli.masking_options import Keep, Mask, NoMask, mask_rules
from cujbench.cli.options import Exclude, Include
from cujbench.cli.output import printable
from cujbench.corpus.folders import corpus_of, taxonomy_file
from cujbench.errors import CujbenchError
from cujbench.files import read_yaml
from cujbench.ingest.importer import ImportOptions
from cujbench.snapshot import Taxonomy

if TYPE_CHECKING:
    from cujbench.record.receiver import Receiver


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[-- COMMAND...]",
            help="Runs `playwright test` or `pytest`. With none, only receive telemetry.",
        ),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the snapshots, or the telemetry.")
    ] = Path("failures"),
    otlp_port: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65535,
            help="A port for OTLP, over both HTTP and gRPC. Repeats.",
            show_default="a free one; 4318 and 4317 with no command",
        ),
    ] = None,
    source: Annotated[Path | None, typer.Option(metavar="DIR", help="The app's source.")] = None,
    include: Include = None,
    exclude: Exclude = None,
    taxonomy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The components; by default taxonomy.yaml in --out."),
    ] = None,
    keep: Keep = None,
    mask: Mask = None,
    no_mask: NoMask = False,
) -> None:
    """Run your browser tests, and freeze each failure with its telemetry."""
    from cujbench.record.command import receive, record
    from cujbench.record.summary import closing_lines, received_lines

    if not words:
        if source or include or exclude or taxonomy or keep or mask:
            raise CujbenchError(
                "with no command nothing is frozen: give --source, --include, --exclude, "
                "--taxonomy, --keep and --mask to `cujbench import`, or name the tests' command "
                "after --"
            )
        receiver = receive(out, otlp_port or (), _announce)
        _print(received_lines(receiver))
        if receiver.counts:
            _print([f"Freeze it with: cujbench import {shlex.quote(str(out))} --out incident.cuj"])
        return
    taxonomy = taxonomy or taxonomy_file(corpus_of(out / "_"))
    options = ImportOptions(
        source=source,
        include=tuple(include or ()),
        exclude=tuple(exclude or ()),
        taxonomy=read_yaml(taxonomy, Taxonomy) if taxonomy else None,
        masking=mask_rules(keep, mask, no_mask),
    )
    recorded = record(words, out, options, otlp_port or ())
    print()
    _print(closing_lines(recorded))
    raise typer.Exit(recorded.status)


def _announce(receiver: "Receiver") -> None:
    print(f"OTEL_EXPORTER_OTLP_ENDPOINT={receiver.urls[0]}", flush=True)
    where = " and ".join(receiver.urls)
    print(f"Receiving OTLP over HTTP and gRPC at {where}. Press Ctrl-C to stop.", file=sys.stderr)


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line), flush=True)
