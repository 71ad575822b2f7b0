"""The files of an app during one run: a temporary copy, or originals that are put back."""

import json
import re
import shutil
import socket
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from cujbench.capture.app.copies import copy_source
from cujbench.capture.plan import apply_edit, parse_flags, set_flag
from cujbench.capture.spec import Scenario
from cujbench.capture.spec.faults import Edit, FlagChange
from cujbench.capture.spec.journeys import PORT_VARIABLE
from cujbench.errors import CujbenchError
from cujbench.files import atomic

_VARIABLE = re.compile(r"\$(\$?)\{([^}]*)\}")


def with_ports(scenario: Scenario) -> Scenario:
    """With a port for each `${port:NAME}` in the journey's addresses, which every run then uses."""
    journey, ports = scenario.journey, dict(scenario.ports)

    def settled(url: str) -> str:
        ports.update({n: _free_port() for n in PORT_VARIABLE.findall(url) if n not in ports})
        return PORT_VARIABLE.sub(lambda variable: str(ports[variable[1]]), url)

    steps = (s.model_copy(update={"goto": settled(s.goto)}) if s.goto else s for s in journey.steps)
    journey = journey.model_copy(update={"url": settled(journey.url), "steps": tuple(steps)})
    return replace(scenario, journey=journey, ports=ports)


class Workspace:
    """Inside `with`, `source` and `flags` are the paths that the app reads."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._undo = ExitStack()
        self._ports = dict(scenario.ports)
        self.source, self.flags = scenario.source, scenario.flags

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            scratch = tempfile.TemporaryDirectory(prefix="app-", ignore_cleanup_errors=True)
            self.root = Path(undo.enter_context(scratch)).resolve()
            self.data = self.root / "data"
            if seeded := self._scenario.installed.data:
                shutil.copytree(seeded, self.data)
            else:
                self.data.mkdir()
            if self._scenario.app.processes:
                self._copy()
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def expand(self, text: str, extra: Mapping[str, str] | None = None) -> str:
        """The text with its `${variables}` filled in. `$${` stands for `${`."""
        environment = self._scenario.installed.environment
        values = {
            "python": str(environment / "bin" / "python") if environment else sys.executable,
            "app": str(self._scenario.folder),
            "data": str(self.data),
            "seed": str(self._scenario.seed),
            **({"flags": str(self.flags)} if self.flags else {}),
            **(extra or {}),
        }

        def value(match: re.Match[str]) -> str:
            escaped, name = match.groups()
            if escaped:
                return match[0][1:]
            if name.startswith("port:"):
                return str(self._port(name))
            if name not in values:
                known = ", ".join([*values, "port:NAME"])
                raise CujbenchError(f"{match[0]} is not a variable here; there are {known}")
            return values[name]

        return _VARIABLE.sub(value, text)

    def edit(self, edit: Edit) -> None:
        assert self.source is not None
        path = (self.source / edit.file).resolve()
        self._write(path, apply_edit(path.read_bytes().decode(), edit).encode())

    def set_flag(self, change: FlagChange) -> tuple[str, str] | None:
        """Returns the old and the new variant, if they differ."""
        assert self.flags is not None
        document = parse_flags(self.flags)
        variants = set_flag(document, change)
        self._write(self.flags, json.dumps(document, indent=2).encode())
        return variants

    def _copy(self) -> None:
        own = self._scenario.own_source
        assert own is not None and self.source is not None
        # A build may treat a folder by its name, so the copy has the original's.
        copy = self.root / "cujbench-copy" / own.name
        copy_source(self.source, copy, without=self.root)
        for name, data in self._scenario.installed.changed.items():
            if data is None:
                (copy / name).unlink()
            else:
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(data)
        self.source = copy
        if self.flags and self.flags.is_relative_to(own):
            self.flags = copy / self.flags.relative_to(own)
        elif self.flags and "${flags}" in self._scenario.app.model_dump_json():
            self.flags = Path(shutil.copyfile(self.flags, self.root / self.flags.name))

    def _write(self, path: Path, data: bytes) -> None:
        if path.is_relative_to(self.root):
            with atomic(path) as partial:
                partial.write_bytes(data)
                shutil.copymode(path, partial)
        else:
            # Written in place: a watcher or a container's mount follows the file, not its name.
            self._undo.callback(path.write_bytes, path.read_bytes())
            path.write_bytes(data)

    def _port(self, name: str) -> int:
        if name not in self._ports:
            self._ports[name] = _free_port()
        return self._ports[name]


def _free_port() -> int:
    # A port that has just hung up is given to no one else for a while, yet can be bound.
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()):
            server.accept()[0].close()
        return int(server.getsockname()[1])
