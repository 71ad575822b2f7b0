"""Running a plan's episodes at once, and saving each one as it ends."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass

from cujbench.runs.budget import Cap
from cujbench.runs.plan import Task
from cujbench.runs.pool import Pool, Update, Workers
from cujbench.runs.worker import CAP_REACHED
from cujbench.runs.writer import RunWriter
from cujbench.tools import EpisodeRecord

_OUTAGES_IN_A_ROW = 5


@dataclass(frozen=True)
class Outcome:
    """`capped` is why the cost cap stopped the run. `outages` counts what a provider failed."""

    capped: str | None
    outages: int


def execute(
    tasks: Iterable[Task],
    writer: RunWriter,
    jobs: int,
    cap: Cap | None = None,
    on_episode: Callable[[EpisodeRecord], None] = lambda _: None,
    workers: Workers[Task] | None = None,
) -> Outcome:
    """Run the tasks in order, until they are done, the cap is reached or a provider stays down."""
    queue, outages, in_a_row = deque(tasks), 0, Counter[str]()
    with Pool[Task]() if workers is None else nullcontext(workers) as pool:
        while queue or pool:
            while queue and len(pool) < jobs and _start(queue[0], pool, cap):
                queue.popleft()
            for update in pool.updates() if pool else ():
                _save(update, writer)
                if not update.done:
                    continue
                if cap:
                    cap.settle(update.task, update.record, update.killed)
                failed = update.record.ending == "not_run" and update.record.detail != CAP_REACHED
                outages += failed
                in_a_row[update.task.cell.id] = in_a_row[update.task.cell.id] + 1 if failed else 0
                on_episode(update.record)
            if (cap and cap.stop) or max(in_a_row.values(), default=0) >= _OUTAGES_IN_A_ROW:
                queue.clear()
    return Outcome(cap.stop if cap else None, outages)


def _start(task: Task, pool: Workers[Task], cap: Cap | None) -> bool:
    allowance = cap.reserve(task) if cap else None
    if cap and allowance is None:
        return False
    job = task.contestant.job(task.scenario.path, task.cell.profile, allowance)
    pool.start(task, job, task.contestant.time_limit)
    return True


def _save(update: Update[Task], writer: RunWriter) -> None:
    """An episode under way is noted as not run, so that what it spent survives a kill."""
    task, record = update.task, update.record
    if not update.done:
        if not record.usage.cost_usd:
            return
        note = {"calls": (), "diagnosis": None, "ending": "not_run", "detail": "interrupted"}
        record = record.model_copy(update=note)
    seconds = round(update.seconds, 3)
    writer.save(
        task.cell, task.attempt, record, seconds=seconds, earlier_cost_usd=task.earlier_cost
    )
