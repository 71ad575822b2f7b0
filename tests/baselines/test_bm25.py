import pytest

from baselines.bm25 import diagnose
from cujbench.episode import Episode
from cujbench.snapshot import Component, Evidence, Log, Span, Step, Taxonomy, freeze, open_snapshot
from tests.incident import TRACE, at, entry, har
from tests.real_bugs import traceback

ROUNDING = b"def add(item):\n    pass\n\n\ndef apply_coupon(total):\n    return total - discount\n"
SOURCE = {
    "basket/price.py": ROUNDING,
    "basket/test_price.py": b"def test_coupon():\n    coupon = discount = total\n",
    "mail/send.py": b"def send(total):\n    pass\n",
    "README.md": b"coupon discount total\n",
}


def run(tmp_path, profile="code", budget=60, **evidence):
    alert = "Coupons give a wrong total\n\nThe discount is applied twice."
    freeze(Evidence(alert=alert, source=SOURCE, **evidence), tmp_path / "a.cuj")
    with open_snapshot(tmp_path / "a.cuj") as snapshot:
        episode = Episode(snapshot, profile, budget)
        diagnose(episode)
        return episode.end()


def test_the_function_that_matches_the_report_comes_first(tmp_path):
    best = run(tmp_path).diagnosis.blocks[0]
    assert (best.file, best.function) == ("basket/price.py", "apply_coupon")
    assert (best.start_line, best.end_line) == (5, 6)


@pytest.mark.parametrize("budget", [1, 5, 8])
def test_it_stays_within_the_budget(tmp_path, budget):
    record = run(tmp_path, budget=budget)
    assert record.ending == "submitted"
    assert {call.status for call in record.calls} == {200}


def test_without_source_tools_it_names_no_lines(tmp_path):
    assert run(tmp_path, "alert").diagnosis.blocks == ()


def test_with_telemetry_it_blames_the_owner_of_the_code(tmp_path):
    components = [Component(name=name, code=[f"{name}/*"]) for name in ("mail", "basket")]
    record = run(tmp_path, logs=[], taxonomy=Taxonomy(components=components))
    assert (record.diagnosis.component, record.diagnosis.type) == ("basket", "data")


FILLER = "    step()\n" * 20
WIKI = {
    "wiki/urls.py": 'routes = [\n    route(\n        "notes/<int:id>/history/",\n'
    "        notes.Revisions.handler(),\n    ),\n]\n",
    "wiki/people/urls.py": 'routes = [route("history/", logins)]\n',
    "wiki/notes.py": f"def other():\n{FILLER}class Revisions:\n  def get(self):\n{FILLER}"
    f"    return note.history\n{FILLER}",
    "wiki/people/notes.py": "def logins():\n    pass\n",
    "wiki/api.py": '@app.get("/api/tags/{name}")\ndef tagged(name):\n    pass\n',
    "wiki/menu.html": "<p>\n" * 30 + "<a>Restore this version</a>\n",
}
LIBRARY = ("/env/site-packages/orm/notes.py", 2)


def journey(frozen, route="notes/<int:id>/history/", expected="3 edits", stack=None, **limits):
    error = f'expected "{expected}" in main within 5 ms, but it reads "Restore this version"'
    span = {"trace_id": TRACE, "span_id": f"{1:016x}", "service": "app", "duration_ms": 1}
    parent = [("traceparent", f"00-{TRACE}-{2:016x}-01")]
    page = entry(22, "/notes/7/history/", step=2, mime="text/html", headers=parent)
    old = traceback(("/srv/wiki/api.py", 3))
    observed = Evidence(
        alert="A journey failed.",
        taxonomy=Taxonomy(components=[Component(name="app")]),
        steps=[
            Step(step=1, name="Sign in", status="passed", ts=at(20)),
            Step(step=2, name="Open the history", status="failed", ts=at(21), error=error),
        ],
        **har(page | {"_resourceType": "document"}),
        spans=[Span(ts=at(22), kind="server", name=f"GET {route}", **span)],
        logs=[
            Log(ts=at(seconds), service="app", severity="ERROR", body=body)
            for seconds, body in ((20, old), (22, stack or "no stack"))
        ],
        source={path: text.encode() for path, text in WIKI.items()},
    )
    episode = Episode(frozen(observed), **{"profile": "code"} | limits)
    diagnose(episode)
    return episode.end()


def named(record):
    [block] = record.diagnosis.blocks
    return block.file, block.start_line, block.end_line, block.function


@pytest.mark.parametrize("root", ["/srv", "/env/lib/python3.11/site-packages", "C:\\app"])
def test_a_stack_trace_leads_to_its_innermost_frames_in_the_source(frozen, root):
    own = [(f"{root}/wiki/notes.py", line) for line in (2, 3, 5, 30)]
    blocks = journey(frozen, stack=traceback(*own, LIBRARY)).diagnosis.blocks
    assert [(b.file, b.start_line, b.end_line, b.function) for b in blocks] == [
        ("wiki/notes.py", 28, 30, "Revisions.get"),
        ("wiki/notes.py", 3, 5, "other"),
        ("wiki/notes.py", 1, 3, "other"),
    ]


def test_a_route_leads_to_a_few_lines_of_its_view(frozen):
    file, start, end, function = named(journey(frozen, stack=traceback(LIBRARY)))
    assert (file, function, end - start) == ("wiki/notes.py", "Revisions.get", 4)
    assert start <= 44 <= end
    assert named(journey(frozen, route="/api/tags/{name}")) == ("wiki/api.py", 1, 3, "tagged")


def test_an_expected_text_leads_to_where_it_is_written(frozen):
    assert named(journey(frozen, expected="Restore this version")) == ("wiki/menu.html", 27, 31, "")


@pytest.mark.parametrize(
    "limits", [*({"budget": n} for n in (0, 1, 4, 7, 10, 14)), {"profile": "browser"}]
)
def test_it_follows_leads_only_with_the_calls_and_tools_that_it_has(frozen, limits):
    record = journey(frozen, stack=traceback(LIBRARY), **limits)
    assert record.ending == "submitted"
    assert {call.status for call in record.calls} <= {200, 404}
