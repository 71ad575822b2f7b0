"""Capturing many scenarios, one after another or side by side."""

import multiprocessing
import signal
import sys
from collections.abc import MutableSequence, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.sharedctypes import Synchronized

from cujbench.capture.pipeline import Options, Prepared, capture
from cujbench.errors import CujbenchError


def capture_all(queue: Sequence[Prepared], options: Options, jobs: int = 1) -> list[str]:
    """Print each archive's path, and progress to stderr. Returns the names of those refused."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    if min(jobs, len(queue)) > 1:
        done = _side_by_side(queue, options, min(jobs, len(queue)))
    else:
        done = [_one(prepared, options) for prepared in queue]
    return [prepared.scenario.name for prepared, ok in zip(queue, done, strict=True) if not ok]


def say(name: str, text: str) -> None:
    sys.stderr.write(f"{name}: {text}\n")


def _one(prepared: Prepared, options: Options) -> bool:
    name = prepared.scenario.name
    try:
        path = capture(prepared, options, partial(say, name))
    except CujbenchError as error:
        say(name, str(error))
        return False
    sys.stdout.write(f"{path}\n")
    sys.stdout.flush()
    return True


def _side_by_side(queue: Sequence[Prepared], options: Options, jobs: int) -> list[bool]:
    """Each job is a process, or freezing one snapshot would stall the edge of another."""
    context = multiprocessing.get_context("spawn")
    taken, done = context.Value("i", 0), context.RawArray("b", len(queue))
    arguments = (queue, options, taken, done)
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
    queue: Sequence[Prepared],
    options: Options,
    taken: "Synchronized[int]",
    done: MutableSequence[int],
) -> None:
    with suppress(KeyboardInterrupt):
        while True:
            with taken.get_lock():
                number, taken.value = taken.value, taken.value + 1
            if number >= len(queue):
                return
            done[number] = _one(queue[number], options)
