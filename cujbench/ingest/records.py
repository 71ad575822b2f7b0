"""Lists that people keep, such as changes and labels: CSV, JSON, JSON Lines or YAML."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from cujbench.errors import CujbenchError
from cujbench.files import read_text
from cujbench.snapshot.tables import Json


def read_records(path: Path) -> list[tuple[str, Json]]:
    """Each record, after the words that say where it is. Keys are in snake case; blanks go."""
    text, suffix = read_text(path), path.suffix.lower()
    try:
        if suffix in (".yaml", ".yml"):
            # The base loader leaves every value as it was typed: `no` is not false.
            numbered = _listed(yaml.load(text, yaml.BaseLoader))
        elif text.lstrip().startswith(("[", "{")):
            numbered = _json(text)
        else:
            numbered = list(_csv(text))
    except (ValueError, yaml.YAMLError, csv.Error) as error:
        raise CujbenchError(f"cannot read {path}: {error}") from None
    records = []
    for where, record in numbered:
        if not isinstance(record, dict):
            raise CujbenchError(f"{path}, {where}: expected names and values")
        cells = {_key(k): v.strip() if isinstance(v, str) else v for k, v in record.items()}
        records.append(
            (f"{path}, {where}", {k: v for k, v in cells.items() if v not in ("", None)})
        )
    return records


def _listed(document: Any) -> list[tuple[str, Any]]:
    if isinstance(document, dict) and [type(value) for value in document.values()] == [list]:
        [document] = document.values()
    items = document if isinstance(document, list) else [document] if document else []
    return [(f"item {number}", item) for number, item in enumerate(items, start=1)]


def _json(text: str) -> list[tuple[str, Any]]:
    try:
        return _listed(json.loads(text))
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    numbered = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            numbered += [(f"line {number}", json.loads(line))] if line.strip() else []
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not valid JSON ({error.msg})") from None
    return numbered


def _csv(text: str) -> Iterator[tuple[str, Json]]:
    """The header is the first row with more than one cell: a title may stand above it."""
    delimiter = (
        found[1] if (found := re.search(r"(?m)^(?!#|sep=).*?\w\"? *([,;\t|])", text)) else ","
    )
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    header: list[str] = []
    for row in reader:
        filled = [cell for cell in row if cell.strip()]
        if not filled or row[0].startswith("#") or row == header:
            continue
        if not header:
            header = row if len(filled) > 1 else []
            if header and len(set(map(_key, filled))) < len(filled):
                raise ValueError(f"its header, on line {reader.line_num}, repeats a name")
        elif any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(f"line {reader.line_num} has more cells than the header")
        else:
            yield f"line {reader.line_num}", dict(zip(header, row, strict=False))
    if not header:
        raise ValueError("it has no header row that names the columns")


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())
