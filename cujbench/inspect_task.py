"""The benchmark as an Inspect AI task: `inspect eval cujbench/diagnose --model MODEL`."""

import math
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync
from inspect_ai import Task, task
from inspect_ai.agent import Agent, AgentState
from inspect_ai.agent import agent as inspect_agent
from inspect_ai.agent import react as inspect_react
from inspect_ai.dataset import Sample
from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ContentImage,
    ContentText,
    execute_tools,
    get_model,
)
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, mean, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolResult, ToolSource
from inspect_ai.util import store

from baselines import prompt
from cujbench.corpus.entries import check_label, labelled, read_corpus, scored
from cujbench.corpus.folders import choose_corpus, default_corpus
from cujbench.episode import DEFAULT_BUDGET, Episode, EpisodeRecord
from cujbench.episode.agent import ModelSettings, NotRun, run_agent, takes_model
from cujbench.episode.content import split_image
from cujbench.episode.loading import load_agent
from cujbench.errors import CujbenchError
from cujbench.grading.code_scores import LOCALIZATIONS
from cujbench.grading.labels import all_real
from cujbench.grading.scores import score
from cujbench.grading.statistics import by_template, interval
from cujbench.snapshot import Snapshot, open_snapshot
from cujbench.tools import SUBMIT
from cujbench.tools.claims import MAX_CLAIMS
from cujbench.tools.profiles import profile_name

_RECORD, _SAMPLE = "cujbench:record", "cujbench:sample"
# By sample. An episode is live, so it cannot travel in the sample's store, which is JSON.
_PLAYING: dict[str, tuple[Snapshot, Episode]] = {}


@task
def diagnose(
    profile: str | None = None,
    split: str | None = None,
    corpus: str | None = None,
    agent: str | None = None,
    budget: int = DEFAULT_BUDGET,
    max_turns: int | None = None,
    suite: str | None = None,
) -> Task:
    """A sample for each labelled snapshot. Inspect's model plays it, or else `agent` does.

    The profile is `full` by default. On real bugs it is `code`, and `localization` comes first.
    """
    folder = (choose_corpus(corpus or None, suite) or default_corpus()).expanduser().absolute()
    entries = scored(labelled(read_corpus(folder).values(), split))
    real = all_real(entry.label for entry in entries if entry.label)
    leading = {name: [mean(), bounds()] for name in LOCALIZATIONS}
    return Task(
        dataset=[Sample(id=e.id, input=e.id, metadata={"path": str(e.path)}) for e in entries],
        setup=open_episode(profile_name(profile or ("code" if real else "full")), budget),
        solver=play(agent) if agent else investigate(max_turns),
        cleanup=_close_episode,
        scorer=graded(str(folder)),
        metrics=leading | {"*": [mean()]} if real else None,
    )


@solver
def open_episode(profile: str, budget: int) -> Solver:
    """Give the sample its prompt and tools, for whichever solver follows."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        snapshot = open_snapshot(state.metadata["path"])
        episode = Episode(snapshot, profile, budget)
        _PLAYING[state.uuid] = snapshot, episode
        state.store.set(_SAMPLE, state.uuid)
        state.messages = [
            ChatMessageSystem(content=prompt.instructions(episode)),
            ChatMessageUser(content=prompt.task(episode, ModelSettings(name=str(state.model)))),
        ]
        state.tools = _tools(episode)
        return state

    return solve


@solver
def investigate(max_turns: int | None = None) -> Solver:
    """A tool loop on Inspect's model. The last turn offers only the tools that give answers."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _, episode = _PLAYING[state.uuid]
        turns = max_turns or _default_turns(episode)
        for turn in range(1, turns + 1):
            if turn == turns:
                state.tools = [t for t in state.tools if ToolDef(t).name in episode.free_tools]
                last = prompt.LAST_CLAIMS if episode.incident else prompt.LAST_TURN
                state.messages.append(ChatMessageUser(content=last))
            state.output = await get_model().generate(state.messages, state.tools)
            while state.output.stop_reason == "model_length":
                if not _cut_oldest_results(state.messages):
                    episode.end("budget", "the task alone does not fit the model's context")
                    return state
                episode.note_loss("context")
                state.output = await get_model().generate(state.messages, state.tools)
            state.messages.append(state.output.message)
            if calls := state.output.message.tool_calls:
                # The episode checks names and arguments itself, and so counts wrong calls too.
                names = episode.free_tools if turn == turns else {call.function for call in calls}
                anything = ToolParams(additionalProperties=True)
                unchecked = [_tool(episode, name, name, anything) for name in names]
                state.messages += (await execute_tools(state.messages, unchecked)).messages
            else:
                state.messages.append(ChatMessageUser(content=prompt.NO_CALL))
            if episode.ended:
                break
        return state

    return solve


class EpisodeTools(ToolSource):
    """The current sample's tools, for an Inspect agent: `react(tools=[EpisodeTools()])`."""

    async def tools(self) -> list[Tool]:
        return _tools(_current_episode())


@inspect_agent
def react(max_turns: int | None = None) -> Agent:
    """Inspect's own ReAct agent, with the episode's tools: `--solver cujbench/react`."""

    async def execute(state: AgentState) -> AgentState:
        episode = _current_episode()
        turns_left = iter(range(1, max_turns or _default_turns(episode)))

        async def goes_on(_: AgentState) -> bool:
            return not episode.ended and next(turns_left, None) is not None

        loop = inspect_react(
            prompt=None,
            tools=[EpisodeTools()],
            submit=False,
            on_continue=goes_on,
            truncation="auto",
        )
        return await loop(state)

    return execute


@solver
def play(agent: str) -> Solver:
    """Run an agent that `cujbench run` would take, if it needs no model settings."""
    function = load_agent(agent)
    if takes_model(function):
        raise CujbenchError(
            f"{agent} takes a model: leave out the agent, and use Inspect's --model"
        )

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await run_sync(run_agent, function, _PLAYING[state.uuid][1])
        return state

    return solve


@scorer(metrics={"*": [mean()]})
def graded(corpus: str) -> Scorer:
    """Every metric of `cujbench report`. One that is undefined for a sample is NaN, and skipped."""
    labels = {name: e.label for name, e in read_corpus(Path(corpus)).items() if e.label}

    async def grade(state: TaskState, target: Target) -> Score:
        await _close_episode(state)
        record = EpisodeRecord.model_validate(state.store.get(_RECORD))
        if record.ending == "not_run":
            raise NotRun(record.detail)
        if not record.calls and _model_had_no_tools():
            raise CujbenchError(
                "the solver gave its model none of the episode's tools: use --solver "
                "cujbench/react, or pass cujbench.inspect_task.EpisodeTools() to your agent"
            )
        label = labels[record.snapshot]
        check_label(label, record.snapshot_digest)
        result = score(record, label)
        values = {name: result.values[name] for name in LOCALIZATIONS if label.release}
        return Score(
            value={
                name: math.nan if v is None else v for name, v in (values | result.values).items()
            },
            answer=record.diagnosis.model_dump_json() if record.diagnosis else None,
            explanation=None if label.release else result.miss,
            metadata={"template": label.template},
        )

    return grade


@metric
def bounds() -> Metric:
    """The 95% interval of `cujbench report`. It is NaN with too few templates."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        marks = (((s.score.metadata or {})["template"], s.score.as_float()) for s in scores)
        low, high = interval(by_template(marks)) or (math.nan, math.nan)
        return {"low": low, "high": high}

    return compute


async def _close_episode(state: TaskState) -> None:
    if state.uuid in _PLAYING:
        snapshot, episode = _PLAYING.pop(state.uuid)
        state.store.set(_RECORD, episode.end().model_dump(mode="json"))
        snapshot.close()


def _current_episode() -> Episode:
    return _PLAYING[store().get(_SAMPLE)][1]


def _default_turns(episode: Episode) -> int:
    """On an incident, enough to make every call and every claim in a turn of its own."""
    return episode.budget + MAX_CLAIMS + 1 if episode.incident else 15


def _model_had_no_tools() -> bool:
    """Inspect gives an agent the sample's messages alone, and says nothing of the tools."""
    requests = [event for event in transcript().events if isinstance(event, ModelEvent)]
    return bool(requests) and not any(t.name == SUBMIT for r in requests for t in r.tools)


def _cut_oldest_results(messages: list[ChatMessage]) -> bool:
    """Cut the older half of the results that are still whole. False if none is left."""
    whole = [
        index
        for index, message in enumerate(messages)
        if isinstance(message, ChatMessageTool) and message.content != prompt.CUT
    ]
    for index in whole[: (len(whole) + 1) // 2]:
        messages[index] = messages[index].model_copy(update={"content": prompt.CUT})
    return bool(whole)


def _tools(episode: Episode) -> list[Tool]:
    return [
        _tool(episode, tool["name"], tool["description"], _parameters(tool["input_schema"]))
        for tool in episode.tools
    ]


def _tool(episode: Episode, name: str, description: str, parameters: ToolParams) -> Tool:
    async def execute(**kwargs: Any) -> ToolResult:  # Inspect passes arguments on by this name.
        call = await run_sync(episode.invoke, name, kwargs)
        text, image = split_image(call.result)
        if call.status != 200:
            raise ToolError(text)
        if not image:
            return text
        url = f"data:{image.mime_type};base64,{image.base64}"
        return [ContentText(text=text), ContentImage(image=url)]

    return ToolDef(execute, name, description, parameters, parallel=False).as_tool()


def _parameters(schema: dict[str, Any]) -> ToolParams:
    """Inspect has no $ref, and wants every parameter described."""
    properties = {
        key: {"description": key.replace("_", " ")} | _inline(value, schema.get("$defs", {}))
        for key, value in schema["properties"].items()
    }
    return ToolParams(properties=properties, required=schema.get("required", []))


def _inline(schema: Any, definitions: dict[str, Any]) -> Any:
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inline(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inline(value, definitions) for key, value in schema.items()}
