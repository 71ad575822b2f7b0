"""Tool calls over HTTP from 32 clients, beside an empty route of the same server."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from benchmarks.clients import Load, drive, request
from benchmarks.measure import ROOT, Figure, Table
from benchmarks.workload import CALLS, snapshot_ids

CLIENTS = 32
SECONDS = 0.5
ROUNDS = 3
FIRST_CALLS = 20
_BUSY = 0.9  # Of a core. Below it, something other than the server set the pace.


@dataclass(frozen=True)
class Server:
    port: int
    run: Path

    def ask(self, path: str, body: Any = None, method: str = "POST") -> Any:
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, json.dumps(body or {}))
            answer = connection.getresponse()
            data = answer.read()
        if answer.status >= 300:
            raise SystemExit(f"{path} failed: {data[:500]!r}")
        return json.loads(data or "null")

    def open(self, snapshot: str, agent: str) -> str:
        opening = {"scenario": snapshot, "profile": "code", "agent": agent}
        return f"/v1/episodes/{self.ask('/v1/episodes', opening)['episode']}"

    def under(self, requests: list[bytes]) -> tuple[Load, float]:
        """What the clients saw, and the share of a core that the server used meanwhile."""
        before = self.ask("/cpu")
        load = drive(self.port, requests, SECONDS)
        return load, (self.ask("/cpu") - before) / load.seconds


@dataclass(frozen=True)
class Repeated:
    rate: float
    empty_rate: float
    busy: float
    latencies: list[float]

    @property
    def ratio(self) -> float:
        return self.rate / self.empty_rate


def figures(scratch: Path) -> Iterator[Figure | Table]:
    with _started(scratch / "served") as server:
        loading, first = _first_calls(server)
        repeated = {tool: _repeated(server, tool) for tool in CALLS}
    ranked = sorted(repeated, key=lambda tool: repeated[tool].ratio)
    for name, tool in (("median", ranked[len(ranked) // 2]), ("slowest", ranked[0])):
        found = repeated[tool]
        yield Figure(
            f"A repeated call over HTTP, {name} tool (`{tool}`)",
            f"{found.rate:,.0f} a second, the server {found.busy:.0%} busy",
            f"{found.empty_rate:,.0f} a second, an empty route",
            f"{found.ratio:.2f} of its throughput",
            "at least 0.5",
            found.ratio >= 0.5 and found.busy >= _BUSY,
        )
    rows = [
        (
            f"`{tool}`",
            _ms(statistics.median(first[tool])),
            _ms(max(first[tool])),
            *(_ms(statistics.quantiles(found.latencies, n=100)[p - 1]) for p in (50, 99)),
            f"{found.rate:,.0f}",
            f"{found.ratio:.2f}",
        )
        for tool, found in repeated.items()
    ]
    columns = ("Tool", "First call, median", "slowest", "Repeated, p50", "p99", "A second", "Ratio")
    note = f"Times in ms. Opening a snapshot and loading its tables takes {_ms(loading)} ms, once."
    yield Table(columns, rows, note)


def _first_calls(server: Server) -> tuple[float, dict[str, list[float]]]:
    """One client, on snapshots that the server has not seen: no answer is remembered."""
    loading, first = [], {tool: [] for tool in CALLS}
    for snapshot in snapshot_ids(FIRST_CALLS):
        began = time.perf_counter()
        episode = server.open(snapshot, "first")
        server.ask(f"{episode}/tools/query_sql", {"query": "SELECT 1"})
        loading.append(time.perf_counter() - began)
        for tool, arguments in CALLS.items():
            began = time.perf_counter()
            server.ask(f"{episode}/tools/{tool}", arguments)
            first[tool].append(time.perf_counter() - began)
        server.ask(episode, method="DELETE")
    return statistics.median(loading), first


def _repeated(server: Server, tool: str) -> Repeated:
    """The median of some rounds, in each of which the empty route goes just before the tool."""
    snapshots, rounds = snapshot_ids(FIRST_CALLS), []
    for _ in range(ROUNDS):
        episodes = [server.open(snapshots[n % len(snapshots)], tool) for n in range(CLIENTS)]
        body = json.dumps(CALLS[tool])
        empty, _ = server.under([request("/empty", body)] * CLIENTS)
        load, busy = server.under([request(f"{url}/tools/{tool}", body) for url in episodes])
        for url in episodes:
            server.ask(url, method="DELETE")
        _check_recorded(server.run, tool, len(load.latencies))
        rates = (len(seen.latencies) / seen.seconds for seen in (load, empty))
        rounds.append(Repeated(*rates, busy, load.latencies))
    return sorted(rounds, key=lambda found: found.ratio)[ROUNDS // 2]


def _check_recorded(run: Path, tool: str, calls: int) -> None:
    [cell] = run.glob(f"cells/{tool.replace('_', '-')}-code-*")
    episodes = (json.loads(file.read_bytes()) for file in cell.glob("cuj-*.json"))
    recorded = sum(len(episode["record"]["calls"]) for episode in episodes)
    if recorded != calls:
        raise SystemExit(f"{calls} calls of {tool} were answered, and {recorded} recorded")
    shutil.rmtree(cell)


@contextmanager
def _started(run: Path) -> Iterator[Server]:
    command = [sys.executable, "-m", "benchmarks.server", run]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            yield Server(int(process.stdout.readline()), run)
        finally:
            process.terminate()


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.1f}"
