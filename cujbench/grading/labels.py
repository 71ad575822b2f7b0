"""Labels: the answer to a snapshot, kept in a file of its own and bound to it by digest."""

from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from cujbench.model import Model, added
from cujbench.snapshot.taxonomy import NONE

LABEL_FORMAT = 1
NEWEST_LABEL_FORMAT = 2
Difficulty = Literal["easy", "medium", "hard"]


class Answer(Model):
    """A component, layer and type. A field is None where the label does not know it."""

    component: str | None = None
    layer: str | None = None
    type: str | None = None


HEALTHY = Answer(component=NONE, layer=NONE, type=NONE)


class CausalBlock(Model):
    """Source lines that caused the failure: from 1, and `end_line` itself is left out.

    Where the fault is missing code, `places` may have the ranges in which it could as well stand.
    """

    file: str
    start_line: int
    end_line: int
    function: str = ""
    places: tuple[tuple[int, int], ...] = added(())


class ReferenceCall(Model):
    """A tool call that returns decisive evidence."""

    tool: str
    arguments: dict[str, Any] = Field(default_factory=dict)

    def __hash__(self) -> int:
        """A dict has no hash, and the cause that holds this call must."""
        return hash(self.tool)


class Cause(Answer):
    """One fault that did harm, with the other answers that are accepted for it.

    Only an incident's causes have the fields from `fault` on.
    """

    alternatives: tuple[Answer, ...] = ()
    blocks: tuple[CausalBlock, ...] = ()
    fault: str = added("")  # Its name in the library of faults.
    summary: str = added("")
    kinds: tuple[str, ...] = added(())  # Such as pixels, shared, value or refusal.
    victims: int = added(0)
    journey: bool = added(False)  # Whether it harmed the recorded journey.
    witnesses: tuple[str, ...] = added(())  # The evidence ids that show a user being harmed by it.
    proof: tuple[ReferenceCall, ...] = added(())  # Calls whose rows' `id`s are witnesses.


class EvidenceGroup(Model):
    """Equally good ids for one decisive fact.

    An agent has seen the fact when a tool returned one of the ids in an item that also holds
    every string in `contains`.
    """

    ids: tuple[str, ...] = Field(min_length=1)
    contains: tuple[str, ...] = ()
    note: str = ""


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


class Release(Model):
    """The two releases between which a real bug was fixed: versions of a package, or commits.

    A fix that was given as a diff has neither. Of the `searched` hunks by which they differ,
    `needed` make the journey pass, and it took `runs` runs to find that out.
    """

    package: str | None = None
    buggy: str | None = None
    fixed: str | None = None
    licence: str | None = None
    searched: int = 0
    needed: int = 0
    runs: int = 0


class Injection(Model):
    """The first layer: the causes, who or what stated them, and the runs that prove them."""

    by: str
    causes: tuple[Cause, ...]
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


Fate = Literal[
    "matched",
    "withdrawn",
    "repeated",  # It fits a cause that another claim has matched.
    "unshown",  # It would fit a cause, had its witnesses been shown before it was made.
    "wrong_component",  # Its witnesses belong to a cause in another component.
    "unmatched",  # Most of its witnesses belong to no one cause.
]


class PlayedClaim(Answer):
    """A blind player's claim, made after `call` calls. `fault` names the cause that it concerns.

    The ruling on one that did not match is `sound` if the claim is wrong, and `mislabelled` if it
    is true or cites a fair witness that the label lacks.
    """

    summary: str = ""
    witnesses: tuple[str, ...]
    call: int
    fate: Fate
    fault: str | None = None
    ruling: Ruling | None = None


class MissedCause(Model):
    """A cause that a player did not find. The ruling is `hard` if the evidence does show it."""

    fault: str
    ruling: Ruling | None = None


class Play(Model):
    """One blind episode on an incident."""

    by: str
    profile: str
    budget: int
    calls: int
    claims: tuple[PlayedClaim, ...] = ()
    missed: tuple[MissedCause, ...] = ()


class Review(Model):
    """The second layer, as its last round left it. It never changes the answer.

    An incident's review has `plays` in place of `chains`, and its `ruling` sums up theirs.
    """

    labelled_by: Literal["model"] = "model"
    rounds: int = 1
    chains: tuple[Chain, ...] = ()
    plays: tuple[Play, ...] = added(())
    ruling: Ruling
    decision: Decision

    @property
    def disputed(self) -> bool:
        return self.ruling.finding not in ("sound", "hard")


class CauseVerdict(Model):
    """A person's word on one cause of an incident.

    With no `correction` it is confirmed. A correction replaces the fields that it gives, and one
    whose component is none says that this is no cause.
    """

    fault: str
    correction: Answer | None = None
    note: str = ""


class Verification(Model):
    """The third layer: a person confirms the injected causes, or gives `causes` in their place.

    On an incident, `verdicts` confirm or correct them one by one. A label that is `rejected` has no
    fair answer, and is left out of every score.
    """

    by: str = Field(min_length=1)
    on: date
    causes: tuple[Cause, ...] = ()
    verdicts: tuple[CauseVerdict, ...] = added(())
    rejected: bool = added(False)
    note: str = ""

    @property
    def corrected(self) -> bool:
        return bool(self.causes) or any(verdict.correction for verdict in self.verdicts)

    @property
    def disputed(self) -> bool:
        return self.corrected or self.rejected

    def applied_to(self, injected: tuple[Cause, ...]) -> tuple[Cause, ...]:
        """The causes as this person leaves them."""
        changes = {
            verdict.fault: verdict.correction.model_dump(exclude_none=True)
            for verdict in self.verdicts
            if verdict.correction
        }
        return tuple(
            cause.model_copy(update=changes.get(cause.fault))
            for cause in self.causes or injected
            if changes.get(cause.fault, {}).get("component") != NONE
        )


class Label(Model):
    """`review` and `verification` stay empty until a model, or a person, has made them.

    `earlier_verifications` are those that no longer stand, oldest first.
    """

    format: int = LABEL_FORMAT
    snapshot: str
    digest: str
    incident: bool = added(False)
    release: Release | None = added(None)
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
    earlier_verifications: tuple[Verification, ...] = added(())
    profiles: dict[str, ProfileKey] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _format_of_a_newer_kind(cls, fields: Any) -> Any:
        newer = isinstance(fields, dict) and (fields.get("incident") or fields.get("release"))
        return fields | {"format": NEWEST_LABEL_FORMAT} if newer else fields

    @model_validator(mode="after")
    def _causes_fit_the_task(self) -> Self:
        if not self.incident:
            if not self.injection.causes:
                raise ValueError("injection.causes is empty, which only an incident's may be")
            return self
        person = self.verification
        faults = [cause.fault for cause in (person and person.causes) or self.injection.causes]
        if "" in faults or len(set(faults)) < len(faults):
            raise ValueError("each cause of an incident needs a `fault` name of its own")
        for verdict in person.verdicts if person else ():
            if verdict.fault not in faults:
                raise ValueError(f"there is a verdict on {verdict.fault!r}, which is not a cause")
        return self

    def with_verification(self, new: Verification | None) -> "Label":
        """The one that it replaces is kept. Format 1 knows neither that nor a rejection."""
        earlier = (*self.earlier_verifications, *filter(None, [self.verification]))
        version = NEWEST_LABEL_FORMAT if earlier or (new and new.rejected) else self.format
        changes = {"format": version, "verification": new, "earlier_verifications": earlier}
        return Label.model_validate(dict(self) | changes)

    @property
    def rejected(self) -> bool:
        return bool(self.verification and self.verification.rejected)

    @property
    def causes(self) -> tuple[Cause, ...]:
        """Every cause, with a person's corrections. An incident may have none."""
        injected = self.injection.causes
        return self.verification.applied_to(injected) if self.verification else injected

    @property
    def journey_causes(self) -> tuple[Cause, ...]:
        """What a submission is graded against: any one of these. It is never empty."""
        if not self.incident:
            return self.causes
        return tuple(c for c in self.causes if c.journey) or (Cause(**HEALTHY.model_dump()),)

    @property
    def healthy(self) -> bool:
        """Whether the recorded journey was unharmed."""
        return all(cause.component == NONE for cause in self.journey_causes)


def all_real(labels: Iterable[Label]) -> bool:
    """Whether there are labels, and each is of a real bug."""
    return {label.release is not None for label in labels} == {True}
