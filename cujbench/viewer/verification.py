"""The viewer's one write: a person confirms or corrects a label."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import Request
from pydantic import Field, StringConstraints, ValidationError

from cujbench.errors import CujbenchError, explain
from cujbench.grading.agreement import checked
from cujbench.grading.labels import Answer, Cause, Label, Verification
from cujbench.grading.scores import accepted
from cujbench.model import Model
from cujbench.snapshot.taxonomy import NONE, Taxonomy
from cujbench.tools import ToolError
from cujbench.viewer.library import Library

_MAX_BODY_BYTES = 100_000


class Stated(Answer):
    alternatives: tuple[Answer, ...] = ()


class Verdict(Model):
    """With no `causes`, it confirms those that were injected."""

    by: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    causes: tuple[Stated, ...] = ()
    note: str = Field(default="", max_length=5000)


def urgency(label: Label | None) -> int:
    """Disputed labels come first, until a person has settled them; and verified ones last."""
    if label and label.verification:
        return 2
    return 0 if label and label.review and label.review.disputed else 1


async def read_verdict(request: Request) -> Verdict:
    """Any site's page can send a POST to loopback, but a browser says whose page it was."""
    if request.headers.get("origin") != f"http://{request.headers.get('host')}":
        raise ToolError("Only the viewer's own page can verify a label.", 403)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_BODY_BYTES:
            raise ToolError(f"The body is over the limit of {_MAX_BODY_BYTES:,} bytes.", 413)
    try:
        return Verdict.model_validate_json(body)
    except ValidationError as error:
        raise CujbenchError(explain(error)) from None


def verify(library: Library, id: str, verdict: Verdict) -> Label:
    taxonomy = library.snapshot(id).manifest.taxonomy
    if (label := library.label(id)) is None:
        raise ToolError(f"{id} has no label to verify.", 404)
    injected = label.injection.causes
    causes = tuple(dict.fromkeys(_cause(stated, injected, taxonomy) for stated in verdict.causes))
    if len(causes) > 1 and any(cause.component == NONE for cause in causes):
        raise CujbenchError("a healthy journey has no other cause")
    if _answers(causes) == _answers(injected):
        causes = ()
    today = datetime.now(UTC).date()
    layer = Verification(by=verdict.by, on=today, causes=causes, note=verdict.note.strip())
    library.save(label := label.model_copy(update={"verification": layer}))
    return label


def _cause(stated: Stated, injected: tuple[Cause, ...], taxonomy: Taxonomy) -> Cause:
    """It keeps the causal lines of an injected cause in the same component."""
    stated = checked(stated, taxonomy)
    same = sorted(
        (cause for cause in injected if cause.component == stated.component),
        key=lambda cause: (cause.layer != stated.layer, cause.type != stated.type),
    )
    return Cause(
        **stated.model_dump(exclude={"alternatives"}),
        alternatives=tuple(checked(other, taxonomy) for other in stated.alternatives),
        blocks=same[0].blocks if same else (),
    )


def _answers(causes: tuple[Cause, ...]) -> set[tuple[Answer, frozenset[Answer]]]:
    return {(answers[0], frozenset(answers)) for answers in map(accepted, causes)}
