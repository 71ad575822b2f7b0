"""Which answer a request gets, asked of the handler without a browser."""

import asyncio
import json
import uuid
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cujbench.browser.messages import RESET, Incoming, header
from cujbench.errors import CujbenchError
from cujbench.replay import Override, volatile
from cujbench.replay.answers import answers_from
from cujbench.replay.recording import Original
from cujbench.replay.responder import Responder
from cujbench.snapshot import Journey, Step

SITE = "https://app.example"
THEN = datetime(2020, 3, 1, 12, tzinfo=UTC)
ONE, TWO = (str(uuid.UUID(int=n * 7**40)) for n in (1, 2))


def entry(path, text="", *, step=1, sent=None, status=200, headers=(), kind="fetch", **more):
    request = {"method": "GET" if sent is None else "POST", "url": SITE + path, "headers": []}
    content = {"size": 10} if text is None else {"text": text}
    listed = [{"name": name, "value": value} for name, value in dict(headers).items()]
    return {
        "startedDateTime": (THEN + timedelta(milliseconds=more.pop("at", 0))).isoformat(),
        "time": more.pop("ms", 0),
        "request": request | {"postData": {"text": sent or ""}},
        "response": {"status": status, "headers": listed, "content": content, **more},
        "_step": step,
        "_resourceType": kind,
    }


def original(*entries, statuses=("passed", "failed", "skipped")):
    steps = [Step(step=n, name=f"s{n}", status=s) for n, s in enumerate(statuses, start=1)]
    journey = Journey(name="j", url=SITE, steps=[{"name": step.name} for step in steps])
    return Original(journey, answers_from({"log": {"entries": entries}}), steps, [])


def ask(responder, path, *, step=1, sent=None, headers=()):
    responder.step = step
    method = "GET" if sent is None else "POST"
    request = Incoming(method, SITE + path, tuple(dict(headers).items()), (sent or "").encode())
    return asyncio.run(responder(request))


def noted(responder):
    return [note.kind for note, _ in responder.notes]


@pytest.fixture
def fix(tmp_path):
    (tmp_path / "fix.js").write_text("fixed()")
    return Override("/app.js", tmp_path / "fix.js")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.data(), st.lists(st.sampled_from(["/a", "/b", "/a?x=1"]), max_size=8))
def test_repeated_requests_get_their_answers_in_order_however_they_interleave(data, paths):
    responder = Responder(original(*(entry(path, str(n)) for n, path in enumerate(paths))))
    got = [(path, int(ask(responder, path).body)) for path in data.draw(st.permutations(paths))]
    assert sorted(got, key=lambda pair: pair[0]) == sorted((p, n) for n, p in enumerate(paths))


def test_a_page_that_polls_less_often_is_not_given_stale_answers():
    polls = [entry("/p", "a"), entry("/p", "b"), entry("/p", "c", step=2)]
    responder = Responder(original(*polls))
    assert [ask(responder, "/p", step=step).body for step in (1, 2, 2)] == [b"a", b"c", b"c"]


def test_one_more_request_for_a_file_leaves_a_later_step_its_answer():
    loads = [entry("/a.css", text, step=n, kind="stylesheet") for n, text in enumerate("abc", 1)]
    responder = Responder(original(*loads))
    got = [ask(responder, "/a.css", step=step).body for step in (1, 1, 2, 3)]
    assert got == [b"a", b"a", b"b", b"c"]


def test_made_up_ids_match_and_are_echoed():
    sent = json.dumps({"id": ONE, "at": 1583064000000})
    responder = Responder(original(entry("/rpc?_=1583064000001&b=2", f"ok {ONE}", sent=sent)))
    live = json.dumps({"at": 1583064000950, "id": TWO}, indent=2)
    assert ask(responder, "/rpc?b=2&_=1583064000951", sent=live).body == f"ok {TWO}".encode()
    assert noted(responder) == []


def test_an_id_that_the_server_gave_matches_no_other():
    responder = Responder(original(entry("/orders", ONE), entry(f"/orders/{ONE}", "mine")))
    assert ask(responder, f"/orders/{TWO}") == RESET
    assert ask(responder, f"/orders/{ONE}").body == b"mine"


def test_other_values_are_tolerated_and_listed_only_while_the_code_is_unchanged(fix):
    recorded = original(entry("/pay", "no", sent='{"amount": 0}', status=400))
    same, changed = Responder(recorded), Responder(recorded, [fix])
    assert ask(same, "/pay", sent='{"amount": 12}').status == 400
    assert ask(changed, "/pay", sent='{"amount": 12}') == RESET
    assert (noted(same), noted(changed)) == (["approximate"], ["refused"])


@pytest.mark.parametrize(("name", "value"), [("Authorization", "Bearer x"), ("Cookie", "user=1")])
def test_a_fix_that_sends_a_credential_gets_the_answer_that_was_given_to_one(fix, name, value):
    rejected, anonymous, known = entry("/me", "no", status=401), entry("/me"), entry("/me", "you")
    known["request"]["headers"] = [{"name": name, "value": value}]
    for spare, body, note in ((known, b"you", "fallback"), (anonymous, b"no", "approximate")):
        responder = Responder(original(rejected), [fix], original(spare))
        assert ask(responder, "/me", headers={name: value}).body == body
        assert noted(responder) == [note]


def test_past_the_failure_files_repeat_but_api_answers_come_from_the_fallback():
    broken = original(entry("/cart", "empty"), entry("/app.js", "broken", kind="script"))
    healthy = original(
        entry("/cart", "empty"), entry("/app.js", "well"), entry("/cart", "full", step=3)
    )
    for fallback, cart in ((None, b""), (healthy, b"full")):
        responder = Responder(broken, (), fallback)
        ask(responder, "/cart"), ask(responder, "/app.js")
        assert ask(responder, "/app.js", step=3).body == b"broken"
        assert ask(responder, "/cart", step=3).body == cart
        assert noted(responder) == ["fallback" if fallback else "refused"]


def test_a_lost_body_never_passes_for_an_empty_one():
    moved = entry("/old", None, status=302, redirectURL="/new")
    responder = Responder(original(entry("/lost", None), entry("/empty", ""), moved))
    assert ask(responder, "/lost") == RESET
    assert "har:req_0001 was not recorded" in responder.notes[0][0].detail
    assert ask(responder, "/empty").status == 200
    assert header(ask(responder, "/old").headers, "location") == "/new"


def test_a_304_becomes_the_file_for_a_browser_that_has_no_copy():
    responder = Responder(original(entry("/a.js", "code"), entry("/a.js", "", status=304)))
    assert [ask(responder, "/a.js").body for _ in range(2)] == [b"code", b"code"]


def test_old_cookies_keep_their_life_and_decoded_bodies_lose_their_encoding():
    cookies = (
        "a=1; Expires=Sun, 01 Mar 2020 13:00:00 GMT\nb=; expires=Thu, 01-Jan-1970 00:00:00 GMT"
    )
    headers = {"Set-Cookie": cookies, "Content-Encoding": "br", ":status": "200"}
    reply = ask(Responder(original(entry("/", "hi", headers=headers))), "/")
    assert [value.rpartition("; ")[2] for _, value in reply.headers] == [
        "Max-Age=3600",
        "Max-Age=0",
    ]


def test_an_answer_does_not_overtake_one_that_it_came_after():
    responder = Responder(original(entry("/a", "a", ms=80), entry("/b", "b", at=79, ms=2)))
    responder.step = 1

    async def race():
        asked = [asyncio.create_task(responder(Incoming("GET", SITE + p))) for p in ("/a", "/b")]
        return [(await reply).body for reply in asyncio.as_completed(asked)]

    assert asyncio.run(race()) == [b"a", b"b"]


@pytest.mark.parametrize(
    ("pattern", "covered"),
    [
        ("https://app.example/js/a b.js", True),
        ("HTTPS://App.Example/js/a%20b.js?v=2", True),
        ("/js/a b.js?v=2", True),
        ("*/a b.js", True),
        ("/js/a b.js?v=3", False),
        ("/a b.js", False),
        ("https://other.example/js/*", False),
    ],
)
def test_an_override_is_named_as_people_type_it(fix, pattern, covered):
    override = Override.parse(f"{pattern}={fix.file}")
    assert override == Override(pattern, fix.file)
    assert override.covers(f"{SITE}/js/a%20b.js?v=2") is covered


def test_an_override_mends_the_status_and_the_type(fix):
    wrong = entry("/app.js", "<html>", headers={"content-type": "text/html"}, ms=60_000)
    reply = ask(Responder(original(wrong), [fix]), "/app.js")
    assert (reply.status, reply.body, reply.delay_s) == (200, b"fixed()", 0)
    assert "javascript" in header(reply.headers, "content-type")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("/a.js", "URL=FILE"), ("/a.js=absent.js", "absent.js is not a file"), ("a=b", "must start")],
)
def test_a_bad_override_is_named(text, cause):
    with pytest.raises(CujbenchError, match=cause):
        Override.parse(text)


def test_one_more_save_is_answered_like_the_last_unless_the_page_was_changed(fix):
    saving = entry("/layout", "saved", sent="one")
    saving["request"]["method"] = "PUT"
    for overrides, expected in (((), b"saved"), ((fix,), b"")):
        responder = Responder(original(saving), overrides)
        responder.step = 1
        for query, body in (("", b"one"), ("?1583064000001", b"two")):
            reply = asyncio.run(responder(Incoming("PUT", f"{SITE}/layout{query}", (), body)))
        assert reply.body == expected


def test_an_age_in_seconds_may_differ_and_a_longer_one_may_not():
    assert volatile.alike("Saved 9s ago", "Saved 12s ago", ())
    assert not volatile.alike("Saved 9s ago", "Saved 120s ago", ())
