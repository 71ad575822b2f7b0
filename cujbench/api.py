"""The functions of `import cujbench` that have no home in one package."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from cujbench.corpus.folders import choose_corpus
from cujbench.episode import DEFAULT_BUDGET
from cujbench.episode.agent import ModelSettings
from cujbench.episode.loading import agent_spec, refuse_while_loading
from cujbench.errors import CujbenchError, explain
from cujbench.extras import require
from cujbench.reports.aggregate import build_report
from cujbench.reports.data import to_json
from cujbench.runs import open_run
from cujbench.runs import run as runs
from cujbench.runs.agents import DEFAULT_TIMEOUT, AgentOptions, AgentSetup, set_up_agents
from cujbench.tools.paging import MAX_RESULT_BYTES

if TYPE_CHECKING:
    from pandas import DataFrame

PathName = str | os.PathLike[str]
AgentName = PathName | Callable[..., object]

# The fields of ModelSettings that a user sets, by the names of their options.
MODEL_LIMITS = {
    name.replace("max_cost_usd", "max_episode_cost"): name
    for name in ModelSettings.model_fields
    if name not in ("name", "max_seconds", "allowance_usd")
}


def run(
    agents: AgentName | Sequence[AgentName] = (),
    out: PathName | None = None,
    *,
    profiles: str | Sequence[str] | None = None,
    suite: str | None = None,
    corpus: PathName | None = None,
    split: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    attempts: int = 1,
    model: str | Sequence[str] = (),
    agent_command: str | None = None,
    agent_name: str = "command",
    sandbox: bool = False,
    sandbox_allow: PathName | Sequence[PathName] = (),
    timeout: float = DEFAULT_TIMEOUT,
    budget: int = DEFAULT_BUDGET,
    page_bytes: int = MAX_RESULT_BYTES,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_cost: float | None = None,
    dry_run: bool = False,
    **limits: Any,
) -> dict[str, Any]:
    """Do what `cujbench run` does, and return the report that its `--json` prints.

    An agent is a short name, `file.py:function`, `module:function` or an importable function. Each
    keyword is the command's option of that name, and `limits` are its options for models, such as
    `max_turns`. The same call resumes. It raises CujbenchError where the command would exit 1.
    """
    refuse_while_loading()
    if unknown := sorted(limits.keys() - MODEL_LIMITS.keys()):
        raise TypeError(f"run() got an unexpected keyword argument {unknown[0]!r}")
    usual_agents, options = run_options(
        choose_corpus(corpus, suite),
        profiles,
        has_agent=bool(model or agent_command),
        split=split,
        sample=sample,
        seed=seed,
        attempts=attempts,
        jobs=jobs,
        scheduler=scheduler,
        max_cost=max_cost,
    )
    try:
        agent_options = AgentOptions(
            agent_command=agent_command,
            agent_name=agent_name,
            sandbox=sandbox,
            sandbox_allow=tuple(map(os.fspath, _several(sandbox_allow))),
            timeout=timeout,
            budget=budget,
            page_bytes=page_bytes,
            limits={MODEL_LIMITS[name]: value for name, value in limits.items()},
        )
    except ValidationError as error:
        raise CujbenchError(explain(error)) from None
    specs = list(map(agent_spec, _several(agents) or usual_agents))
    setups = agent_setups(specs, _several(model), agent_options)
    if dry_run:
        return runs.dry_run(setups, None if out is None else Path(out), options).data()
    if out is None:
        raise CujbenchError("`out` is missing: name the folder to keep the run in")
    progress = runs.Logged()
    runs.run(setups, Path(out), options, progress).announce(progress)
    report: dict[str, Any] = json.loads(to_json(build_report(open_run(Path(out)))))
    return report


def load_run(path: PathName) -> "DataFrame":
    """A run as a pandas frame: a row for each graded episode, with its label and every metric."""
    require("pandas")
    from cujbench.reports.frame import to_frame

    return to_frame(path)


def run_options(
    corpus: Path | None, profiles: str | Sequence[str] | None, *, has_agent: bool, **others: Any
) -> tuple[tuple[str, ...], runs.RunOptions]:
    """For `run` and its command: the agents to use if none is named, and the checked options."""
    agents, usual = runs.defaults(corpus, has_agent)
    chosen = usual if profiles is None else _several(profiles)
    try:
        return agents, runs.RunOptions(corpus=corpus, profiles=chosen, **others)
    except ValidationError as error:
        raise CujbenchError(explain(error)) from None


def agent_setups(
    specs: Sequence[str], models: Sequence[str], options: AgentOptions
) -> list[AgentSetup]:
    """`set_up_agents` with the tool server, which lies above `runs`, for a command's agent."""
    if not options.agent_command:
        return set_up_agents(specs, models, options, None)
    from tool_server import CommandAgent

    return set_up_agents(specs, models, options, CommandAgent)


def _several(value: object) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
