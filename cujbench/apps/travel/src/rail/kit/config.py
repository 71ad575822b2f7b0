"""This service's name, and its live options from the flagd file."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

SERVICE = os.environ.get("OTEL_SERVICE_NAME", "rail")


@lru_cache(maxsize=1)
def _parsed(text: bytes) -> Any:
    return json.loads(text)["flags"]


def option(name: str) -> Any:
    flag = _parsed(Path(os.environ["FLAGS_FILE"]).read_bytes())[f"{SERVICE}.{name}"]
    return flag["variants"][flag["defaultVariant"]]
