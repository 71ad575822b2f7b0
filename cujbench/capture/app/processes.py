"""Building, starting, deploying and stopping the processes of an app."""

import asyncio
import os
import random
import socket
import time
from collections import Counter
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, Self
from urllib.parse import urlsplit

import aiohttp

from cujbench.capture.app.programs import Program
from cujbench.capture.app.workspace import Workspace
from cujbench.capture.spec import Scenario
from cujbench.errors import CujbenchError

_DEFAULTS = {
    "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
    "OTEL_BSP_SCHEDULE_DELAY": "300",
    "OTEL_BLRP_SCHEDULE_DELAY": "300",
    "OTEL_METRIC_EXPORT_INTERVAL": "2000",
    "PYTHONUNBUFFERED": "1",
    # Bytecode is trusted by size and second, so it could hide a patch.
    "PYTHONDONTWRITEBYTECODE": "1",
    "NO_COLOR": "1",
}


def affected(scenario: Scenario, files: Iterable[str]) -> list[str]:
    """The processes that a patch to these files deploys."""
    processes = scenario.app.processes
    names: set[str | None] = set()
    for file in files:
        claims = {n for n, p in processes.items() if any(fnmatchcase(file, g) for g in p.code)}
        names |= claims or {scenario.taxonomy.code_owner(file)} & set(processes) or set(processes)
    return [name for name in processes if name in names]


class Processes:
    """Whatever is still running when the `with` block ends is killed."""

    def __init__(self, scenario: Scenario, workspace: Workspace, otlp_url: str) -> None:
        self.programs: list[Program] = []
        self._scenario, self._workspace, self._otlp_url = scenario, workspace, otlp_url
        self._running: dict[str, Program] = {}
        self._deploys: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for program in self.programs:
            program.kill()

    def revision(self, name: str) -> str:
        chance = random.Random(f"{self._scenario.seed} {name} {self._deploys[name]}")
        return f"{chance.getrandbits(28):07x}"

    async def start(self, names: Sequence[str]) -> None:
        """Build one by one, since a build may feed the next; then start side by side."""
        for name in names:
            await self._build(name)
        for name in names:
            self._refuse_busy_port(name)
        for name in names:
            self._running[name] = self._launch(name, self._scenario.app.processes[name].command)
        await _together(self._ready(name) for name in names)

    async def deploy(self, name: str) -> None:
        await self._running.pop(name).stop()
        self._deploys[name] += 1
        await self.start([name])

    async def stop(self) -> None:
        await _together(program.stop() for program in self._running.values())

    def start_traffic(self, edge_url: str) -> Program:
        traffic, variables = self._scenario.app.traffic, {"edge": edge_url}
        assert traffic is not None
        command = [self._workspace.expand(word, variables) for word in traffic.command]
        env = self._environment(traffic.env, variables)
        return Program("the traffic command", command, self._scenario.folder, env)

    async def seed(self) -> None:
        app, source, variables = self._scenario.app, self._workspace.source, self._variables("")
        assert source is not None
        command = [self._workspace.expand(word, variables) for word in app.seed]
        env = self._environment(_DEFAULTS | app.env, variables)
        await Program("the seed command", command, source, env).finish()

    def _launch(self, name: str, command: Sequence[str]) -> Program:
        app, source = self._scenario.app, self._workspace.source
        assert source is not None
        process, variables = app.processes[name], self._variables(name)
        telemetry = {"OTEL_SERVICE_NAME": name, "OTEL_EXPORTER_OTLP_ENDPOINT": self._otlp_url}
        own = app.env | process.env | self._scenario.spec.env
        env = self._environment(_DEFAULTS | telemetry | own, variables)
        words = [self._workspace.expand(word, variables) for word in command]
        self.programs.append(Program(name, words, source / process.folder, env))
        return self.programs[-1]

    def _variables(self, name: str) -> dict[str, str]:
        return {"revision": self.revision(name), "otlp": self._otlp_url}

    def _environment(self, own: Mapping[str, str], variables: Mapping[str, str]) -> dict[str, str]:
        # The shell's own OpenTelemetry settings would send the evidence elsewhere.
        env = {name: value for name, value in os.environ.items() if not name.startswith("OTEL_")}
        for name in ("no_proxy", "NO_PROXY"):
            env[name] = ",".join(filter(None, [env.get(name), "127.0.0.1,localhost"]))
        installed = self._scenario.installed
        if installed.environment:
            folders = (installed.environment / "bin", installed.scripts, env.get("PATH"))
            env["PATH"] = os.pathsep.join(map(str, filter(None, folders)))
            env["PYTHONPATH"] = str(self._workspace.source)
        return env | {name: self._workspace.expand(text, variables) for name, text in own.items()}

    async def _build(self, name: str) -> None:
        if command := self._scenario.app.processes[name].build:
            await self._launch(name, command).finish("failed to build")

    def _ready_url(self, name: str) -> str:
        url = self._workspace.expand(self._scenario.app.processes[name].ready or "")
        with suppress(ValueError):
            parts = urlsplit(url)
            if not url or (
                parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            ):
                return url
        raise CujbenchError(f"`ready` of {name} must be an http(s):// address, not {url!r}")

    def _refuse_busy_port(self, name: str) -> None:
        """Otherwise another program's answer would pass for readiness."""
        parts = urlsplit(self._ready_url(name))
        if parts.hostname in ("127.0.0.1", "localhost", "::1") and parts.port:
            with suppress(OSError), socket.create_connection((parts.hostname, parts.port), 1):
                raise CujbenchError(f"cannot start {name}: port {parts.port} is in use")

    async def _ready(self, name: str) -> None:
        program, url = self._running[name], self._ready_url(name)
        patience = self._scenario.app.processes[name].ready_timeout_s
        deadline = time.monotonic() + patience
        if not url:
            await asyncio.sleep(self._scenario.app.settle_s)
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as session:
            while program.status is None:
                if not url:
                    return
                with suppress(aiohttp.ClientError, TimeoutError):
                    async with session.get(url, ssl=False, allow_redirects=False) as response:
                        if response.status < 500:
                            return
                if time.monotonic() > deadline:
                    raise program.failure(f"was not ready at {url} after {patience:g} s")
                await asyncio.sleep(0.1)
        raise program.failure(f"exited with status {program.status} before it was ready")


async def _together(jobs: Iterable[Coroutine[Any, Any, None]]) -> None:
    """The first failure cancels the rest, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
