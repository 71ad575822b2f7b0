"""What is checked, and what is drawn, before anything runs."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cujbench.capture.pipeline import prepare
from cujbench.capture.plan import edited_source
from cujbench.errors import CujbenchError
from tests.capture.support import probing, write

FLAG = {
    "variants": {"on": True, "off": False},
    "defaultVariant": "off",
    "metadata": {"service": "web"},
}
EDIT = {"file": "main.js", "find": "one", "replace": "uno"}
ERROR = {"edge": {"url": "/a", "error": 500}}
NOISE = [
    *({"flag": {"name": name, "variant": True}} for name in "abc"),
    *({"patch": [EDIT | {"find": word}]} for word in ("one", "two", "three", "four", "five")),
]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spec")
    (folder / "main.js").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\nthree\r\nfour five\r\n")
    (folder / "flags.json").write_text(json.dumps({"flags": dict.fromkeys("abc", FLAG)}))

    def prepare_one(app=None, **spec):
        usual = {"url": "http://app.example", "source": ".", "flags": "flags.json"}
        app = app if isinstance(app, str) else usual | (app or {})
        return prepare([write(folder, **{"app": app, "journey": probing()} | spec)], folder)[0]

    return prepare_one


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"fault": []}, "fault: Extra inputs"),
        ({"app": "shoop"}, r"'shoop' is not a URL.*reference app .*shop"),
        ({"app": "shop", "journey": "nowhere"}, "no journey 'nowhere'"),
        ({"app": {"url": "localhost:3000"}}, "not an http:// or https:// address"),
        ({"app": {"url": "http://127.0.0.1:${prot:web}"}}, "as its port a number up to 65535"),
        ({"app": {"url": "http://127.0.0.1:70000"}}, "as its port a number up to 65535"),
        ({"app": {"url": "http://${host}/"}}, "needs a host"),
        ({"journey": {"name": "J", "steps": [{"name": "S", "expect": [{}]}]}}, "exactly one of"),
        ({"faults": [{"edge": {"url": "/a"}}]}, "exactly one of error, delay_ms.*found none"),
        ({"faults": [{"edge": ERROR["edge"] | {"drop": True}}]}, "found error and drop"),
        ({"faults": [{"patch": [EDIT]}]}, "declare `type` as one of asset"),
        ({"faults": [ERROR | {"type": "slow"}]}, "'slow' is not a type"),
        ({"faults": [{"patch": [EDIT | {"find": "six"}]}]}, "'six' occurs 0 times"),
        ({"faults": [{"patch": [EDIT | {"find": "f"}]}]}, "'f' occurs 2 times"),
        ({"faults": [{"patch": [EDIT | {"file": "gone.js"}]}]}, "cannot patch gone.js"),
        ({"faults": [{"patch": [EDIT | {"file": "../main.js"}]}]}, "outside the app's source"),
        ({"faults": [{"flag": {"name": "z", "variant": "on"}}]}, "no flag z; the app has a, b, c"),
        ({"faults": [{"flag": {"name": "a", "variant": 3}}]}, "no variant 3; it has on, off"),
        ({"faults": [{"flag": {"name": "a", "variant": False}}]}, "already has that variant"),
        ({"faults": [ERROR], "expect": {"fails_at": "Pay"}}, "no step 'Pay'; it has Fetch"),
        ({"faults": [ERROR], "expect": {"passes": True}}, "needs `shows` or `console`"),
        ({"faults": [ERROR | {"decoy": True}], "expect": {"fails_at": 1}}, "no fault is its cause"),
        ({"faults": [ERROR, {"release": {"diff": "a.diff"}}]}, "its scenario's only fault"),
        ({"faults": [{"release": {"diff": "a.diff"}}]}, "needs an app with `processes`"),
        ({"app": {"seed": "fill"}}, "are for an app with processes"),
        ({"app": {"exclude": "!"}}, "'!' is not a valid pattern"),
        ({"journey": {"name": "J", "steps": ["nowhere"]}}, "no journey 'nowhere'"),
    ],
)
def test_a_bad_spec_is_refused_with_its_file_and_cause(prepared, spec, message):
    with pytest.raises(CujbenchError, match=rf"scenario\.yaml: .*{message}"):
        prepared(**spec)


def test_a_patch_of_several_lines_fits_a_file_saved_on_windows(prepared):
    edit = {"file": ".\\main.js", "find": "one\ntwo\n", "replace": "1\n2\n"}
    ready = prepared(faults=[{"patch": [edit], "type": "data"}])
    assert edited_source(ready.scenario, ready.plan.all) == {
        "main.js": "\ufeff1\r\n2\r\nthree\r\nfour five\r\n"
    }


def test_unquoted_values_stay_as_they_were_typed(tmp_path):
    (tmp_path / "typed.yml").write_text(
        "\ufeffapp: {url: 'http://app.example', settle_s: 1.50, verify_tls: no}\r\n"
        "journey: {name: 2025-04-30, steps: [{name: 10:30, fill: {a: 01234, b: 1.50, c: NO}}]}\r\n",
        encoding="utf-8",
    )
    scenario = prepare([tmp_path], tmp_path)[0].scenario
    (step,) = scenario.journey.steps
    assert (scenario.journey.name, step.name) == ("2025-04-30", "10:30")
    assert step.fill == {"a": "01234", "b": "1.50", "c": "NO"}
    assert (scenario.app.settle_s, scenario.app.verify_tls) == (1.5, False)


def test_a_key_with_nothing_after_it_is_empty(prepared):
    scenario = prepared({"exclude": None}, description=None).scenario
    assert (scenario.app.exclude, scenario.spec.description) == ((), "")


def test_a_journey_borrows_steps_and_gives_them_its_timeout(tmp_path):
    write(tmp_path, "enter", steps=[{"name": "Open", "timeout_ms": 1}, {"name": "Sign in"}])
    journey = {"name": "Buy", "timeout_ms": 70, "steps": ["enter", {"name": "Pay"}]}
    path = write(tmp_path, app="http://app.example", journey=journey)
    scenario = prepare([path], tmp_path)[0].scenario
    steps = [(step.name, step.timeout_ms) for step in scenario.journey.steps]
    assert steps == [("Open", 1), ("Sign in", 70), ("Pay", 70)]
    assert tmp_path / "enter.yaml" in scenario.files

    write(tmp_path, "enter", steps=["again"])
    write(tmp_path, "again", steps=["enter"])
    with pytest.raises(CujbenchError, match="the journey 'enter' includes itself"):
        prepare([path], tmp_path)


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_noise_hides_how_many_changes_are_real_and_never_collides_with_them(prepared, seed):
    app = {"noise": {"changes": NOISE, "least": 4, "most": 5, "edits": 1}}
    faults = [{"patch": [EDIT], "type": "data"}, {"flag": NOISE[0]["flag"], "type": "data"}]
    healthy, broken = prepared(app, seed=seed), prepared(app, seed=seed, faults=faults)
    assert len(healthy.plan.changes) == len(broken.plan.changes) >= 4
    assert broken.plan == prepared(app, seed=seed, faults=faults).plan
    innocent = [change for change in broken.plan.all if change not in broken.scenario.causes]
    assert {change.kind for change in innocent} == {"flag", "patch"}
    assert not any(c.flag.name == "a" if c.flag else c.patch[0].find == "one" for c in innocent)


def test_the_real_change_takes_every_place_in_the_order(prepared):
    app = {"noise": {"changes": NOISE, "least": 4, "most": 4}}
    faults = [{"patch": [EDIT], "type": "data"}]
    drawn = [prepared(app, seed=seed, faults=faults) for seed in range(20)]
    assert {one.plan.changes.index(one.scenario.causes[0]) for one in drawn} == {0, 1, 2, 3}
