"""The answer that a fault implies: derived where its mechanism settles it, else as declared."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from cujbench.capture.app.processes import affected
from cujbench.capture.owners import ASSETS, request_owner
from cujbench.capture.plan import edited_source, flag_service, read_flags, read_source
from cujbench.capture.spec import Scenario
from cujbench.capture.spec.faults import AppChange, EdgeRule, Fault, status_type
from cujbench.errors import CujbenchError
from cujbench.grading.labels import Answer, CausalBlock, Cause
from cujbench.grading.patch_blocks import causal_blocks
from cujbench.ingest.taxonomy import FRONTEND
from cujbench.snapshot import Request, Taxonomy
from cujbench.snapshot.taxonomy import NONE, AnswerField

_FIELDS: tuple[AnswerField, ...] = ("component", "layer", "type")


def family_of(scenario: Scenario) -> str:
    if not scenario.causes:
        return "healthy"
    fault, *others = scenario.spec.faults
    if others:
        return "compound"
    if fault.patch:
        return "frontend_patch" if layer_of(scenario, fault) == "frontend" else "backend_patch"
    return fault.kind


def layer_of(scenario: Scenario, fault: Fault, found: Sequence[CausalBlock] = ()) -> str:
    if fault.layer:
        return _resolved(scenario.taxonomy, "layer", fault.layer)
    if fault.edge:
        return "edge"
    if fault.resource:
        return "infrastructure"
    globs = scenario.app.frontend
    sides = {any(fnmatchcase(file, glob) for glob in globs) for file in _files(fault, found)}
    if len(sides) > 1:
        raise CujbenchError("a fault in both the frontend and the backend must declare its `layer`")
    return "frontend" if True in sides else "backend"


def check_declared(scenario: Scenario, fault: Fault) -> None:
    """Refuse, before anything runs, a cause whose answer will not be known."""
    layer_of(scenario, fault)
    if fault.type:
        _resolved(scenario.taxonomy, "type", fault.type)
    elif not fault.edge:
        _resolved(scenario.taxonomy, "type", None)
    unowned = fault.flag and not flag_service(read_flags(scenario), fault.flag.name)
    if unowned and not (fault.component or fault.resource):
        raise CujbenchError("a flag without `metadata.service` needs its `component` declared")
    if scenario.taxonomy.components and (fault.component or not (fault.edge or fault.release)):
        _component(scenario, scenario.taxonomy, fault, [], ())


def cause_of(
    scenario: Scenario,
    taxonomy: Taxonomy,
    fault: Fault,
    hits: Sequence[Request],
    changes: Sequence[AppChange],
    found: Sequence[CausalBlock] = (),
) -> Cause:
    """`hits` are the requests that an edge rule hit, and `changes` all that the capture made.

    `found` are the lines of a release that experiment has shown to be at fault.
    """
    derived = _edge_types(fault.edge, hits) if fault.edge and not fault.type else []
    answer = {
        "component": _component(scenario, taxonomy, fault, hits, found),
        "layer": layer_of(scenario, fault, found),
        "type": _resolved(taxonomy, "type", fault.type or next(iter(derived), None)),
    }
    alternatives = [
        Answer(**{f: _resolved(taxonomy, f, getattr(other, f) or answer[f]) for f in _FIELDS})
        for other in (*fault.alternatives, *(Answer(type=name) for name in derived[1:]))
    ]
    blocks = tuple(found) or _blocks(scenario, fault, changes)
    accepted = tuple(dict.fromkeys(alternatives))
    return Cause.model_validate({**answer, "alternatives": accepted, "blocks": blocks})


def _files(fault: Fault, found: Sequence[CausalBlock]) -> list[str]:
    return [edit.file for edit in fault.patch] + [block.file for block in found]


def _component(
    scenario: Scenario,
    taxonomy: Taxonomy,
    fault: Fault,
    hits: Sequence[Request],
    found: Sequence[CausalBlock],
) -> str:
    owners: set[str | None]
    if fault.component:
        owners = {fault.component}
    elif fault.resource:
        owners = {c.name for c in taxonomy.components if fault.resource in c.resources}
        if not owners:
            raise CujbenchError(f"no component of the taxonomy has the resource {fault.resource}")
    elif fault.flag:
        owners = {flag_service(read_flags(scenario), fault.flag.name)}
    elif files := _files(fault, found):
        owners = set(map(taxonomy.code_owner, files))
        if owners == {None}:
            in_browser = layer_of(scenario, fault, found) == "frontend"
            page = taxonomy.resolve("component", FRONTEND) if in_browser else None
            owners = {page} if page else set(affected(scenario, files))
    else:
        owners = {request_owner(scenario, taxonomy, hit) for hit in hits}
    return _resolved(taxonomy, "component", owners.pop() if len(owners) == 1 else None)


def _edge_types(rule: EdgeRule, hits: Sequence[Request]) -> list[str]:
    """The type, and then those that are as sound. Empty where the mechanism does not tell."""
    if rule.delay_ms:
        return ["latency"]
    if all(hit.resource_type in ASSETS for hit in hits):
        return ["asset"]
    if rule.error:
        return [status_type(rule.error)]
    if rule.block or rule.drop:
        return ["availability"]
    if rule.body:
        # A body that is cut off is corrupt, and it is also an answer that never came.
        return ["data", "availability"] if rule.body == "truncated" else ["data"]
    return ["contract"] if rule.rename else []


def _blocks(
    scenario: Scenario, fault: Fault, changes: Sequence[AppChange]
) -> tuple[CausalBlock, ...]:
    patched = edited_source(scenario, changes)
    clean = edited_source(scenario, [change for change in changes if change is not fault])
    return tuple(
        block
        for file in sorted({edit.file for edit in fault.patch})
        for block in causal_blocks(
            file, clean.get(file) or read_source(scenario, file), patched[file]
        )
    )


def _resolved(taxonomy: Taxonomy, field: AnswerField, value: str | None) -> str:
    name = taxonomy.resolve(field, value) if value else None
    if name is None or name == NONE:
        choices = ", ".join(term.name for term in taxonomy.terms(field))
        problem = f"{value!r} is not a {field}" if value else f"a fault's {field} cannot be derived"
        raise CujbenchError(f"{problem}; declare `{field}` as one of {choices}")
    return name
