"""Where snapshots are: a corpus is a folder of archives, and one ships with the package."""

import os
from pathlib import Path

from cujbench.snapshot.archive import Snapshot, open_snapshot
from cujbench.snapshot.manifest import SnapshotError


def default_corpus() -> Path:
    """The folder that `CUJBENCH_CORPUS` names, or else the shipped corpus."""
    return Path(os.environ.get("CUJBENCH_CORPUS") or Path(__file__).parents[2] / "snapshots")


def archive_paths(corpus: Path) -> list[Path]:
    """The `.cuj` files anywhere below the folder."""
    if not corpus.is_dir():
        raise SnapshotError(f"the corpus {corpus} is not a folder")
    # A dot file is an operating system's note on another file, such as ._incident.cuj.
    return sorted(corpus.rglob("[!.]*.[cC][uU][jJ]"))


def archives(corpus: Path | None = None) -> dict[str, Path]:
    """Snapshot id to path, sorted by id."""
    found: dict[str, Path] = {}
    for path in archive_paths(corpus or default_corpus()):
        with open_snapshot(path) as snapshot:
            found.setdefault(snapshot.id, path)
    return dict(sorted(found.items()))


def find_snapshot(name: str, corpus: Path | None = None) -> Snapshot:
    """Open a snapshot by its path, or by its id in the corpus."""
    corpus = corpus or default_corpus()
    for path in (Path(name), corpus / "archives" / f"{name}.cuj"):
        if path.is_file():
            return open_snapshot(path)
    if known := archives(corpus).get(name.lower()):
        return open_snapshot(known)
    raise SnapshotError(f"{name} is neither a file nor an id in the corpus (see `cujbench list`)")
