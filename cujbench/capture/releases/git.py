"""Two releases of an app's own source: revisions in its repository, or either side of a diff."""

import os
import subprocess
from pathlib import Path

from cujbench.capture.app.copies import copy_source, link_dependencies
from cujbench.errors import CujbenchError
from cujbench.files import read_text


def commit_of(source: Path, revision: str) -> str:
    """Raises CujbenchError unless the source's repository has the revision."""
    if not _git(source, "rev-parse", "--git-dir").stdout:
        raise CujbenchError(f"{source} is in no git repository; a release on PyPI needs `package`")
    found = _git(source, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if found.returncode:
        raise CujbenchError(f"the repository of {source} has no revision {revision!r}")
    return found.stdout.strip()


def check_out(source: Path, commit: str, scratch: Path) -> Path:
    """Write the source as it was at a commit below `scratch`, and leave the repository alone."""
    copy, prefix = scratch / source.name, _prefix(source)
    copy.mkdir(parents=True)
    top = Path(_git(source, "rev-parse", "--show-toplevel").stdout.rstrip("\n"))
    steps = ("read-tree", f"{commit}:{prefix}"), ("checkout-index", "--all", f"--prefix={copy}/")
    for step in steps:
        done = _git(top, *step, GIT_INDEX_FILE=str(scratch / ".index"))
        if done.returncode:
            raise CujbenchError(f"cannot check out {source} at {commit}: {done.stderr.strip()}")
    link_dependencies(source, copy)
    return copy


def either_side(source: Path, diff: Path, scratch: Path) -> tuple[Path, Path]:
    """The source before and after a fix. It is one of them itself, and the other is in `scratch`.

    The diff's paths start at the source, or at the top of its repository.
    """
    text, prefix = read_text(diff).rstrip("\n") + "\n", _prefix(source)
    copy = scratch / "other" / prefix
    copy_source(source, copy, without=scratch)
    ways = [(copy, "-p1"), (copy, "-p0"), (scratch / "other", f"--include={prefix}*")]
    errors = []
    for direction in ((), ("--reverse",)):
        for folder, paths in ways:
            command = ("apply", "--ignore-whitespace", "--apply", "--numstat", paths, *direction)
            done = _git(folder, *command, text=text, GIT_CEILING_DIRECTORIES=str(scratch))
            if done.stdout and not done.returncode:
                return (copy, source) if direction else (source, copy)
            errors += done.stderr.strip().splitlines()[-1:]
    raise CujbenchError(f"{diff} fits {source} neither forwards nor backwards: {errors[0]}")


def _prefix(source: Path) -> str:
    """The path from the top of the repository, ending in a slash. Empty at the top, or outside."""
    return _git(source, "rev-parse", "--show-prefix").stdout.rstrip("\n")


def _git(
    folder: Path, *arguments: str, text: str = "", **variables: str
) -> subprocess.CompletedProcess[str]:
    if not folder.is_dir():
        raise CujbenchError(f"the app's source {folder} is not a folder")
    # A hook's GIT_DIR or GIT_INDEX_FILE would lead to another repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        return subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=env | variables,
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
    except FileNotFoundError:
        raise CujbenchError("revisions and diffs need git, which is not installed") from None
