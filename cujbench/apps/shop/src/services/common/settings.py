"""Runtime settings, from the flagd file. A change applies without a restart."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any


@lru_cache(maxsize=1)
def _load(path: Path, _revision: tuple[int, int]) -> dict[str, Any]:
    flags = json.loads(path.read_bytes())["flags"]
    return {key: flag["variants"][flag["defaultVariant"]] for key, flag in flags.items()}


def _value(key: str) -> Any:
    path = Path(os.environ["FLAGS_FILE"])
    stat = path.stat()
    return _load(path, (stat.st_ino, stat.st_mtime_ns))[key]


def integer(key: str) -> int:
    return int(_value(key))


def text(key: str) -> str:
    return str(_value(key))


def seconds(key: str) -> float:
    """A setting that is kept in milliseconds, as seconds."""
    return integer(key) / 1000
