"""Labels: the answer to a snapshot, kept in a file of its own and bound to it by digest."""

import re
from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic_core import PydanticSerializationError

from cujbench.errors import CujbenchError
from cujbench.files import read_stored, write_text
from cujbench.model import Model
from cujbench.snapshot.taxonomy import NONE

LABEL_FORMAT = 1
Difficulty = Literal["easy", "medium", "hard"]


class Answer(Model):
    """A component, layer and type. A field is None where the label does not know it."""

    component: str | None = None
    layer: str | None = None
    type: str | None = None


HEALTHY = Answer(component=NONE, layer=NONE, type=NONE)


class CausalBlock(Model):
    """Source lines that caused the failure: from 1, and `end_line` itself is left out."""

    file: str
    start_line: int
    end_line: int
    function: str = ""


class Cause(Answer):
    """One fault that breaks the journey, with the other answers that are accepted for it."""

    alternatives: tuple[Answer, ...] = ()
    blocks: tuple[CausalBlock, ...] = ()


class EvidenceGroup(Model):
    """Equally good ids for one decisive fact.

    An agent has seen the fact when a tool returned one of the ids in an item that also holds
    every string in `contains`.
    """

    ids: tuple[str, ...] = Field(min_length=1)
    contains: tuple[str, ...] = ()
    note: str = ""


class ReferenceCall(Model):
    """A tool call that returns decisive evidence."""

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class ProfileKey(Model):
    """What can be known under one profile, from which evidence, and through which calls."""

    knowable: bool
    evidence: tuple[EvidenceGroup, ...] = ()
    calls: tuple[ReferenceCall, ...] = ()
    mandatory_tools: tuple[str, ...] = ()
    acceptable_tools: tuple[str, ...] = ()


class Structure(Model):
    """What makes a scenario hard. `hops` counts calls from the symptom to the cause."""

    signals: int
    hops: int
    timing: Literal["immediate", "delayed", "intermittent"]
    faults: int

    @property
    def difficulty(self) -> Difficulty:
        points = (
            min(max(self.signals - 1, 0), 2)
            + min(self.hops, 2)
            + (self.timing != "immediate")
            + 2 * (self.faults > 1)
        )
        return "easy" if points <= 1 else "medium" if points <= 3 else "hard"


class ControlRun(Model):
    """The journey, run again with only some of the scenario's `faults`, numbered from 1."""

    faults: tuple[int, ...]
    steps_passed: int
    symptom: bool


class Injection(Model):
    """The first layer: the causes, who or what stated them, and the runs that prove them."""

    by: str
    causes: tuple[Cause, ...] = Field(min_length=1)
    controls: tuple[ControlRun, ...] = ()


Finding = Literal["sound", "hard", "mislabelled", "unfair", "unobservable"]
Action = Literal["admit", "revise", "drop"]


class Chain(Answer):
    """What a blind reviewer submitted. It has no answer if the reviewer gave none.

    `calls` leaves out the submission. `calls_to_evidence` is how many it took until all the
    decisive evidence had been returned; None if it never was, or if the label names none.
    """

    by: str
    reasoning: str = ""
    evidence: tuple[str, ...] = ()
    calls: int = 0
    calls_to_evidence: int | None = None


class Ruling(Model):
    """How the injected label stands beside the chains. `proposed` is an answer that fits better."""

    by: str
    finding: Finding
    reasoning: str
    proposed: Answer | None = None


class Decision(Model):
    """What becomes of a candidate. For any other scenario it is advice."""

    by: str
    action: Action
    reasoning: str


class Review(Model):
    """The second layer, as its last round left it. It never changes the answer."""

    labelled_by: Literal["model"] = "model"
    rounds: int = 1
    chains: tuple[Chain, ...]
    ruling: Ruling
    decision: Decision

    @property
    def disputed(self) -> bool:
        return self.ruling.finding not in ("sound", "hard")


class Verification(Model):
    """The third layer: a person confirms the injected causes, or gives `causes` in their place."""

    by: str = Field(min_length=1)
    on: date
    causes: tuple[Cause, ...] = ()
    note: str = ""


class Label(Model):
    """`review` and `verification` stay empty until a model, or a person, has made them."""

    format: int = LABEL_FORMAT
    snapshot: str
    digest: str
    scenario: str | None = None
    app: str | None = None
    family: str | None = None
    template: str
    split: str | None = None
    structure: Structure | None = None
    difficulty: Difficulty | None = None
    categories: dict[str, str] = Field(default_factory=dict)
    injection: Injection
    review: Review | None = None
    verification: Verification | None = None
    profiles: dict[str, ProfileKey] = Field(default_factory=dict)

    @property
    def causes(self) -> tuple[Cause, ...]:
        """What grading uses: a person's correction, or else the injected causes."""
        return (self.verification.causes if self.verification else ()) or self.injection.causes

    @property
    def healthy(self) -> bool:
        return all(cause.component == NONE for cause in self.causes)


def read_label(path: Path) -> Label:
    return read_stored(path, Label, "label", LABEL_FORMAT)


def read_labels(corpus: Path) -> dict[str, Label]:
    """The labels in a corpus folder, by snapshot id."""
    labels: dict[str, Label] = {}
    first: dict[str, Path] = {}
    for path in sorted((corpus / "labels").glob("[!.]*.json")):
        label = read_label(path)
        other = first.setdefault(label.snapshot, path)
        if labels.setdefault(label.snapshot, label) != label:
            raise CujbenchError(f"{other} and {path} both label {label.snapshot}: remove one")
    return labels


def write_label(label: Label, corpus: Path) -> Path:
    # An id comes from a manifest, which anyone may have written.
    if not re.fullmatch(r"\w[\w.-]{0,199}", label.snapshot):
        raise CujbenchError(f"{label.snapshot!r} is not a usable snapshot id")
    path = corpus / "labels" / f"{label.snapshot}.json"
    try:
        write_text(path, label.model_dump_json(indent=1) + "\n")
    except PydanticSerializationError as error:
        raise CujbenchError(f"cannot write {path}: {error}") from None
    return path
