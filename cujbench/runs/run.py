"""A run from start to end: choose the episodes, and run those that its folder does not have."""

import logging
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from pydantic import Field

from cujbench.corpus.entries import is_real_bugs, is_source_alone, labelled, read_corpus
from cujbench.episode.agent import agent_info
from cujbench.extras import require
from cujbench.model import Model
from cujbench.runs.agents import SOURCE_AGENT, AgentSetup
from cujbench.runs.budget import Cap, DryRun, forecast
from cujbench.runs.execute import Progress, Shortfall, execute
from cujbench.runs.plan import Plan, Task, make_plan, remaining
from cujbench.runs.store import Run, is_run, open_run
from cujbench.runs.writer import RunWriter
from cujbench.tools.profiles import profile_name
from cujbench.workers.job import Workers
from cujbench.workers.pool import Pool

DEFAULT_PROFILES = ("browser", "full")
# Agents that wait for a model are bound by its rate limits, not by our cores.
_JOBS_WITH_A_MODEL = 4


class RunOptions(Model):
    """Which episodes to run, and where. Each field is the option of `cujbench run` so named."""

    profiles: tuple[str, ...] = Field(default=DEFAULT_PROFILES, min_length=1)
    corpus: Path | None = None
    split: str | None = None
    sample: int | None = Field(default=None, ge=1)
    seed: int = 0
    attempts: int = Field(default=1, ge=1)
    jobs: int | None = Field(default=None, ge=1)
    scheduler: str | None = None
    max_cost: float | None = Field(default=None, ge=0)


def defaults(corpus: Path | None, has_agent: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The agents to use if none is given, and the profiles. No agent stands for the usual one.

    `has_agent` says that a model or a program was given, which rules out the keyless baseline.
    """
    if is_source_alone(corpus) or is_real_bugs(corpus):
        return () if has_agent else (SOURCE_AGENT,), ("code",)
    return (), DEFAULT_PROFILES


class Logged:
    """The progress of a run that nobody watches."""

    def say(self, note: str) -> None:
        logging.getLogger("cujbench").warning(note)

    def begin(self, done: int, planned: int) -> None:
        pass

    def advance(self) -> None:
        pass


def run(
    agents: Sequence[AgentSetup], out: Path, options: RunOptions, progress: Progress
) -> Shortfall:
    """Start, resume or extend the run in `out`."""
    with ExitStack() as stack:
        # First, so that the fork server does its imports while the corpus is read.
        place = _workers(agents, options, progress)
        plan = _plan(agents, options, _stored(out))
        typed = ((a.options.agent_command, a.model and a.model.base_url) for a in agents)
        secrets = [text for texts in typed for text in texts if text]
        writer = stack.enter_context(RunWriter(out, options.corpus, secrets))
        writer.add_cells(plan.cells)
        writer.note_corpus(options.corpus, plan.unlabelled)
        if note := writer.add_labels([*(s.label for s in plan.scenarios), *plan.rejected]):
            progress.say(note)
        tasks, spent = remaining(plan, open_run(out))
        if not tasks:
            progress.begin(len(plan.tasks), len(plan.tasks))
            return Shortfall()
        writer.live.note("waiting", (task.key for task in tasks))
        workers = stack.enter_context(place)
        progress.begin(len(plan.tasks) - len(tasks), len(plan.tasks))
        cap = None if options.max_cost is None else Cap(options.max_cost, spent)
        return execute(tasks, writer, workers, cap, progress)


def dry_run(agents: Sequence[AgentSetup], out: Path | None, options: RunOptions) -> DryRun:
    """What `run` would cost. It makes no request and writes nothing."""
    stored = _stored(out)
    plan = _plan(agents, options, stored)
    tasks, spent = remaining(plan, stored)
    return DryRun(tuple(forecast(plan.cells, tasks, stored)), spent)


def _stored(out: Path | None) -> Run | None:
    return open_run(out) if out and is_run(out) else None


def _plan(agents: Sequence[AgentSetup], options: RunOptions, stored: Run | None) -> Plan:
    agents = [setup.resuming(stored) for setup in agents] if stored else agents
    profiles = [profile_name(name) for name in options.profiles]
    entries = read_corpus(options.corpus).values()
    unlabelled = [entry.id for entry in entries if not entry.label]
    chosen = labelled(entries, options.split)
    return make_plan(
        agents, profiles, chosen, unlabelled, options.attempts, options.sample, options.seed
    )


def _workers(
    agents: Sequence[AgentSetup], options: RunOptions, progress: Progress
) -> AbstractContextManager[Workers[Task]]:
    jobs = options.jobs or (_JOBS_WITH_A_MODEL if any(a.waits for a in agents) else None)
    if options.scheduler is not None:
        require("cluster")
        from cujbench.workers.cluster import DaskWorkers

        return DaskWorkers[Task](options.scheduler, jobs, progress.say)
    imports = [name for setup in agents for name in agent_info(setup.agent).imports]
    return Pool[Task](jobs or _cores(), imports)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
