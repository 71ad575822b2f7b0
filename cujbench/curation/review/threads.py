"""Threads that wait for roles. An outside agent may never answer, so none holds up an exit."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


def start(job: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()
    threading.Thread(target=_settle, args=(job, future), daemon=True).start()
    return future


def together(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Each job runs to its end, also when another fails."""
    futures = [start(job) for job in jobs]
    wait(futures)
    return [future.result() for future in futures]


class MainThread:
    """Does what only it can: a capture handles signals, and a question needs the terminal."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()

    def call(self, job: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._jobs.put((job, future))
        return future.result()

    def serve_until(self, futures: Sequence[Future[Any]]) -> None:
        for future in futures:
            future.add_done_callback(lambda _: self._jobs.put(None))
        while not all(future.done() for future in futures):
            if work := self._jobs.get():
                _settle(*work)


def _settle(job: Callable[[], T], future: Future[T]) -> None:
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)
