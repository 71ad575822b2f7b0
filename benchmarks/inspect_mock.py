"""The baseline for episodes: Inspect AI's mock model makes six trivial calls a sample.

python -m benchmarks.inspect_mock SAMPLES EPOCHS LOG_DIR
"""

import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import Tool, tool

MODEL = "mockllm/model"
CALLS = 6


@tool
def ping() -> Tool:
    async def execute() -> str:
        """Answer at once."""
        return "pong"

    return execute


def reply(messages: list[ChatMessage], *_: object) -> ModelOutput:
    if sum(message.role == "tool" for message in messages) < CALLS:
        output = ModelOutput.for_tool_call(MODEL, "ping", {})
    else:
        output = ModelOutput.from_content(MODEL, "done")
    # Without usage, the mock model downloads a tokenizer to count with.
    output.usage = ModelUsage(input_tokens=1000, output_tokens=20, total_tokens=1020)
    return output


def main(samples: int, epochs: int, folder: str) -> None:
    dataset = [Sample(input=f"Incident {n}", target="done") for n in range(samples)]
    task = Task(dataset, solver=[use_tools(ping()), generate()], scorer=includes(), epochs=epochs)
    [log] = eval(task, get_model(MODEL, custom_outputs=reply), log_dir=folder, display="none")
    assert log.status == "success" and log.results.completed_samples == samples * epochs
    assert log.stats.model_usage[MODEL].output_tokens == 20 * (CALLS + 1) * samples * epochs


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
