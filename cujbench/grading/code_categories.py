"""DistDebug-Bench's two categories: how plainly the evidence points at the causal code."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from cujbench.grading.code_scores import GENERIC_NAMES, name_parts
from cujbench.grading.labels import CausalBlock
from cujbench.snapshot import Snapshot

ANCHOR = "textual_anchor"
DISTANCE = "crash_to_fix_distance"

_JAVA_FRAME = re.compile(r"\bat (?:[\w.@-]+/+)?([\w$.]+)\.[\w$<>]+\(([\w$]+\.java):\d+\)")
# In the published order, and then JavaScript. The look-behind keeps each search linear.
_FILE_FRAMES = (
    r"(?<![\w./@-])([\w./@-]+\.go):\d+",
    r'File "([^"\n]+\.py)", line \d+',
    r"(?<![\w./@-])([\w./@-]+\.(?:cc|cpp|h|hpp)):\d+",
    r"(?<![\w./@-])([\w./@-]+\.rs):\d+",
    r"(?<![\w./@-])([\w./@-]+\.m?js):\d+:\d+",
)
_THIRD_PARTY = (
    *("java/", "javax/", "jdk/", "sun/", "com/sun/", "com/google/", "io/netty/", "org/junit/"),
    *("runtime/", "testing/", "google.golang.org/", "golang.org/"),
)
_OUTSIDE_THE_APP = re.compile(r"/(site-packages|node_modules|lib/python[\d.]+)/")


def categorize(report: str, blocks: Sequence[CausalBlock]) -> dict[str, str]:
    """The categories of a bug, from the title and description of its report."""
    return {ANCHOR: _anchor(report, blocks), DISTANCE: _distance(report, blocks)}


def snapshot_categories(snapshot: Snapshot, blocks: Sequence[CausalBlock]) -> dict[str, str]:
    """The categories of a captured fault. Its report is the alert and the first stack trace."""
    if not blocks:
        return {}
    queries = {
        "logs": """SELECT ts, coalesce(attributes->>'$."exception.stacktrace"', body) AS stack
                   FROM logs WHERE severity IN ('ERROR', 'FATAL') ORDER BY id""",
        "console": "SELECT ts, stack FROM console WHERE kind = 'pageerror' ORDER BY id",
    }
    onset = snapshot.manifest.window.onset
    stacks = (
        _innermost_first(row["stack"] or "")
        for table, sql in queries.items()
        if table in snapshot.tables
        for row in snapshot.query(sql)
        if not (onset and row["ts"] and row["ts"] < onset)
    )
    stack = next(filter(_crash_site, stacks), "")
    return categorize(f"{snapshot.manifest.alert}\n{stack}", blocks)


def _innermost_first(stack: str) -> str:
    """The app's own frames, starting with the one that raised."""
    lines = [line for line in stack.splitlines() if not _OUTSIDE_THE_APP.search(line)]
    return "\n".join(reversed(lines) if "most recent call last" in stack else lines)


def _anchor(report: str, blocks: Sequence[CausalBlock]) -> str:
    names = [name_parts(block.function) for block in blocks]
    methods = [name[-1] for name in names if name and name[-1].lower() not in GENERIC_NAMES]
    if any(len(method) > 5 and method in report for method in methods):
        return "method"
    owners = [PurePosixPath(block.file).stem for block in blocks]
    owners += [name[-2] for name in names if len(name) > 1]
    return "file_class" if any(len(name) > 3 and name in report for name in owners) else "opaque"


def _distance(report: str, blocks: Sequence[CausalBlock]) -> str:
    site = _crash_site(report)
    if site is None:
        return "no_stack_trace"
    files = [PurePosixPath(block.file) for block in blocks]
    if any(site.name == file.name for file in files):
        return "co_located"
    folder = site.parent.parts[-2:]
    beside = folder and any(folder == file.parent.parts[-2:] for file in files)
    return "adjacent" if beside else "cross_component"


def _crash_site(report: str) -> PurePosixPath | None:
    frames = ["/".join([*cls.split(".")[:-1], file]) for cls, file in _JAVA_FRAME.findall(report)]
    frames += [path for pattern in _FILE_FRAMES for path in re.findall(pattern, report)]
    return next((PurePosixPath(path) for path in frames if not path.startswith(_THIRD_PARTY)), None)
