"""A journey as its author writes it: with files to upload, and steps borrowed from other files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cujbench.capture.spec.app import App, origin_of
from cujbench.capture.spec.faults import Spec
from cujbench.capture.spec.uploads import with_uploads
from cujbench.errors import CujbenchError, explain
from cujbench.files import read_yaml
from cujbench.snapshot import Journey
from cujbench.snapshot.tables import Json

PORT_VARIABLE = re.compile(r"(?<!\$)\$\{(port:[^}]*)\}")


class _JourneyFile(Spec, extra="allow"):
    """A journey before it has taken the app's URL."""


def read_journey(
    given: str | Json, app: App, folders: Sequence[Path], where: Path
) -> tuple[Journey, list[Path]]:
    """The journey that the file `where` names or holds, and the files that it was read from."""
    if isinstance(given, str):
        given, where = _named(given, folders, where)
    files = [where.resolve()]
    written = _spelled_out(given, folders, [where], files)
    try:
        journey = Journey.model_validate(({"url": app.url} if app.url else {}) | written)
    except ValidationError as error:
        raise CujbenchError(f"{where}: journey: {explain(error)}") from None
    if journey.traced or any(step.call for step in journey.steps):
        raise CujbenchError(f"{where}: journey: only an imported trace has `traced` and `call`")
    with suppress(ValueError):
        if "${" not in origin_of(PORT_VARIABLE.sub("1", journey.url)):
            return journey, files
    raise CujbenchError(
        f"{where}: journey: url: {journey.url!r} needs a host, and as its port a number up to "
        "65535 or ${port:NAME}"
    )


def _named(name: str, folders: Sequence[Path], where: Path) -> tuple[Json, Path]:
    for file in (folder / f"{name}{end}" for folder in folders for end in ("", ".yaml", ".yml")):
        if file.is_file() and file.resolve() != where.resolve():
            return read_yaml(file, _JourneyFile).model_dump(), file
    raise CujbenchError(
        f"{where}: there is no journey {name!r} beside it or in the app's journeys folder"
    )


def _spelled_out(
    journey: Json, folders: Sequence[Path], within: list[Path], files: list[Path]
) -> Json:
    """With the steps of each journey that it names, and its `timeout_ms` on every step.

    `within` ends with the journey's file, after those that led to it. `files` gets all those read.
    """
    journey = dict(with_uploads(journey, within[-1]))
    if not isinstance(journey.get("steps"), list):
        return journey
    steps: list[Any] = []
    for step in journey["steps"]:
        if not isinstance(step, str):
            steps.append(step)
            continue
        other, file = _named(step, folders, within[-1])
        if any(file.samefile(outer) for outer in within):
            raise CujbenchError(f"{within[-1]}: the journey {step!r} includes itself")
        files.append(file.resolve())
        borrowed = _spelled_out(other, folders, [*within, file], files).get("steps")
        if not isinstance(borrowed, list):
            raise CujbenchError(f"{file}: a journey needs a list of `steps`")
        steps += borrowed
    default = {"timeout_ms": journey.pop("timeout_ms")} if "timeout_ms" in journey else {}
    return journey | {"steps": [default | s if isinstance(s, dict) else s for s in steps]}
