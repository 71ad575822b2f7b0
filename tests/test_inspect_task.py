import math

import pytest

from cujbench.grading.metrics import METRICS
from cujbench.tools import SUBMIT
from tests.incident import cujbench, evidence
from tests.tool_server.served import RIGHT, add_labelled, cells

inspect_ai = pytest.importorskip("inspect_ai")
model = pytest.importorskip("inspect_ai.model")

CALLS = [
    ("get_network_requests", {"status": "failed"}),
    ("view_screenshot", {}),
    ("get_dom_snapshot", {"step": 9}),
    (SUBMIT, RIGHT | {"evidence": ["har:req_0005", "har:req_0001"]}),
]


@pytest.fixture
def corpus(tmp_path, incident, frozen):
    """The same answer is right on one snapshot, partly right on one, and a false alarm on one."""
    folder = add_labelled(tmp_path / "corpus", incident)
    add_labelled(folder, frozen(evidence(alert="Two.")), RIGHT | {"layer": "edge"})
    return add_labelled(folder, frozen(evidence(alert="Three.")), dict.fromkeys(RIGHT, "none"))


@pytest.fixture
def evaluate(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))

    def evaluate(reply, **arguments):
        def output(messages, tools, *_):
            turn = sum(message.role == "assistant" for message in messages)
            made = model.ModelOutput.for_tool_call("mockllm/model", *reply(turn, messages, tools))
            made.usage = model.ModelUsage()  # Without it, the mock downloads a tokenizer.
            return made

        (log,) = inspect_ai.eval(
            "cujbench/diagnose",
            model=model.get_model("mockllm/model", custom_outputs=output, memoize=False),
            task_args={"corpus": str(corpus), "profile": "browser", **arguments},
            log_dir=str(tmp_path / "logs"),
            display="none",
        )
        assert log.status == "success", log.error
        means = {s.name: s.metrics["mean"].value for s in log.results.scores if "mean" in s.metrics}
        return {name: value for name, value in means.items() if not math.isnan(value)}

    return evaluate


def test_inspect_gives_the_same_scores_as_run(corpus, evaluate, tmp_path):
    file = tmp_path / "agent.py"
    file.write_text(f"def play(episode):\n for t, a in {CALLS}: episode.call(t, **a)\n")
    arguments = ["--agent", f"{file}:play", "--profile", "browser", "--corpus", corpus]
    assert cujbench("run", *arguments, "--out", tmp_path / "run").returncode == 0
    (cell,) = cells(tmp_path / "run")
    expected = {name: cell[name] for name in METRICS if cell[name] is not None}
    assert (expected["exact"], expected["a1"]) == pytest.approx((1 / 3, 2 / 3))

    def reply(turn, messages, tools):
        if turn == 2:
            assert "image" in [content.type for content in messages[-1].content]
        return CALLS[turn]

    assert evaluate(reply) == pytest.approx(expected)
    assert evaluate(None, agent=f"{file}:play") == pytest.approx(expected)


def test_a_model_that_never_submits_is_wrong(evaluate):
    offered = {}

    def reply(turn, messages, tools):
        offered[turn] = [tool.name for tool in tools]
        return "get_cuj_report", {}

    scores = evaluate(reply, max_turns=2, profile="code")
    assert (scores["exact"], scores["sr"], scores["calls"]) == (0, 0, 1)
    assert "read_source" in offered[0]
    assert offered[1] == [SUBMIT]
