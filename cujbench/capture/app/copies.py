"""Copies of an app's source, in which installed dependencies are links to the originals."""

import os
import shutil
from pathlib import Path

from cujbench.errors import CujbenchError

_NOT_COPIED = (".git", "__pycache__")
_LINKED = ("node_modules", ".venv", "venv")


def copy_source(original: Path, copy: Path, without: Path) -> None:
    """`without` is the temporary folder that holds the copy, should it lie within the source."""
    if not original.is_dir():
        raise CujbenchError(f"the app's source {original} is not a folder")

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [*_NOT_COPIED, *_LINKED, *(name for name in names if Path(folder, name) == without)]

    try:
        shutil.copytree(original, copy, ignore=left_out, ignore_dangling_symlinks=True)
    except shutil.Error as error:
        raise CujbenchError(f"cannot copy the app's source: {error.args[0][0][2]}") from None
    link_dependencies(original, copy)


def link_dependencies(original: Path, copy: Path) -> None:
    """Give each folder of the copy the `node_modules` and virtual environments of its original."""
    for folder, _, _ in os.walk(copy):
        for link in (Path(folder, name) for name in _LINKED):
            target = original / link.relative_to(copy)
            if target.exists() and not os.path.lexists(link):
                link.symlink_to(target)
