"""Running a program under bubblewrap, where it sees installed software and the files it is given.

Nothing is visible unless it is listed here. Whatever holds answers inside a visible folder is then
covered with an empty one.
"""

# os.path, unlike Path, raises neither for a long word nor for a folder that may not be read.
# ruff: noqa: PTH100, PTH110, PTH111, PTH113
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cujbench.corpus.folders import cache_folder, holds_answers
from cujbench.errors import CujbenchError

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/etc/resolv.conf")
# What the programs in a folder need beside it: in a venv, conda or nvm, and in pyenv.
_BESIDE = {
    "bin": ("lib", "lib64", "libexec", "ssl", "pyvenv.cfg"),
    "shims": ("libexec", "version", "versions"),
}
# The network is shared, for the episode and the model are reached over it.
_ISOLATION = "--unshare-all --share-net --cap-drop ALL --die-with-parent --new-session"
_WORKING_FOLDER = "/tmp/episode"


@dataclass(frozen=True)
class Sandbox:
    """`allowed` are more files and folders that the program may read."""

    allowed: tuple[str, ...] = ()

    def __call__(self, words: Sequence[str]) -> list[str]:
        """The command that runs `words` inside. Raises CujbenchError if there can be no sandbox."""
        named = [Path(word) for word in words if word.startswith("/") and os.path.isfile(word)]
        given = [*map(Path, _SYSTEM), *_installed(named[0]), *named, *map(_allowed, self.allowed)]
        sandbox = (
            *(_bubblewrap(), *_ISOLATION.split(), "--proc", "/proc", "--dev", "/dev"),
            *("--tmpfs", "/tmp", "--dir", str(Path.home()), *_mounts(given)),
            *("--setenv", "TMPDIR", "/tmp"),
        )
        _try(sandbox)
        return [*sandbox, "--bind", ".", _WORKING_FOLDER, "--chdir", _WORKING_FOLDER, "--", *words]


def _bubblewrap() -> str:
    if not (program := shutil.which("bwrap")):
        raise CujbenchError(
            "--sandbox needs bubblewrap, which runs on Linux: apt install bubblewrap, or "
            "dnf install bubblewrap"
        )
    return program


@cache
def _try(sandbox: tuple[str, ...]) -> None:
    """Or a sandbox that cannot start would count as the agent's crash."""
    tried = subprocess.run([*sandbox, "/bin/true"], capture_output=True, text=True, check=False)
    if tried.returncode:
        raise CujbenchError(
            f"--sandbox cannot start here ({tried.stderr.strip()}). It needs a machine or "
            "container that allows unprivileged user namespaces"
        )


def _allowed(typed: str) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(typed)))
    if not path.exists():
        raise CujbenchError(f"--sandbox-allow: there is no {typed}")
    if path.resolve() in (Path("/"), Path("/tmp")) or path.resolve().is_relative_to("/proc"):
        raise CujbenchError(f"--sandbox-allow {typed} would undo the sandbox: name less")
    if path.resolve() in _hidden(path.resolve()):
        raise CujbenchError(
            f"--sandbox-allow {typed} is a corpus, a run or cujbench itself, which hold answers: "
            "name the files in it that the agent needs"
        )
    return path


def _installed(program: Path) -> Iterator[Path]:
    """The folders on PATH, and the installations that they and the program belong to."""
    folders = [Path(entry) for entry in os.get_exec_path() if entry.startswith("/")]
    folders += [path.parent for path in (program, program.resolve()) if path.parent.name == "bin"]
    # A virtual environment's Python is a link into another installation.
    folders += [(folder / "python3").resolve().parent for folder in folders]
    for folder in folders:
        yield folder
        yield from map(folder.with_name, _BESIDE.get(folder.name, ()))


def _mounts(given: Sequence[Path]) -> list[str]:
    """Each path is mounted where it really is, so that no link leads around a cover."""
    real = {path: path.resolve() for path in given if os.path.exists(path)}
    shown: set[Path] = set()
    hidden: set[Path] = set()
    mounts = []
    for path in sorted(set(real.values())):
        nearest = next((up for up in path.parents if up in shown or up in hidden), None)
        if (nearest is None or nearest in hidden) and path not in hidden | _hidden(path):
            shown.add(path)
            hidden |= _hidden(path)
    for path in sorted(shown | hidden):
        mounts += ["--tmpfs", path] if path in hidden else ["--ro-bind", path, path]
    for path in sorted(real):
        if path != real[path] and shown.isdisjoint(path.parents):
            shown.add(path)
            mounts += ["--symlink", real[path], path]
    return list(map(str, mounts))


@cache
def _hidden(top: Path) -> frozenset[Path]:
    """The folders at or below `top` that hold answers, and the git history that may keep them."""
    found, releases = set(), str(cache_folder())
    for name, folders, files in os.walk(top):
        checkout = "cujbench" in folders and "snapshots" in folders and "pyproject.toml" in files
        package = name.endswith("/cujbench") and "apps" in folders
        if checkout or package or name == releases or holds_answers(name, folders, files):
            found.add(Path(name))
            folders.clear()
    above = {up for path in found for up in path.parents if up.is_relative_to(top)}
    histories = (up / ".git" for up in above)
    return frozenset(found | {path.resolve() for path in histories if path.is_dir()})
