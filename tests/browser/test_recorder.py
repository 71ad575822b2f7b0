"""The proxy, the browser and the recorder, on pages that a handler makes up."""

import asyncio
import io
from datetime import UTC, datetime

import pytest
from aiohttp import web
from PIL import Image

from cujbench.browser.chromium import open_browser
from cujbench.browser.har import build_har
from cujbench.browser.messages import RESET, Reply
from cujbench.browser.proxy import Proxy
from cujbench.browser.recorder import record_journey
from cujbench.capture.spec import load_scenario
from cujbench.capture.upstream import Upstream
from cujbench.errors import CujbenchError
from cujbench.ingest.formats.har import requests_from_har
from cujbench.snapshot import Journey
from cujbench.snapshot.bodies import body_of
from tests.capture.support import write

pytestmark = pytest.mark.browser

PAGE = b"""<!doctype html><h1>Outside</h1><p hidden>Unseen</p><x-box id="box"><b>Slotted</b></x-box>
<button id="leave" onclick="fetch('/last').then(() => location = '/moved')">Leave</button>
<script>
box.attachShadow({mode: "open"}).innerHTML = `<p>Inside <slot></slot></p><input name="q">
  <input type="password"><input type="checkbox" id="ok"><select><option>a<option>b</select>`;
localStorage.drawn = [Math.random(), crypto.randomUUID(), crypto.getRandomValues(new Uint8Array(4))]
fetch("/hang");
fetch("/otlp/v1/traces", {method: "POST"});
console.warn("careful");
null.field;
</script>"""
HTML = (("Content-Type", "text/html"), ("Set-Cookie", "sid=1; HttpOnly"))
REPLIES = {
    "": Reply(200, HTML, PAGE),
    "moved": Reply(302, (("Location", "/"),)),
    "last": Reply(200, body=b"parting"),
    "traces": Reply(204),
    "hang": Reply(ending="hang"),
}
STEPS = [
    {"name": "Open", "expect": [{"text": "Inside Slotted"}, {"no_text": "Unseen"}]},
    {
        "name": "Fill",
        "fill": {"[name=q]": 12, "input >> nth=1": "hunter2"},
        "select": {"select": "b"},
        "check": {"#ok": True},
        "expect": [{"value": 12, "in": "[name=q]"}, {"count": 3, "in": "input"}],
    },
    {"name": "Leave", "click": "#leave", "expect": [{"value": "", "in": "[name=q]"}]},
    {"name": "Miss", "expect": [{"text": "Gone", "in": "h1"}], "timeout_ms": 50},
    {"name": "Never"},
]


async def canned(request):
    return REPLIES.get(request.url.rpartition("/")[2], RESET)


async def record(steps, handler=canned, **settings):
    steps = [{"timeout_ms": 60_000} | step for step in steps]
    fields = {"name": "Look", "url": "https://app.example", "unrecorded": ["*/otlp/*"]} | settings
    journey = Journey(**fields, steps=steps)
    async with Proxy(handler) as proxy, open_browser(proxy, journey) as context:
        recording = await record_journey(context, proxy, journey)
        return recording, build_har(journey, recording, proxy.exchanges, datetime.now(UTC))[0]


@pytest.fixture(scope="module")
def recorded():
    return asyncio.run(record(STEPS))


def drawn(recording):
    return [item.value for item in recording.storage if item.key == "drawn"]


def test_a_journey_stops_at_the_step_that_fails_and_says_what_it_saw(recorded):
    steps = recorded[0].steps
    assert [step.status for step in steps] == ["passed"] * 3 + ["failed", "skipped"]
    assert steps[3].error == 'expected "Gone" in h1 within 50 ms, but it reads "Outside"'


def test_text_fields_and_dom_reach_into_shadow_roots(recorded):
    recording = recorded[0]
    assert recording.steps[1].text == "Outside\nInside Slotted\nb Leave"
    assert recording.steps[1].form == {
        "#box input[name=q]": "12",
        "#box input": "••••••••",
        "#box #ok": True,
        "#box select": "b",
    }
    dom = recording.doms[2]
    assert '<x-box id="box"><template shadowrootmode="open"><p>Inside' in dom
    assert '<input name="q" value="12">' in dom
    assert "<option selected>b</option>" in dom
    assert "hunter2" not in dom
    assert recording.passwords == {"hunter2"}
    image = Image.open(io.BytesIO(recording.screenshots[2]))
    assert (image.format, image.size) == ("WEBP", (1024, 720))


def test_http_only_cookies_console_messages_and_page_errors_are_recorded(recorded):
    recording = recorded[0]
    cookie = recording.storage[0]
    assert (cookie.key, cookie.attributes["httpOnly"]) == ("sid", True)
    assert [(m.level, m.kind, m.line) for m in recording.console if m.step == 1] == [
        ("warning", "console", 9),
        ("error", "pageerror", 10),
    ]


def test_the_har_keeps_redirects_hangs_and_a_body_that_came_just_before_leaving(recorded):
    har = recorded[1]
    assert [(r.step, r.path, r.status, r.error) for r in requests_from_har(har)] == [
        (1, "/", 200, None),
        (1, "/hang", 0, "net::ERR_ABORTED"),
        (3, "/last", 200, None),
        (3, "/moved", 302, None),
        (3, "/", 200, None),
        (3, "/hang", 0, "pending"),
    ]
    assert body_of(har["log"]["entries"][2]["response"]["content"]) == b"parting"


def test_random_values_repeat_between_runs_but_not_between_page_loads(recorded):
    first, _, after_leaving, _ = drawn(recorded[0])
    assert first != after_leaving
    assert drawn(asyncio.run(record(STEPS[:1], unrecorded=["*/hang"]))[0]) == [first]
    assert drawn(asyncio.run(record(STEPS[:1], unrecorded=["*/hang"], seed=1))[0]) != [first]


def test_a_bad_selector_is_the_specs_fault_and_not_a_failed_step():
    with pytest.raises(CujbenchError, match='the step "Open" has a bad selector'):
        asyncio.run(record([{"name": "Open", "expect": [{"visible": "p[["}]}]))


def test_websockets_and_event_streams_pass_the_edge(tmp_path):
    page = """<script>
    const say = ({data}) => document.documentElement.querySelector("body").append(data + " ");
    onload = () => {
      new WebSocket(`ws://${location.host}/socket`).onmessage = say;
      new EventSource("/events").onmessage = say;
    };
    </script>"""

    async def serve(request):
        if request.path == "/":
            return web.Response(text=page, content_type="text/html")
        if request.path == "/socket":
            await (response := web.WebSocketResponse()).prepare(request)
            await response.send_str("framed")
        else:
            response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
            await response.prepare(request)
            await response.write(b"data: streamed\n\n")
        await asyncio.Event().wait()

    async def run():
        runner = web.ServerRunner(
            web.Server(serve, handler_cancellation=True), shutdown_timeout=0.1
        )
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        steps = [{"name": "Listen", "expect": [{"text": "framed"}, {"text": "streamed"}]}]
        scenario = load_scenario(write(tmp_path, app=url, journey={"name": "J", "steps": steps}))
        try:
            async with Upstream(scenario, str, canned) as upstream:
                return await record(steps, upstream.send, url=url)
        finally:
            await runner.cleanup()

    recording, har = asyncio.run(run())
    assert recording.failed is None
    (events,) = (e for e in har["log"]["entries"] if e["request"]["url"].endswith("/events"))
    assert body_of(events["response"]["content"]) == b"data: streamed\n\n"
