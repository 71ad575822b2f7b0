"""A model that answers at once: six tool calls, a turn each, and then a submission.

It measures the harness. Its diagnosis is always the same, and its score means nothing.
"""

from pydantic_ai.messages import ModelMessage, ModelResponse, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai.usage import RequestUsage

from benchmarks.workload import SIX_TOOLS

_SCRIPT = [
    *((tool, {}) for tool in SIX_TOOLS),
    ("submit_root_cause", {"component": "none", "layer": "none", "type": "none"}),
]


async def _reply(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    tool, arguments = _SCRIPT[len(messages) // 2]
    usage = RequestUsage(input_tokens=1000, output_tokens=20)
    return ModelResponse([ToolCallPart(tool, arguments)], usage=usage)


model = FunctionModel(_reply)
