"""The agents of a run, each with its model and its limits."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from cujbench.episode import DEFAULT_BUDGET
from cujbench.episode.agent import Agent, ModelSettings, agent_info, takes_model
from cujbench.episode.loading import agent_name, agent_version, load_agent
from cujbench.episode.secrets import scrub, scrub_certain
from cujbench.errors import CujbenchError, explain
from cujbench.model import Model
from cujbench.runs.store import EXACT_DIGEST, Cell, Run, digest, incident_settings
from cujbench.tools import tools_digest
from cujbench.tools.paging import MAX_RESULT_BYTES, MIN_PAGE_BYTES
from cujbench.workers.job import CommandLine, Job
from cujbench.workers.sandbox import Sandbox

DEFAULT_AGENT = "rules"
# The default where the answer is lines of source, which `rules` does not read.
SOURCE_AGENT = "bm25"
DEFAULT_TIMEOUT = 600.0
# An agent that keeps its own time gets this long to end in good order before it is killed.
_GRACE_SECONDS = 10


class AgentOptions(Model):
    """What a user says about the agents. `limits` are fields of ModelSettings."""

    agent_command: str | None = None
    agent_name: str = "command"
    sandbox: bool = False
    sandbox_allow: tuple[str, ...] = ()
    timeout: float = Field(default=DEFAULT_TIMEOUT, gt=0)
    budget: int = Field(default=DEFAULT_BUDGET, ge=0)
    page_bytes: int = Field(default=MAX_RESULT_BYTES, ge=MIN_PAGE_BYTES, le=MAX_RESULT_BYTES)
    limits: dict[str, Any] = Field(default_factory=dict)


@dataclass(frozen=True)
class AgentSetup:
    """An agent with its model and limits. `source` is what a worker is sent to get the agent."""

    name: str
    agent: Agent
    source: str | CommandLine
    version: str | None
    options: AgentOptions
    model: ModelSettings | None = None

    @property
    def waits(self) -> bool:
        """Whether it spends its time waiting for a model, or for a program that may call one."""
        return self.model is not None or isinstance(self.source, CommandLine)

    def job(self, snapshot: Path, profile: str, allowance: float | None = None) -> Job:
        return Job(
            agent=self.source,
            version=self.version,
            imports=agent_info(self.agent).imports,
            model=self.model and self.model.model_copy(update={"allowance_usd": allowance}),
            snapshot=snapshot,
            profile=profile,
            budget=self.options.budget,
            page_bytes=self.options.page_bytes,
            time_limit=self.options.timeout + _GRACE_SECONDS * self.waits,
        )

    def cell(self, profile: str, planned: dict[str, int], incidents: bool = False) -> Cell:
        options = self.options
        settings: dict[str, Any] = {"call_budget": options.budget, "timeout": options.timeout}
        if options.page_bytes != MAX_RESULT_BYTES:  # Or an older run could not be resumed.
            settings["page_bytes"] = options.page_bytes
        if self.model:
            settings |= self.model.model_dump(mode="json", exclude={"name", "max_seconds"})
        if isinstance(self.source, CommandLine):
            settings["command"] = self.source.line
            if options.sandbox:
                settings |= {"sandbox": True, "sandbox_allow": sorted(options.sandbox_allow)}
        for name in ("command", "base_url"):
            if settings.get(name):
                settings |= _digests(name, settings[name])
        limits = self.model.incident_limits(options.budget) if self.model else {}
        return Cell(
            agent=self.name,
            model=self.model.name if self.model else None,
            profile=profile,
            connection="command" if isinstance(self.source, CommandLine) else "python",
            version=self.version,
            settings=settings,
            tools_digest=tools_digest(profile),
            on_incidents=incident_settings() | limits if incidents else {},
            planned=planned,
        )

    def resuming(self, run: Run) -> "AgentSetup":
        """A run of the first release keeps that release's default for a reply's tokens."""
        model, old = self.model, {"max_output_tokens": 4096}
        if model is None or "max_output_tokens" in model.model_fields_set:
            return self
        own = (cell for cell in run.cells if (cell.agent, cell.model) == (self.name, model.name))
        if any(cell.from_first_release and cell.settings.items() >= old.items() for cell in own):
            return replace(self, model=model.model_copy(update=old))
        return self


def set_up_agents(
    specs: Sequence[str],
    models: Sequence[str],
    options: AgentOptions,
    command_agent: Callable[[str, float, Sandbox | None], Agent] | None,
) -> list[AgentSetup]:
    """Each agent that takes a model once for every model, and each other agent once.

    `command_agent` makes the agent of a command line. Workers call it too, so it is importable.
    """
    line = options.agent_command
    if options.sandbox and not line:
        raise CujbenchError("--sandbox holds a program, so it needs --agent-command")
    if options.sandbox_allow and not options.sandbox:
        raise CujbenchError("--sandbox-allow needs --sandbox")
    settings = _model_settings(models, options)
    setups = []
    for name in dict.fromkeys(map(agent_name, specs or ([] if line else [DEFAULT_AGENT]))):
        agent = load_agent(name)
        plain = AgentSetup(name, agent, name, agent_version(name), options)
        parameter = inspect.signature(agent).parameters.get("model")
        if parameter and not models and parameter.default is parameter.empty:
            raise CujbenchError(f"the agent {name} needs a model: add --model provider:name")
        with_models = [replace(plain, model=model) for model in settings if takes_model(agent)]
        setups += with_models or [plain]
    if models and not any(setup.model for setup in setups):
        raise CujbenchError("--model is given, but no agent takes a model: try --agent react")
    if line and command_agent:
        name = options.agent_name or "command"
        if any(setup.name == name for setup in setups):
            raise CujbenchError(f"--agent-name {name} is also the name of an --agent")
        sandbox = Sandbox(options.sandbox_allow) if options.sandbox else None
        program = CommandLine(line, partial(command_agent, line, options.timeout, sandbox))
        setups.append(AgentSetup(name, program.make(), program, program.version(), options))
    return setups


def _model_settings(models: Sequence[str], options: AgentOptions) -> list[ModelSettings]:
    limits = {name: value for name, value in options.limits.items() if value is not None}
    if limits.get("base_url") and not models:
        raise CujbenchError("--base-url needs --model, the name of a model that it serves")
    try:
        return [
            ModelSettings(name=name, max_seconds=options.timeout, **limits)
            for name in dict.fromkeys(models)
        ]
    except ValidationError as error:
        raise CujbenchError(f"a model's limit is not valid: {explain(error)}") from None


def _digests(name: str, text: str) -> dict[str, str]:
    """The stored text hides whatever might be a key, which must not hide a change.

    Only what is certainly a key may change. The rest could still be a password, so it gets a
    digest that is slow to guess.
    """
    digests = {f"{name}_digest": digest(scrub(text))[:12]}
    if (exact := scrub_certain(text)) != scrub(text):
        slow = hashlib.pbkdf2_hmac("sha256", exact.encode(errors="replace"), b"cujbench", 200_000)
        digests[name + EXACT_DIGEST] = slow.hex()[:12]
    return digests
