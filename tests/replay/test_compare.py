from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cujbench.replay import Note, Result, Verdict
from cujbench.replay.compare import Comparison, judge
from cujbench.replay.report import summary
from cujbench.snapshot import ConsoleMessage, Step

PAGE = Step(step=1, name="Pay", status="passed", url="https://app.example/", text="")
SERVERS_ID = "ord9f31c2ab"


def kinds(old, new):
    comparison = Comparison({SERVERS_ID}, {})
    return [d.kind for d in comparison.steps([replace(PAGE, **old)], [replace(PAGE, **new)])]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Reference 4f9a01bc77", "Reference 90be12aa31", True),
        ("Saved at 13:59:58", "Saved at 14:00:01", True),
        ("Saved at 13:00", "Saved at 14:00", False),
        (f"Order {SERVERS_ID}", "Order ord00aa11bb", False),
        ("Total €70.90", "Total €70.09", False),
        ("Due 2020-03-01", "Due 2020-03-02", False),
        ("Cart 1", "Cart 2", False),
        ("a\nb", "b\na", False),
        ("", None, False),
    ],
)
def test_only_made_up_values_may_differ(old, new, same):
    assert kinds({"text": old}, {"text": new}) == ([] if same else ["text"])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(*[st.lists(st.text("ab 1€", min_size=1, max_size=4), max_size=6)] * 2)
def test_ordinary_texts_differ_exactly_when_they_are_unequal(old, new):
    assert bool(kinds({"text": "\n".join(old)}, {"text": "\n".join(new)})) == (old != new)


def test_fields_addresses_and_the_way_of_failing_count():
    assert kinds({"form": {"#gift": True}}, {"form": {"#gift": False}}) == ["form"]
    assert kinds({}, {"url": "https://app.example/login"}) == ["address"]
    click = {"status": "failed", "error": "could not click #pay within 5 ms: it is disabled"}
    total = {"status": "failed", "error": 'expected "1" in #n within 5 ms, but it is empty'}
    assert kinds(click, total) == ["outcome"]


def test_console_errors_are_compared_without_their_stacks_or_counts():
    def said(text, level="error"):
        return ConsoleMessage(ts=datetime.now(UTC), step=1, level=level, text=text)

    old = [said("Boom\n    at a.js:1"), said("Boom"), said("Gone")]
    new = [said("Boom\n    at a.js:9"), said("New"), said("Slow", "warning")]
    [difference] = Comparison((), {}).console(old, new)
    assert (difference.recorded, difference.replayed) == (("Gone",), ("New",))


def test_only_a_refusal_from_the_failure_on_leaves_the_recording():
    recorded = [PAGE, replace(PAGE, step=2, status="failed")]
    replayed = [PAGE, replace(PAGE, step=2)]
    for step, verdict in ((1, Verdict.PASSED), (2, Verdict.LEFT)):
        refusal = Note(kind="refused", step=step, method="GET", url="https://app.example/x")
        assert judge(recorded, replayed, [], [refusal]) is verdict


def test_a_fix_that_got_an_answer_to_another_request_is_not_simply_said_to_fail():
    def said(*kinds):
        notes = [Note(kind=kind, step=1, method="GET", url="/") for kind in kinds]
        return summary(Result(snapshot="s", verdict=Verdict.REPRODUCED, steps=(), notes=notes))

    assert "never recorded" in said("overridden", "approximate")
    assert "never recorded" not in said("overridden")
