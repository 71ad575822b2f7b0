"""The folder in which installed packages and seeded data outlast a capture."""

import asyncio
import fcntl
import shutil
from collections.abc import Awaitable, Callable
from hashlib import sha256
from pathlib import Path

from cujbench.corpus.folders import cache_folder


def key_of(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:16]


async def cached(kind: str, name: str, make: Callable[[Path], Awaitable[None]]) -> Path:
    """A folder that `make` has created, now or earlier. Captures side by side make it once.

    It is made in place, because a virtual environment cannot be moved.
    """
    folder = cache_folder() / kind / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    done = folder.with_name(f"{name}.done")
    with folder.with_name(f"{name}.lock").open("w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.2)
        if not (done.exists() and folder.is_dir()):
            done.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            await make(folder)
            done.touch()
    return folder
