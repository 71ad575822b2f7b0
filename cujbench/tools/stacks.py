"""The innermost frames of a stack trace, for lists that have no room for all of it."""

import json
import re
from typing import Any

from cujbench.snapshot.tables import Json

# Where loggers put a stack trace that is not in the message.
STACK_ATTRIBUTES = (
    *("exception.stacktrace", "error.stack_trace", "error.stack", "err.stack"),
    *("stack_trace", "stacktrace", "stack", "exc_info", "exception"),
)

_SHOWN = 3
_PYTHON_FRAME = re.compile(r'File "([^"]+)", line (\d+)(?:, in (.+))?')
_FRAME = re.compile(
    r"""at\ (?P<at>\S.*(?:\)|:\d+|:line\ \d+))$     # Java, JavaScript, .NET, Rust
      | \#\d+\ (?P<php>\S+\(\d+\):.*)
      | (?P<go>\S+\.go:\d+)(?:\ \+0x[0-9a-f]+)?$
      | (?:from\ )?(?P<ruby>\S+\.rb:\d+:in\ .*)
      | (?P<firefox>[^\s@]*@\w+://\S+:\d+)$""",
    re.VERBOSE,
)
_LIBRARY = re.compile(
    r"site-packages/|node_modules/|/lib/python\d|node:internal/|/vendor/|/gems/|/pkg/mod/"
    r"|/src/(runtime|net)/|^(java|javax|jdk|sun|System)\."
)


def stack_of(attributes: Json, body: str) -> str:
    """Where a log or an event has its stack trace, if it has one."""
    stack = next(filter(None, map(attributes.get, STACK_ATTRIBUTES)), body)
    return stack if isinstance(stack, str) else json.dumps(stack)


def innermost(stack: str | None) -> dict[str, Any]:
    """`frames`, innermost first, with libraries' left out if there are others. Of chained
    exceptions, those of the first cause. Python ends with its exception, so that is `raised`."""
    frames, raised = frames_of(stack or "")
    own = [frame for frame in frames if not is_library(frame)]
    shown = {"raised": raised, "frames": [frame[:200] for frame in (own or frames)[:_SHOWN]]}
    return {key: value for key, value in shown.items() if value}


def frames_of(stack: str) -> tuple[list[str], str | None]:
    """Every frame of the first cause, innermost first, and the exception if Python raised it."""
    lines = [line[:500] for line in stack.splitlines()]
    frames, raised = _python(lines)
    return frames or _innermost_first(lines), raised


def is_library(frame: str) -> bool:
    return bool(_LIBRARY.search(frame))


def _python(lines: list[str]) -> tuple[list[str], str | None]:
    frames: list[str] = []
    for line in lines:
        if frame := _PYTHON_FRAME.match(line.lstrip()):
            frames.append(f"{frame[1]}:{frame[2]}" + (f" in {frame[3]}" if frame[3] else ""))
        elif frames and line[:1].strip():
            return frames[::-1], line[:200]
    return frames[::-1], None


def _innermost_first(lines: list[str]) -> list[str]:
    causes: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("Caused by:"):
            causes.append([])
        elif frame := _FRAME.match(line.strip()):
            causes[-1].append(next(filter(None, frame.groups())))
    return next(filter(None, reversed(causes)), [])
