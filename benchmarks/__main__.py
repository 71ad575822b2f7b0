"""Run the benchmarks, or the named ones, and print their tables as Markdown."""

import argparse
import os
import platform
import sys
import tempfile
from dataclasses import astuple
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Figure, Table

NAMES = ("episodes", "serving", "calling", "importing")
_COLUMNS = ("Work", "cujbench", "Baseline", "Ratio", "Target", "Met")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)}: choose from {', '.join(NAMES)}")
    results: list[Figure | Table] = []
    for name in names:
        print(f"Measuring {name}…", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            for result in import_module(f"benchmarks.{name}").figures(Path(scratch)):
                results.append(result)
                if isinstance(result, Figure):
                    print(f"  {result.work}: {result.ratio or result.ours}", file=sys.stderr)
    figures = [result for result in results if isinstance(result, Figure)]
    rows = [(*astuple(figure)[:-1], "yes" if figure.met else "**no**") for figure in figures]
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}."
    for table in (Table(_COLUMNS, rows, machine), *(r for r in results if isinstance(r, Table))):
        for row in (table.columns, ("---",) * len(table.columns), *table.rows):
            print(f"| {' | '.join(row)} |")
        print(f"\n{table.note}\n")


if __name__ == "__main__":
    main()
