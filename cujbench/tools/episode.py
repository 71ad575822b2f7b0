"""An episode: one agent's calls on one snapshot, under a profile and a budget."""

import copy
import json
import threading
from typing import Any

from pydantic_core import to_jsonable_python

from cujbench.snapshot import Snapshot
from cujbench.tools.diagnosis import Diagnosis
from cujbench.tools.paging import clip, encode
from cujbench.tools.profiles import profile_name, profile_tools, tools_digest
from cujbench.tools.record import Call, Ending, EpisodeRecord, Usage
from cujbench.tools.registry import Result, ToolError
from cujbench.tools.submit import SUBMIT

DEFAULT_BUDGET = 60


class Episode:
    """What an agent is given: `alert`, `taxonomy`, `tools` and `call`. Safe across threads.

    Every call but a submission counts against `budget`, wrong ones too. The agent can still
    submit once it is spent. An agent that goes on calling past twice the budget is stopped.
    """

    def __init__(self, snapshot: Snapshot, profile: str, budget: int = DEFAULT_BUDGET) -> None:
        self.profile = profile_name(profile)
        self.budget = budget
        self.alert = snapshot.manifest.alert
        self.taxonomy: dict[str, Any] = snapshot.manifest.taxonomy.model_dump(mode="json")
        self.diagnosis: Diagnosis | None = None
        self._snapshot = snapshot
        self._tools = profile_tools(profile, snapshot)
        self._calls: list[Call] = []
        self._ended: tuple[Ending, str] | None = None
        self._usage = Usage()
        self._version: str | None = None
        self._lock = threading.RLock()

    @property
    def tools(self) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and `input_schema`."""
        return copy.deepcopy([tool.declaration for tool in self._tools.values()])

    @property
    def ended(self) -> bool:
        return self._ended is not None

    def call(self, tool: str, /, **arguments: Any) -> Result:
        """What HTTP would return: the tool's result, or `{"error": message}` for a wrong call."""
        return copy.deepcopy(self.invoke(tool, arguments).result)

    def invoke(self, tool: str, arguments: dict[str, Any]) -> Call:
        """Make a call and record it, with its HTTP status. After the end, nothing is recorded."""
        with self._lock:
            if self.ended:
                refusal = {"error": "This episode has ended."}
                return Call(tool=tool, arguments=arguments, status=409, result=refusal)
            try:
                status, result = 200, self._run(tool, arguments)
            except ToolError as error:
                status, result = error.status, {"error": clip(str(error), 3000)}
            call = Call(tool=tool, arguments=_as_json(arguments), status=status, result=result)
            self._calls.append(call)
            if len(self._calls) > 2 * self.budget + 10:
                self.end("budget", "went on calling after its budget was spent")
            return call

    def report(self, usage: Usage | None = None, version: str | None = None) -> None:
        """Let the agent state its total usage so far, or its version."""
        self._usage = usage or self._usage
        self._version = version or self._version

    def end(self, ending: Ending = "no_submission", detail: str = "") -> EpisodeRecord:
        """End the episode and return its record. Only the first ending counts."""
        with self._lock:
            if ending == "no_submission" and self._spent() >= self.budget > 0:
                ending = "budget"
            self._ended = self._ended or (ending, detail)
            return EpisodeRecord(
                snapshot=self._snapshot.id,
                snapshot_digest=self._snapshot.digest,
                profile=self.profile,
                tools_digest=tools_digest(self.profile),
                calls=tuple(self._calls),
                diagnosis=self.diagnosis,
                ending=self._ended[0],
                detail=self._ended[1],
                usage=self._usage,
                agent_version=self._version,
            )

    def _spent(self) -> int:
        return sum(call.tool != SUBMIT for call in self._calls)

    def _run(self, name: str, arguments: dict[str, Any]) -> Result:
        if name != SUBMIT and self._spent() >= self.budget:
            raise ToolError(f"The budget of {self.budget} calls is spent. Call {SUBMIT} now.", 429)
        if name not in self._tools:
            raise ToolError(f"There is no tool {name!r} here. Use: {', '.join(self._tools)}", 404)
        tool = self._tools[name]
        checked = tool.parse(_as_json(arguments))
        result = tool.function(self._snapshot, **checked)
        if name == SUBMIT:
            resolved = {field: result[field] for field in checked if field in result}
            self.diagnosis = Diagnosis(**checked | resolved)
            self._ended = ("submitted", "")
        return result


def _as_json(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments as they would be after a trip over HTTP."""
    travelled: dict[str, Any] = json.loads(encode(to_jsonable_python(arguments, fallback=repr)))
    return travelled
