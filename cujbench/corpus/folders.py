"""Which folder a corpus is, and where its files are.

archives/<snapshot>.cuj    the evidence; any other .cuj file below the corpus counts too
labels/<snapshot>.json     the answers
scenarios/, candidates/    the specs that it was captured from, admitted or not yet
notes/<snapshot>.json      what was done in a generated incident, and what its users noticed
runs/<name>/               in a suite, the runs that ship with it
refused/<scenario>/        what a capture that was refused showed
taxonomy.yaml              the components that imports into it get
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from cujbench.errors import CujbenchError
from cujbench.snapshot import Snapshot, SnapshotError, open_snapshot

ARCHIVES, LABELS, SCENARIOS, CANDIDATES = "archives", "labels", "scenarios", "candidates"
REFUSED = "refused"
SHIPPED = Path(__file__).resolve().parents[2] / "snapshots"
SUITES = {"core": SHIPPED, "incidents": SHIPPED / "incidents"}
_OURS = re.compile(r".*\.cuj|cuj-.*\.json", re.IGNORECASE)
_TAXONOMY_FILES = ("taxonomy.yaml", "taxonomy.yml", "taxonomy.json")


def default_corpus() -> Path:
    """The folder that `CUJBENCH_CORPUS` names, or else the `core` suite."""
    return Path(os.environ.get("CUJBENCH_CORPUS") or SUITES["core"])


def cache_folder() -> Path:
    """Where captures keep the releases that they install, the fixed ones among them."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get("CUJBENCH_CACHE") or caches / "cujbench").expanduser().resolve()


def choose_corpus(corpus: str | os.PathLike[str] | None, suite: str | None) -> Path | None:
    """The folder that `--corpus` or `--suite` names. None, with neither, is the default corpus."""
    if suite is None:
        return None if corpus is None else Path(corpus)
    if corpus is not None:
        raise CujbenchError("give --suite or --corpus, not both")
    if (folder := SUITES.get(suite.strip().lower())) is None:
        raise CujbenchError(f"there is no suite {suite!r}; choose from {', '.join(SUITES)}")
    if not (folder / ARCHIVES).is_dir():
        raise CujbenchError(f"the suite {suite} is not installed: {folder / ARCHIVES} is missing")
    return folder


def suite_of(corpus: Path) -> str | None:
    """The name of the suite that this folder is, if it is one."""
    return next((name for name, folder in SUITES.items() if folder == corpus.resolve()), None)


def suite_with(snapshots: Sequence[str]) -> str | None:
    """The suite that all of these are from, if there is one. An id is a hash of the content."""
    for name, folder in SUITES.items():
        if snapshots and all(label_file(folder, snapshot).is_file() for snapshot in snapshots):
            return name
    return None


def shipped_runs(suite: str | None = None) -> dict[str, Path]:
    """By name, the runs that ship with the suite, or with any."""
    folders = [SUITES[suite]] if suite else SUITES.values()
    files = (file for folder in folders for file in sorted(folder.glob("runs/*/run.json")))
    return {file.parent.name: file.parent for file in files}


def corpus_of(snapshot: Path) -> Path:
    """The corpus that a snapshot's path implies: its folder, or the one above `archives`."""
    folder = snapshot.absolute().parent
    return folder.parent if folder.name == ARCHIVES else folder


def taxonomy_file(corpus: Path) -> Path | None:
    return next((corpus / name for name in _TAXONOMY_FILES if (corpus / name).is_file()), None)


def usable_id(snapshot: str) -> str:
    """The id, if it is safe in a file's name. It comes from a manifest, which anyone may write."""
    if not re.fullmatch(r"\w[\w.-]{0,199}", snapshot):
        raise CujbenchError(f"{snapshot!r} is not a usable snapshot id")
    return snapshot


def archive_file(corpus: Path, snapshot: str) -> Path:
    """Where a new snapshot of this id goes."""
    return corpus / ARCHIVES / f"{usable_id(snapshot)}.cuj"


def label_file(corpus: Path, snapshot: str) -> Path:
    return corpus / LABELS / f"{usable_id(snapshot)}.json"


def notes_file(corpus: Path, snapshot: str) -> Path:
    return corpus / "notes" / f"{usable_id(snapshot)}.json"


def remove_snapshot(corpus: Path, snapshot: str) -> None:
    """Delete a snapshot that was put at `archive_file`, and its label."""
    archive_file(corpus, snapshot).unlink(missing_ok=True)
    label_file(corpus, snapshot).unlink(missing_ok=True)


def archive_paths(corpus: Path) -> list[Path]:
    """The `.cuj` files below the folder, but for those of another corpus that it holds."""
    if not corpus.is_dir():
        raise SnapshotError(f"the corpus {corpus} is not a folder")
    inner = [f for f in corpus.iterdir() if _is_laid_out(f)] if _is_laid_out(corpus) else []
    # A dot file is an operating system's note on another file, such as ._incident.cuj.
    paths = corpus.rglob("[!.]*.[cC][uU][jJ]")
    return sorted(path for path in paths if not any(map(path.is_relative_to, inner)))


def archives(corpus: Path | None = None) -> dict[str, Path]:
    """Snapshot id to path, sorted by id."""
    found: dict[str, Path] = {}
    for path in archive_paths(corpus or default_corpus()):
        with open_snapshot(path) as snapshot:
            found.setdefault(snapshot.id, path)
    return dict(sorted(found.items()))


def find_snapshot(name: str, corpus: Path | None = None) -> Snapshot:
    """Open a snapshot by its path, or by its id or its scenario in the corpus."""
    from cujbench.corpus.labels import snapshots_of  # That module imports this one.

    # An id is a hash of the content, so a shipped one needs no `--suite`.
    shipped = [] if corpus else [suite / ARCHIVES / f"{name}.cuj" for suite in SUITES.values()]
    corpus = corpus or default_corpus()
    is_spec = Path(name).suffix.lower() in (".yaml", ".yml")
    for path in () if is_spec else (Path(name), corpus / ARCHIVES / f"{name}.cuj", *shipped):
        if path.is_file():
            return open_snapshot(path)
    known = archives(corpus)
    if name.lower() in known:
        return open_snapshot(known[name.lower()])
    ids = [id for id in snapshots_of(Path(name).stem if is_spec else name, corpus) if id in known]
    if len(ids) == 1:
        return open_snapshot(known[ids[0]])
    if ids:
        raise SnapshotError(f"the scenario {name} has several snapshots: {', '.join(ids)}")
    raise SnapshotError(
        f"{name} is neither a file nor an id or scenario in the corpus (see `cujbench list`)"
    )


def holds_answers(folder: str, folders: Sequence[str], files: Sequence[str]) -> bool:
    """Whether a folder with these entries is a corpus or a run, or has snapshots or labels."""
    if any(_OURS.fullmatch(name) for name in files):
        return True
    marks = ARCHIVES in folders or "run.json" in files
    return LABELS in folders and (marks or any(Path(folder, LABELS).glob("cuj-*.json")))


def _is_laid_out(folder: Path) -> bool:
    return (folder / ARCHIVES).is_dir() and (folder / LABELS).is_dir()
