"""Printing data. Captured text is never read as markup or as terminal codes."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from cujbench.tools.paging import plain

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(value: Any) -> None:
    print(json.dumps(plain(value), indent=2))


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headers = [Column(Text(printable(name)), overflow="fold") for name in columns]
    table = Table(*headers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(_cell(value))) for value in row))
    console = Console()
    # A pipe has no width, and its reader wants each row on one line.
    (console if console.is_terminal else Console(width=10_000)).print(table)


def _cell(value: Any) -> str:
    value = plain(value)
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
