"""Replaying many snapshots. A replay mostly waits, so several fit on one core."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


async def each(items: Iterable[T], job: Callable[[T], Awaitable[None]], *, jobs: int) -> None:
    """Run the job on every item, `jobs` at a time."""
    waiting = iter(items)

    async def work() -> None:
        for item in waiting:
            await job(item)

    await asyncio.gather(*(work() for _ in range(jobs)))
