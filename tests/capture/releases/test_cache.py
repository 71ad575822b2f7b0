import asyncio

import pytest

from cujbench.capture.releases.cache import cached


def test_a_folder_is_made_once_and_a_half_made_one_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv("CUJBENCH_CACHE", str(tmp_path))
    made = []

    async def make(folder):
        folder.mkdir()
        (folder / f"try-{len(made)}").touch()
        made.append(folder)
        await asyncio.sleep(0.01)
        if len(made) == 1:
            raise OSError("the disk is full")

    async def side_by_side():
        return await asyncio.gather(*(cached("releases", "a-1", make) for _ in range(3)))

    with pytest.raises(OSError, match="full"):
        asyncio.run(cached("releases", "a-1", make))
    (folder,) = set(asyncio.run(side_by_side()))
    assert [path.name for path in folder.iterdir()] == ["try-1"]
    assert len(made) == 2
