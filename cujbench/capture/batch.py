"""Capturing many scenarios, one after another or side by side."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, MutableSequence, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.sharedctypes import Synchronized
from typing import TypeVar

from cujbench.capture.pipeline import Options, Prepared, capture
from cujbench.errors import CujbenchError

T = TypeVar("T")


def capture_all(queue: Sequence[Prepared], options: Options, jobs: int = 1) -> list[str]:
    """Print each archive's path, and progress to stderr. Returns the names of those refused."""
    numbered = list(enumerate(queue, start=1))
    done = run_all(partial(_one, total=len(queue), options=options), numbered, jobs)
    return [prepared.scenario.name for prepared, ok in zip(queue, done, strict=True) if not ok]


def run_all(job: Callable[[T], bool], queue: Sequence[T], jobs: int) -> list[bool]:
    """Do `job`, which says whether it succeeded, for each item. A signal stops them all."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    if min(jobs, len(queue)) > 1:
        return _side_by_side(job, queue, min(jobs, len(queue)))
    return [job(item) for item in queue]


def say(name: str, text: str) -> None:
    sys.stderr.write(f"{name}: {text}\n")


def _one(numbered: tuple[int, Prepared], total: int, options: Options) -> bool:
    number, prepared = numbered
    name = prepared.scenario.name
    if total > 1:
        say(name, f"number {number} of {total}")
    try:
        path = capture(prepared, options, partial(say, name))
    except CujbenchError as error:
        say(name, str(error))
        return False
    sys.stdout.write(f"{path}\n")
    sys.stdout.flush()
    return True


def _side_by_side(job: Callable[[T], bool], queue: Sequence[T], jobs: int) -> list[bool]:
    """Each job is a process, or freezing one snapshot would stall the edge of another."""
    context = multiprocessing.get_context("spawn")
    taken, done = context.Value("i", 0), context.RawArray("b", len(queue))
    arguments = (job, queue, taken, done)
    workers = [context.Process(target=_work, args=arguments) for _ in range(jobs)]
    try:
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
    finally:
        living = [worker for worker in workers if worker.is_alive()]
        for worker in living:
            worker.terminate()
        for worker in living:
            worker.join()
    return [bool(ok) for ok in done]


def _work(
    job: Callable[[T], bool],
    queue: Sequence[T],
    taken: "Synchronized[int]",
    done: MutableSequence[int],
) -> None:
    with suppress(KeyboardInterrupt):
        while True:
            with taken.get_lock():
                number, taken.value = taken.value, taken.value + 1
            if number >= len(queue):
                return
            done[number] = job(queue[number])
