"""The label of a capture, derived from its scenario and checked against its snapshot."""

from collections.abc import Sequence
from typing import Literal

from cujbench.capture.labels.causes import cause_of, family_of
from cujbench.capture.labels.facts import Fact, facts_of
from cujbench.capture.spec import Scenario
from cujbench.capture.spec.faults import AppChange, Fault
from cujbench.capture.stage import Observation
from cujbench.grading.code_categories import snapshot_categories
from cujbench.grading.labels import (
    HEALTHY,
    CausalBlock,
    Cause,
    Injection,
    Label,
    ProfileKey,
    ReferenceCall,
    Structure,
)
from cujbench.snapshot import Request, Snapshot
from cujbench.snapshot.manifest import SOURCE
from cujbench.tools import PROFILES, profile_tools

_REQUESTS = "SELECT * EXCLUDE (id) FROM requests ORDER BY entry"
_REPORT = "get_cuj_report"
_FIRST_LOOK = (
    *(_REPORT, "view_screenshot", "get_browser_console", "get_network_requests"),
    *("get_traces", "get_error_rate", "get_recent_changes"),
)
_PAGE = ("get_dom_snapshot", "get_browser_storage", "get_frontend_spans")
_BACKEND = ("search_logs", "get_service_topology", "get_metrics", "query_sql")
_CODE = ("list_source", "search_source", "read_source")
# Beyond a first look, the tools that a sound search for a cause in each layer may use.
_BY_LAYER = {
    "frontend": _PAGE,
    "edge": ("get_frontend_spans", "search_logs"),
    "backend": _BACKEND,
    "infrastructure": _BACKEND,
}


def label_of(
    scenario: Scenario,
    snapshot: Snapshot,
    observed: Observation,
    changes: Sequence[AppChange],
    found: Sequence[Sequence[CausalBlock]] = (),
) -> Label:
    """Raises CujbenchError if the snapshot lacks evidence that the scenario promises.

    `found` has the causal lines of a release, once for each way in which it can be fixed.
    """
    requests = [Request(**row) for row in snapshot.query(_REQUESTS)]
    causes: list[Cause] = []
    facts: list[Fact] = []
    hops, timings = [0], set()
    for number, fault in enumerate(scenario.spec.faults):
        if fault.decoy:
            continue
        struck = observed.rules[number].hits if fault.edge else []
        hits = [row for row, sent in zip(requests, observed.entries, strict=True) if sent in struck]
        for blocks in found or [()]:
            cause = cause_of(scenario, snapshot.manifest.taxonomy, fault, hits, changes, blocks)
            # A file that the snapshot leaves out, such as .env, has no blocks to be found.
            frozen = tuple(block for block in cause.blocks if block.file in snapshot.files(SOURCE))
            causes.append(cause := cause.model_copy(update={"blocks": frozen}))
            facts += facts_of(snapshot, fault, hits, cause.blocks)
        near = cause.layer in ("frontend", "edge")
        hops.append((0 if near else 1) if fault.hops is None else fault.hops)
        timings.add(fault.timing or _timing(fault, hits, observed.recording.last.step))

    least = _narrowest(scenario, causes)
    keys = {
        profile: _key(profile, PROFILES.index(profile) >= least, causes, facts)
        for profile in PROFILES
    }
    structure = Structure(
        signals=max(len(keys[PROFILES[least]].mandatory_tools), 1),
        hops=max(hops),
        timing=min(
            timings, key=("intermittent", "delayed", "immediate").index, default="immediate"
        ),
        faults=len(scenario.spec.faults),
    )
    blocks = [block for cause in causes for block in cause.blocks]
    return Label(
        snapshot=snapshot.id,
        digest=snapshot.digest,
        scenario=scenario.name,
        app=scenario.app.name,
        family=family_of(scenario),
        template=scenario.spec.template or scenario.name,
        split=scenario.spec.split,
        structure=structure,
        difficulty=structure.difficulty,
        categories=snapshot_categories(snapshot, blocks),
        injection=Injection(by="capture", causes=tuple(causes) or (Cause(**HEALTHY.model_dump()),)),
        profiles=keys,
    )


def unsupported(scenario: Scenario, label: Label) -> list[str]:
    """The profiles that ought to reveal a cause, but whose tools reach no evidence of one."""
    wide_enough = PROFILES[_narrowest(scenario, label.injection.causes) :]
    return [profile for profile in wide_enough if not label.profiles[profile].knowable]


def _narrowest(scenario: Scenario, causes: Sequence[Cause]) -> int:
    """The place of the first profile whose tools can reveal a cause."""
    pairs = zip(scenario.causes, causes, strict=False)  # A healthy label has a cause of `none`.
    names = [fault.knowable_from or _knowable_from(fault, cause) for fault, cause in pairs]
    return min(map(PROFILES.index, names or ["browser"]))


def _knowable_from(fault: Fault, cause: Cause) -> str:
    """A whole but wrong or late answer looks the same from the edge as from the service."""
    if fault.release:
        return "code"
    rule = fault.edge
    unanswered = rule and (rule.error or rule.block or rule.drop or rule.body == "truncated")
    return "browser" if unanswered or cause.layer == "frontend" else "full"


def _timing(
    fault: Fault, hits: Sequence[Request], last_step: int
) -> Literal["immediate", "delayed", "intermittent"]:
    if fault.edge and (fault.edge.rate < 1 or fault.edge.nth):
        return "intermittent"
    return "delayed" if hits and all(hit.step != last_step for hit in hits) else "immediate"


def _key(
    profile: str, knowable: bool, causes: Sequence[Cause], facts: Sequence[Fact]
) -> ProfileKey:
    offered = profile_tools(profile)
    groups, calls = [], []
    for fact in facts:
        reachable = {id_: call for id_, call in fact.calls.items() if call.tool in offered}
        group = fact.group.model_copy(update={"ids": tuple(reachable)})
        if reachable and group not in groups:
            groups.append(group)
            calls.append(reachable[group.ids[-1]])
    if not causes and _REPORT in offered:
        calls = [ReferenceCall(tool=_REPORT)]
    mandatory = {call.tool for call in calls}
    sound = {*_FIRST_LOOK, *(t for cause in causes for t in _BY_LAYER.get(cause.layer or "", ()))}
    sound |= set(_CODE if any(cause.blocks for cause in causes) else ())
    return ProfileKey(
        knowable=knowable and bool(groups or not causes),
        evidence=tuple(groups),
        calls=tuple(calls),
        mandatory_tools=tuple(tool for tool in offered if tool in mandatory),
        acceptable_tools=tuple(tool for tool in offered if tool in sound - mandatory),
    )
