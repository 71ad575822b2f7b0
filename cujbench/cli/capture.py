"""`cujbench capture`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cujbench.errors import CujbenchError


def command(
    scenarios: Annotated[
        list[Path], typer.Argument(metavar="SCENARIO...", help="YAML files, or folders of them.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The corpus that gets archives/ and labels/.")
    ] = Path("captures"),
    control: Annotated[
        bool, typer.Option(help="Prove the label: without its causes, the journey must be well.")
    ] = True,
) -> None:
    """Run an app, break it, drive a journey through it, and freeze a snapshot with its label."""
    try:
        from cujbench.capture.pipeline import capture, check_setup, prepare
    except ModuleNotFoundError as error:
        raise CujbenchError(
            f"capture needs {error.name}: install it with `pip install 'cujbench[capture]'`"
        ) from None

    queue = prepare(scenarios)
    check_setup(out)
    refused = []
    for prepared in queue:
        name = prepared.scenario.name
        try:
            print(capture(prepared, out, control=control, say=partial(_say, name)), flush=True)
        except CujbenchError as error:
            if len(queue) == 1:
                raise CujbenchError(f"{name}: {error}") from None
            _say(name, str(error))
            refused.append(name)
    if refused:
        raise CujbenchError(f"{len(refused)} of {len(queue)} not captured: {', '.join(refused)}")


def _say(name: str, text: str) -> None:
    print(f"{name}: {text}", file=sys.stderr, flush=True)
