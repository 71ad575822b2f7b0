"""Worker processes that can be replaced, so that a crash or a hang costs only its own episode."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Pipe, wait
from typing import Generic, Protocol, Self, TypeVar

from cujbench.errors import CujbenchError
from cujbench.runs.secrets import Secrets, scrub
from cujbench.runs.worker import Called, Job, Message, Reported, Started, Stopped
from cujbench.tools import Ending, EpisodeRecord

T = TypeVar("T")

_LOADING_SECONDS = 300
_MAIN = "import sys; from cujbench.runs.worker import main; main(*map(int, sys.argv[1:]))"


@dataclass(frozen=True)
class Update(Generic[T]):
    """An episode that is `done`, or one that has reported its usage so far."""

    task: T
    record: EpisodeRecord
    seconds: float
    done: bool = True
    killed: bool = False


class Workers(Protocol[T]):
    """Where episodes run: on this machine, or on a cluster. Its length is the jobs under way."""

    def __len__(self) -> int: ...

    def start(self, task: T, job: Job, time_limit: float) -> None: ...

    def updates(self) -> Iterator[Update[T]]: ...


@dataclass
class _Running(Generic[T]):
    task: T
    limit: float
    record: EpisodeRecord | None = None
    since: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.since

    @property
    def time_left(self) -> float:
        return (self.limit if self.record else _LOADING_SECONDS) - self.seconds


class _Worker:
    def __init__(self) -> None:
        self.channel, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        descriptors = (theirs.fileno(), lifeline)
        # What an agent prints goes to stderr, for stdout holds the report.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-c", _MAIN, *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            stdout=2,
            pass_fds=descriptors,
            start_new_session=True,
        )
        theirs.close()
        os.close(lifeline)
        self.channel.send(sys.path)

    def kill(self) -> int:
        """End it and whatever its agent started. Returns its exit status."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.channel.close()
        os.close(self._lifeline)
        return self.process.wait()


class Pool(Generic[T]):
    """Runs jobs at once, each in a worker. A `task` is the caller's own note of what a job is."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Running[T]] = {}

    def __len__(self) -> int:
        return len(self._busy)

    def start(self, task: T, job: Job, time_limit: float) -> None:
        while self._idle and self._idle[-1].process.poll() is not None:
            self._idle.pop().kill()
        worker = self._idle.pop() if self._idle else _Worker()
        self._busy[worker] = _Running(task, time_limit)
        worker.channel.send(job)

    def updates(self) -> Iterator[Update[T]]:
        """Wait up to a second for news. Raises CujbenchError when no episode can succeed."""
        patience = min([1.0, *(running.time_left for running in self._busy.values())])
        ready = wait([worker.channel for worker in self._busy], max(patience, 0))
        for worker, running in list(self._busy.items()):
            update = None
            if worker.channel in ready:
                update = self._receive(worker)
            elif worker.process.poll() is not None and not worker.channel.poll():
                update = self._lose(worker, "crashed")
            if update:
                yield update
            # Whatever it has already sent is read first: it may have ended in time.
            late = worker in self._busy and running.time_left <= 0
            if late and (running.time_left < -5 or not worker.channel.poll()):
                yield self._lose(worker, "timeout")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in (*self._idle, *self._busy):
            worker.kill()

    def _receive(self, worker: _Worker) -> Update[T] | None:
        running = self._busy[worker]
        try:
            message: Message = worker.channel.recv()
        except (EOFError, OSError):
            with suppress(subprocess.TimeoutExpired):
                worker.process.wait(2)  # For its own exit status, not that of our kill.
            return self._lose(worker, "crashed")
        match message, running.record:
            case Stopped(reason), _:
                raise CujbenchError(scrub(Secrets().remove(reason)))
            case Started(blank), _:
                running.record, running.since = blank, time.monotonic()
            case Called(exchange, diagnosis), EpisodeRecord() as record:
                news = {"calls": (*record.calls, exchange.call()), "diagnosis": diagnosis}
                running.record = record.model_copy(update=news)
            case Reported(usage, version), EpisodeRecord() as record:
                told = {"usage": usage, "agent_version": version}
                running.record = record.model_copy(update={k: v for k, v in told.items() if v})
                if usage:
                    return Update(running.task, running.record, running.seconds, done=False)
            case EpisodeRecord() as record, _:
                del self._busy[worker]
                self._idle.append(worker)
                return Update(running.task, record, running.seconds)
        return None

    def _lose(self, worker: _Worker, ending: Ending) -> Update[T]:
        running = self._busy.pop(worker)
        status = worker.kill()
        if ending == "timeout":
            detail = (
                f"it was stopped after {running.limit if running.record else _LOADING_SECONDS:g} s"
            )
        elif status < 0:
            detail = f"its process was ended by signal {-status} ({signal.strsignal(-status)})"
        else:
            detail = f"its process exited with status {status}"
        if running.record is None:
            raise CujbenchError(f"the agent could not be loaded: {detail}")
        # An answer that was given before the crash or the hang stands.
        outcome = {"ending": "submitted" if running.record.diagnosis else ending, "detail": detail}
        record = running.record.model_copy(update=outcome)
        return Update(running.task, record, running.seconds, killed=True)


def run_one(job: Job, time_limit: float) -> EpisodeRecord:
    with Pool[None]() as pool:
        pool.start(None, job, time_limit)
        while True:
            for update in pool.updates():
                if update.done:
                    return update.record
