"""Whether a label can be earned: its answer can be given, and its evidence can be reached."""

from collections.abc import Iterator

from cujbench.curation.audit.incidents import proofs
from cujbench.episode import Episode
from cujbench.grading.evidence import seen_groups
from cujbench.grading.labels import CausalBlock, Label, ProfileKey
from cujbench.grading.scores import FIELDS, accepted
from cujbench.snapshot import Snapshot
from cujbench.snapshot.manifest import SOURCE


def check(snapshot: Snapshot, label: Label | None) -> Iterator[str]:
    if label is not None:
        reached = proofs.check(snapshot, label) if label.incident else _keys(snapshot, label)
        yield from (f"{snapshot.id}: {p}" for p in (*_answers(snapshot, label), *reached))


def _keys(snapshot: Snapshot, label: Label) -> Iterator[str]:
    yield from _controls(label)
    for profile, key in label.profiles.items():
        yield from (f"{profile}: {p}" for p in _reachable(snapshot, label, profile, key))


def _answers(snapshot: Snapshot, label: Label) -> Iterator[str]:
    for answer in (answer for cause in label.causes for answer in accepted(cause)):
        for field in FIELDS:
            value = getattr(answer, field)
            if value and snapshot.manifest.taxonomy.resolve(field, value) != value:
                yield f"no agent can submit the {field} {value!r}"
    if label.release and not all(cause.blocks for cause in label.causes):
        yield "a real bug is scored on its causal lines, and a cause has none"
    # Imported labels keep their authors' paths and lines, slips included.
    for block in (
        b for cause in label.causes for b in cause.blocks if label.scenario or label.release
    ):
        member = SOURCE + block.file
        if member not in snapshot.manifest.members:
            yield f"the causal file {block.file} is not in the source"
        elif _end(block) > len(snapshot.read(member).splitlines()) + 1:
            yield f"a causal block runs past the end of {block.file}"


def _end(block: CausalBlock) -> int:
    return max([block.end_line, *(end for _, end in block.places)])


def _controls(label: Label) -> Iterator[str]:
    """A captured fault must have been proved by a run in which it was missing."""
    if label.scenario and not label.healthy:
        controls = label.injection.controls
        if not controls or controls[0].symptom:
            yield "no control run shows the symptom gone without the causes"


def _reachable(snapshot: Snapshot, label: Label, profile: str, key: ProfileKey) -> Iterator[str]:
    if label.scenario and key.knowable and not label.healthy and not key.evidence:
        yield "the cause is said to be knowable, from no evidence"
    if not (label.scenario or key.calls):
        return  # `cujbench label` writes no calls, and has checked its ids itself.
    episode = Episode(snapshot, profile, budget=len(key.calls))
    calls = [episode.invoke(call.tool, call.arguments) for call in key.calls]
    for call in calls:
        if call.status != 200:
            yield f"the reference call to {call.tool} fails: {call.result['error']}"
    for group, seen in zip(key.evidence, seen_groups(calls, key.evidence), strict=True):
        if not seen:
            yield f"no reference call returns {group.ids[0]} with {list(group.contains)}"
