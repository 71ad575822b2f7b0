"""`cujbench call` as a whole process, beside the imports that it cannot do without."""

import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CUJBENCH, Figure, timed
from benchmarks.workload import CALLS, snapshot_ids

ROUNDS = 11
BASELINE = (sys.executable, "-c", "import duckdb, pydantic, typer")


def figures(scratch: Path) -> Iterator[Figure]:
    """Each call is timed next to a baseline of its own, since a shared machine's speed drifts."""
    ours, theirs, ratios = defaultdict(list), [], defaultdict(list)
    for snapshot in snapshot_ids(ROUNDS):
        for tool, arguments in CALLS.items():
            theirs.append(timed(*BASELINE).seconds)
            cost = timed(CUJBENCH, "call", snapshot, tool, "--args", json.dumps(arguments))
            ours[tool].append(cost.seconds)
            ratios[tool].append(cost.seconds / theirs[-1])
    ranked = sorted(CALLS, key=lambda tool: statistics.median(ratios[tool]))
    for name, tool in (("median", ranked[len(ranked) // 2]), ("slowest", ranked[-1])):
        ratio = statistics.median(ratios[tool])
        yield Figure(
            f"`cujbench call`, {name} tool (`{tool}`)",
            f"{statistics.median(ours[tool]):.2f} s",
            f"{statistics.median(theirs):.2f} s, three imports",
            f"{ratio:.2f} times the time",
            "at most 2",
            ratio <= 2,
        )
