import json

import pytest

from baselines import prompt
from baselines.ranking import rank, words
from baselines.retrieval import diagnose
from cujbench.snapshot import Evidence, Log
from cujbench.tools import SUBMIT
from tests.baselines.scripted import SUBMITS, Reply, call
from tests.incident import BACKEND_ONLY, at, evidence

SOURCE = {
    "till/refund.py": b"def refund_total(paid):\n    return paid - paid\n",
    "till/greet.py": b"def greet(name):\n    return name\n",
}


def test_it_makes_one_request_with_only_the_submit_tool(provider, incident):
    record = provider.play(diagnose, incident, [SUBMITS])
    assert (record.ending, len(provider.requests)) == ("submitted", 1)
    assert provider.offered(0) == [SUBMIT]
    # A body, which only the item itself has, and the id to cite it by.
    assert "upstream unavailable" in provider.said(0)
    assert "[get_network_requests har:req_0005]" in provider.said(0)
    assert all(made.status == 200 and made.tool != "view_screenshot" for made in record.calls)


def test_it_sees_what_its_profile_sees(chat, incident):
    seen = {}
    for profile in ("alert", "browser", "full"):
        assert chat.play(diagnose, incident, [SUBMITS], profile).ending == "submitted"
        seen[profile] = ("har:req_0005" in chat.said(0), BACKEND_ONLY in chat.said(0))
    assert seen == {"alert": (False, False), "browser": (True, False), "full": (True, True)}


def test_what_matches_the_alert_survives_a_small_context(chat, frozen):
    noise = [Log(ts=at(1), service="a", severity="ERROR", body="x" * n) for n in range(1, 200)]
    needle = Log(ts=at(2), service="a", severity="INFO", body="voucher expired early")
    snapshot = frozen(evidence(alert="The voucher was refused.", logs=[*noise, needle]))
    chat.play(diagnose, snapshot, [SUBMITS], context_tokens=2500, max_output_tokens=500)
    assert "voucher expired early" in chat.said(0)
    assert len(json.dumps(chat.requests[0])) < 7500


@pytest.mark.parametrize("budget", [0, 5, 20])
def test_it_keeps_within_the_call_budget(chat, incident, budget):
    record = chat.play(diagnose, incident, [SUBMITS], "code", budget)
    assert record.ending == "submitted"
    assert len(record.calls) - 1 <= budget


def test_a_malformed_or_runaway_reply_is_corrected_without_new_evidence(provider, incident):
    script = [Reply([(SUBMIT, "{")]), Reply([("search_logs", {"text": "lock"})] * 370), SUBMITS]
    record = provider.play(diagnose, incident, script, "browser")
    assert record.ending == "submitted"
    assert prompt.NOT_JSON in provider.said(1)
    assert provider.said(2).count(prompt.ONLY_SUBMIT) == 8
    assert all(made.tool != "search_logs" for made in record.calls)


def test_it_gives_up_after_two_corrections(chat, incident):
    record = chat.play(diagnose, incident, [Reply(text="The ledger.")], "alert")
    assert (record.ending, len(chat.requests)) == ("budget", 3)


def test_the_code_profile_adds_source_to_the_other_evidence(chat, frozen):
    snapshot = frozen(evidence(alert="The refund total of orders is zero.", source=SOURCE))
    chat.play(diagnose, snapshot, [SUBMITS], "code")
    assert "paid - paid" in chat.said(0)
    assert "har:req_0005" in chat.said(0)


@pytest.mark.parametrize("profile", ["alert", "code"])
def test_source_alone_is_answered_with_blocks(chat, frozen, profile):
    snapshot = frozen(Evidence(alert="The refund total is zero.", source=SOURCE))
    block = {"file": "till/refund.py", "start_line": 2, "end_line": 2}
    record = chat.play(diagnose, snapshot, [call(SUBMIT, blocks=[block])], profile)
    assert record.diagnosis.blocks[0].start_line == 2
    assert ("paid - paid" in chat.said(0)) == (profile == "code")
    assert "def greet" not in chat.said(0)


def test_ranking_finds_words_inside_identifiers_and_keeps_ties_in_order():
    assert words("addToCart HTTPError max_size") == "add to cart http error max size".split()  # noqa: SIM905
    assert [n for n, _ in rank("add to cart", ["", "pay", "addToCart", "cart"])] == [2, 3, 0, 1]
    assert rank("anything", []) == []
