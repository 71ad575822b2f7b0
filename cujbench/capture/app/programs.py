"""A child program in a process group of its own, so that all it started can be stopped."""

import asyncio
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cujbench.errors import CujbenchError

_GRACE_S = 10.0


class ProgramFailed(CujbenchError):
    def __init__(self, message: str, program: "Program") -> None:
        super().__init__(message)
        self.program = program


class Program:
    """Starts at once. `output` has each line that it prints, with the time at which it came.

    `options` go to `subprocess.Popen`.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        folder: Path,
        env: Mapping[str, str],
        **options: Any,
    ):
        self.name = name
        self.output: list[tuple[datetime, str]] = []
        self._partial = b""
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **options,
            )
        except OSError as error:
            reason = f"{error.strerror}: {Path(error.filename or command[0]).name}"
            raise CujbenchError(f"cannot start {name}: {reason}") from None
        assert self._process.stdout is not None
        self._pipe = self._process.stdout
        os.set_blocking(self._pipe.fileno(), False)
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self._pipe, self._read)
        self._killed = False

    @property
    def status(self) -> int | None:
        """The exit status, or None while it runs."""
        return self._process.poll()

    def failure(self, what: str) -> CujbenchError:
        """An error that ends with the last that the program printed."""
        self.kill()
        last = "".join(f"\n  {line}" for _, line in self.output[-12:])
        return ProgramFailed(f"{self.name} {what}{last}", self)

    async def finish(self, failed: str = "failed") -> str:
        """Wait for it to end, and return what it printed. Raises unless its status is 0."""
        try:
            while self.status is None:
                await asyncio.sleep(0.02)
            if self.status:
                raise self.failure(f"{failed} (exit status {self.status})")
        finally:
            self.kill()
        return "\n".join(line for _, line in self.output)

    async def stop(self) -> None:
        """Ask it to stop, and give it time to flush its telemetry."""
        if self._killed:
            return
        try:
            self.send_signal(signal.SIGTERM)
            deadline = self._loop.time() + _GRACE_S
            # The pipe stays open while a server outlives the launcher that started it.
            while (self.status is None or not self._pipe.closed) and self._loop.time() < deadline:
                await asyncio.sleep(0.02)
        finally:
            self.kill()

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            self.send_signal(signal.SIGKILL)
            self._process.wait()
            self._read()
            self._close()

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)

    def _read(self) -> None:
        data = None if self._pipe.closed else self._pipe.read()
        if data == b"":
            self._close()
        elif data:
            *lines, self._partial = (self._partial + data).split(b"\n")
            self._note(lines)

    def _close(self) -> None:
        if not self._pipe.closed:
            self._loop.remove_reader(self._pipe)
            self._pipe.close()
            self._note([self._partial] if self._partial else [])

    def _note(self, lines: list[bytes]) -> None:
        now = datetime.now(UTC)
        self.output += [(now, line.decode(errors="replace").rstrip()) for line in lines]
