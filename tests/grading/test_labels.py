import json
from datetime import date

import pytest
from pydantic import ValidationError

from cujbench.corpus.entries import read_corpus
from cujbench.corpus.labels import read_label, write_label
from cujbench.grading.labels import (
    HEALTHY,
    Answer,
    CausalBlock,
    Cause,
    CauseVerdict,
    Injection,
    Label,
    Release,
    Verification,
)
from cujbench.snapshot import freeze
from tests.incident import evidence
from tests.several_causes import make_incident

RATE = Cause(component="ledger", layer="backend", type="a", fault="rate", witnesses=("span:1",))
CLIP = Cause(component="web", layer="frontend", type="b", fault="clip", journey=True)


def label(*causes, incident=True, **fields):
    injection = Injection(by="test", causes=causes)
    return Label(
        snapshot="s", digest="d", template="t", incident=incident, injection=injection, **fields
    )


def verified(*verdicts):
    person = Verification(by="me", on=date(2026, 1, 1), verdicts=verdicts)
    return label(RATE, CLIP, verification=person)


def test_only_an_incidents_manifest_has_format_2(tmp_path):
    plain = json.loads(freeze(evidence(), tmp_path / "a.cuj").to_bytes())
    incident = json.loads(freeze(evidence(incident=True), tmp_path / "b.cuj").to_bytes())
    assert (plain["format"], "incident" in plain) == (1, False)
    assert (incident["format"], incident["incident"]) == (2, True)


def test_only_an_incidents_label_has_format_2_and_the_new_fields():
    plain = label(Cause(component="web"), incident=False).model_dump()
    assert (plain["format"], "incident" in plain) == (1, False)
    assert set(plain["injection"]["causes"][0]) == {*Answer.model_fields, "alternatives", "blocks"}
    again = Label.model_validate_json(label(RATE, CLIP).model_dump_json())
    assert (again.format, again.causes) == (2, (RATE, CLIP))


def test_the_journey_is_graded_against_the_causes_that_harmed_it():
    assert label(RATE, CLIP).journey_causes == (CLIP,)
    assert [it.healthy for it in (label(RATE, CLIP), label(RATE), label())] == [False, True, True]


def test_a_person_confirms_corrects_or_removes_cause_by_cause():
    assert verified(CauseVerdict(fault="rate")).causes == (RATE, CLIP)
    moved = verified(CauseVerdict(fault="rate", correction=Answer(component="orders")))
    assert moved.causes == (RATE.model_copy(update={"component": "orders"}), CLIP)
    emptied = verified(*(CauseVerdict(fault=name, correction=HEALTHY) for name in ("rate", "clip")))
    assert (emptied.causes, emptied.verification.corrected) == ((), True)


def test_a_correction_may_use_an_alias(tmp_path):
    _, injected = make_incident(tmp_path, ("postcode", "clip"))
    spellings = {"postcode": "Ledger Service", "clip": "None"}
    verdicts = [CauseVerdict(fault=f, correction=Answer(component=c)) for f, c in spellings.items()]
    person = Verification(by="me", on=date(2026, 1, 1), verdicts=verdicts)
    write_label(injected.model_copy(update={"verification": person}), tmp_path)
    (entry,) = read_corpus(tmp_path).values()
    assert [(c.fault, c.component) for c in entry.label.causes] == [("postcode", "ledger")]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: label(incident=False), "only an incident"),
        (lambda: label(RATE, RATE), "name of its own"),
        (lambda: verified(CauseVerdict(fault="other")), "not a cause"),
    ],
)
def test_causes_that_do_not_fit_the_task_are_refused(make, message):
    with pytest.raises(ValidationError, match=message):
        make()


def test_a_real_bugs_label_has_format_2_and_is_read_as_it_was_written(tmp_path):
    block = CausalBlock(file="a.py", start_line=4, end_line=6, places=((2, 9), (20, 22)))
    release = Release(package="wiki", buggy="1.0", fixed="1.1", licence="MIT", needed=1)
    written = label(Cause(component="app", blocks=(block,)), incident=False, release=release)
    path = write_label(written, tmp_path)
    assert (json.loads(path.read_text())["format"], read_label(path)) == (2, written)
    assert written.with_verification(Verification(by="me", on=date(2026, 1, 1))).format == 2


def test_any_other_label_is_written_without_a_release_or_places():
    block = CausalBlock(file="a.py", start_line=4, end_line=6)
    text = label(Cause(blocks=(block,)), incident=False, release=None).model_dump_json()
    assert ('"format":1' in text, "release" in text, "places" in text) == (True, False, False)
