"""`cujbench import`: make a snapshot from the files of an incident."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from cujbench.cli.masking_options import Keep, Mask, NoMask, mask_rules
from cujbench.cli.options import Exclude, Include
from cujbench.cli.output import printable
from cujbench.corpus.folders import corpus_of, taxonomy_file
from cujbench.errors import CujbenchError
from cujbench.files import read_yaml
from cujbench.ingest.importer import ImportOptions, import_inputs
from cujbench.ingest.inputs import find_inputs
from cujbench.ingest.results import find_results, import_results
from cujbench.ingest.times import parse_offset, parse_time, parse_zone
from cujbench.snapshot import Taxonomy

T = TypeVar("T")


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    out: Annotated[
        Path, typer.Option(help="The snapshot to write, or a folder for Playwright test results.")
    ],
    alert: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the agent is told of the incident.")
    ] = None,
    onset: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="When the trouble began, such as 2026-03-01T12:00Z."),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(
            metavar="ZONE",
            help="The zone of times that state none, or an ambiguous one: Asia/Shanghai, +08:00.",
            show_default="UTC",
        ),
    ] = None,
    source: Annotated[Path | None, typer.Option(metavar="DIR", help="The app's source.")] = None,
    include: Include = None,
    exclude: Exclude = None,
    changes: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Deploys and other changes: CSV, JSON or YAML."),
    ] = None,
    clock_offset: Annotated[
        str, typer.Option(metavar="TIME", help="Added to the browser's times: 2.5s, -300ms.")
    ] = "0s",
    taxonomy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The components; by default taxonomy.yaml beside --out."),
    ] = None,
    keep: Keep = None,
    mask: Mask = None,
    no_mask: NoMask = False,
) -> None:
    """Make a snapshot from HARs, Playwright traces, spans, logs, metrics and screenshots."""
    inputs = find_inputs(files)
    results = find_results(inputs)
    to_file = out.suffix.lower() == ".cuj"
    per_test = len(results.attempts) > (1 if to_file else 0)
    taxonomy = taxonomy or taxonomy_file(corpus_of(out / "_" if per_test and not to_file else out))
    zone = None if timezone is None else _parsed("--timezone", parse_zone, timezone)
    options = ImportOptions(
        timezone=zone,
        alert=alert,
        onset=None if onset is None else _parsed("--onset", partial(parse_time, zone=zone), onset),
        source=source,
        include=tuple(include or ()),
        exclude=tuple(exclude or ()),
        changes=changes,
        clock_offset=_parsed("--clock-offset", parse_offset, clock_offset),
        taxonomy=read_yaml(taxonomy, Taxonomy) if taxonomy else None,
        masking=mask_rules(keep, mask, no_mask),
    )
    if per_test:
        summaries = import_results(results, out, options)
        print(f"Playwright results: {len(summaries)} of {len(results.tests)} tests failed")
    else:
        summaries = [import_inputs(inputs, out, options)]
    if taxonomy:
        print(f"Taxonomy: {taxonomy}")
    for summary in summaries:
        print(printable("\n".join(summary.lines())), end="\n\n" if per_test else "\n")


def _parsed(option: str, parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise CujbenchError(f"{option}: {error}") from None
