"""The folders that curation keeps its state in."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from cujbench.errors import CujbenchError, explain
from cujbench.files import M, read_text


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other commands out of it for the length of the block."""
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise CujbenchError(f"{folder} is not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CujbenchError(f"another process is writing to {folder}") from None
        yield


def read_state(path: Path, model: type[M]) -> M:
    try:
        return model.model_validate_json(read_text(path))
    except ValidationError as error:
        raise CujbenchError(f"{path} is damaged ({explain(error)})") from None
