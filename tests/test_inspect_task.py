import math

import pytest

from cujbench.grading.code_scores import LOCALIZATIONS
from cujbench.grading.metrics import METRICS
from cujbench.grading.statistics import Cluster, interval
from cujbench.tools import SUBMIT
from cujbench.tools.claims import REPORT
from tests.incident import cujbench, evidence
from tests.real_bugs import ANSWER, make_bugs
from tests.several_causes import answer, make_incident
from tests.tool_server.served import RIGHT, add_labelled, cells

inspect_ai = pytest.importorskip("inspect_ai")
model = pytest.importorskip("inspect_ai.model")
SolverSpec = pytest.importorskip("inspect_ai.solver").SolverSpec

CALLS = [
    ("get_network_requests", {"status": "failed", "step": None}),
    ("view_screenshot", {}),
    ("get_dom_snapshot", {"step": 9}),
    ("get_network_requests", {"status": 404}),
    ("get_network_requests", {"colour": "red"}),
    ("no_such_tool", {}),
    (SUBMIT, RIGHT | {"evidence": ["har:req_0005", "har:req_0001"]}),
]


@pytest.fixture
def corpus(tmp_path, incident, frozen):
    """The same answer is right on one snapshot, partly right on one, and a false alarm on one."""
    folder = add_labelled(tmp_path / "corpus", incident, RIGHT | {"component": "Ledger Service"})
    add_labelled(folder, frozen(evidence(alert="Two.")), RIGHT | {"layer": "proxy"})
    return add_labelled(folder, frozen(evidence(alert="Three.")), dict.fromkeys(RIGHT, "none"))


@pytest.fixture
def evaluate(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))

    def evaluate(reply, solver=None, **arguments):
        def output(messages, tools, *_):
            turn = sum(message.role == "assistant" for message in messages)
            if call := reply(turn, messages, tools):
                made = model.ModelOutput.for_tool_call("mockllm/model", *call)
            else:
                made = model.ModelOutput.from_content("mockllm/model", "", "model_length")
            made.usage = model.ModelUsage()  # Without it, the mock downloads a tokenizer.
            return made

        (log,) = inspect_ai.eval(
            "cujbench/diagnose",
            model=model.get_model("mockllm/model", custom_outputs=output, memoize=False),
            task_args={"corpus": str(corpus), "profile": "browser", **arguments},
            solver=solver and SolverSpec(solver),
            log_dir=str(tmp_path / "logs"),
            display="none",
        )
        if log.status != "success":
            return log.error.message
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


@pytest.mark.parametrize("solver", [None, "cujbench/react"])
def test_an_incident_is_played_and_scored(evaluate, tmp_path, solver):
    _, label = make_incident(tmp_path / "incidents", ("rate",))
    (cause,) = label.causes
    calls = [
        ("query_sql", cause.proof[0].arguments),
        (REPORT, answer(cause) | {"witnesses": list(cause.witnesses[:2])}),
        (SUBMIT, dict.fromkeys(RIGHT, "none")),
    ]

    def reply(turn, messages, tools):
        assert "over all 60 calls" in messages[0].text
        return calls[turn]

    scores = evaluate(reply, solver, corpus=str(tmp_path / "incidents"), profile="full")
    assert (scores["triage"], scores["exact"]) == (1, 1)


def test_a_solver_that_drops_the_tools_is_stopped_with_the_remedy(evaluate):
    error = evaluate(lambda *_: ("submit", {"answer": "ledger"}), "inspect_ai/react")
    assert "--solver cujbench/react" in error


def test_an_overflowing_context_is_cut_and_never_sent_again(evaluate):
    def reply(turn, messages, tools):
        if turn == 0:
            return "get_dom_snapshot", {}
        return None if "filler" in messages[-1].text else (SUBMIT, RIGHT)

    assert evaluate(reply, max_turns=3, split="GIVEAWAY")["sr"] == 1
    sent = []
    assert (evaluate(lambda *_: sent.append(1))["sr"], len(sent)) == (0, 3)


def test_on_real_bugs_localization_comes_first_with_its_interval(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    block = {"file": "wiki/views/part0.py", "start_line": 13, "end_line": 13}
    file = tmp_path / "agent.py"
    file.write_text(
        "def play(episode):\n assert episode.profile == 'code'\n"
        f" episode.call({SUBMIT!r}, blocks=[{block}], **{ANSWER})\n"
    )
    arguments = {"corpus": str(make_bugs(tmp_path / "bugs", 5)), "agent": f"{file}:play"}
    (log,) = inspect_ai.eval(
        "cujbench/diagnose",
        model="mockllm/model",
        task_args=arguments,
        log_dir=str(tmp_path / "logs"),
        display="none",
    )
    assert [s.name for s in log.results.scores[:3]] == list(LOCALIZATIONS)
    figures = [metric.value for metric in log.results.scores[0].metrics.values()]
    assert figures == pytest.approx([0.2, *interval([Cluster(1, 1), *[Cluster(1, 0)] * 4])])
