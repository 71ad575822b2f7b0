"""Whole runs as cold processes: beside Inspect AI, at ten times the size, and the quick start."""

import json
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.measure import CUJBENCH, Cost, Figure, median, timed
from benchmarks.workload import SIX_TOOLS

SNAPSHOTS = 20
ATTEMPTS = 10
ROUNDS = 5
_FLAT = 1.25


def figures(scratch: Path) -> Iterator[Figure]:
    rounds = [(_inspect(scratch), _react(scratch, ATTEMPTS)) for _ in range(ROUNDS)]
    theirs, ours = (median(list(costs)) for costs in zip(*rounds, strict=True))
    pairs = sorted(inspect.seconds / react.seconds for inspect, react in rounds)
    episodes, speed = SNAPSHOTS * ATTEMPTS, theirs.seconds / ours.seconds
    yield Figure(
        f"{episodes} episodes of `react`, scripted, saved and graded",
        f"{ours.seconds:.1f} s",
        f"{theirs.seconds:.1f} s, Inspect AI's mock model",
        f"{speed:.1f} times as fast ({pairs[0]:.1f} to {pairs[-1]:.1f} in single rounds)",
        "at least 5",
        speed >= 5,
    )

    with _memory_watched() as usual_memory:
        usual = _react(scratch, ATTEMPTS)
    with _memory_watched() as more_memory:
        more = _react(scratch, 10 * ATTEMPTS)
    time, memory = more.seconds / usual.seconds, max(more_memory) / max(usual_memory)
    yield Figure(
        "Ten times the episodes",
        f"{more.seconds:.1f} s",
        f"{usual.seconds:.1f} s, {episodes} episodes",
        f"{time:.1f} times the time",
        "at most 12",
        time <= 12,
    )
    yield Figure(
        "Ten times the episodes, memory of all processes",
        f"{max(more_memory):.0f} MB",
        f"{max(usual_memory):.0f} MB, {episodes} episodes",
        f"{memory:.2f} times the memory",
        f"flat: at most {_FLAT}",
        memory <= _FLAT,
    )

    rules = median([_run(scratch, "--agent", "rules")[0] for _ in range(ROUNDS)])
    work = "`rules` on the whole corpus, under both profiles"
    yield Figure(work, f"{rules.seconds:.1f} s", "", "", "under 20 s", rules.seconds < 20)


def _inspect(scratch: Path) -> Cost:
    arguments = (str(SNAPSHOTS), str(ATTEMPTS), tempfile.mkdtemp(dir=scratch))
    return timed(sys.executable, "-m", "benchmarks.inspect_mock", *arguments)


def _react(scratch: Path, attempts: int) -> Cost:
    cost, run = _run(
        scratch,
        *("--agent", "react", "--model", "python:benchmarks.scripted:model", "--profile", "full"),
        *("--sample", str(SNAPSHOTS), "--attempts", str(attempts)),
    )
    [cell] = json.loads(cost.stdout)["cells"]
    assert cell["endings"]["submitted"] == SNAPSHOTS * attempts, cell["endings"]
    for file in run.glob("cells/*/cuj-*.json"):
        calls = json.loads(file.read_bytes())["record"]["calls"]
        assert [(c["tool"], c["status"]) for c in calls[:-1]] == [(t, 200) for t in SIX_TOOLS]
    return cost


def _run(scratch: Path, *arguments: str) -> tuple[Cost, Path]:
    run = Path(tempfile.mkdtemp(dir=scratch))
    return timed(CUJBENCH, "run", *arguments, "--out", run, "--json"), run


@contextmanager
def _memory_watched() -> Iterator[list[float]]:
    """The megabytes that all descendants hold, twice a second. Shared pages count in each."""
    samples, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                descendants = psutil.Process().children(recursive=True)
                samples.append(sum(process.memory_info().rss for process in descendants) / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()
