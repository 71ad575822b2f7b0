"""From the shifts since the onset to the service that most likely started them."""

import math
from collections import defaultdict
from collections.abc import Collection

from baselines.rules.case import Case, Verdict
from baselines.rules.shifts import Shift, shifts


def most_changed(
    case: Case, among: Collection[str] | None = None, at_least: float = 0
) -> Verdict | None:
    """The verdict on the service that changed most, leaving out what it only inherited."""
    by_service: dict[str, list[Shift]] = defaultdict(list)
    for shift in sorted(shifts(case), key=lambda shift: -shift.strength):
        if case.named(shift.service) and (among is None or shift.service in among):
            by_service[shift.service].append(shift)
    scores = {service: _score(found) for service, found in by_service.items()}
    if max(scores.values(), default=0) <= at_least:
        return None
    service = max(scores, key=scores.__getitem__)
    if by_service[service][0].signal == "behaviour":
        service = _origin(case, service, by_service)
    clear = [s for s in by_service[service] if s.strength >= by_service[service][0].strength / 2]
    strongest = sorted(clear, key=lambda shift: -shift.explains)[:3]
    return Verdict(
        case.named(service) or service,
        strongest[0].layer,
        strongest[0].type,
        " ".join(shift.reasoning for shift in strongest),
        tuple(shift.evidence for shift in strongest),
    )


def _score(found: list[Shift]) -> float:
    """Each signal counts once, as its shifts are one event seen again; each wire is its own.

    They add as independent errors do, so that several faint ones do not outweigh a clear one.
    """
    strongest = {
        shift.signal: shift.strength for shift in reversed(found) if shift.signal != "wire"
    }
    return math.hypot(*strongest.values(), *(s.strength for s in found if s.signal == "wire"))


def _origin(case: Case, service: str, by_service: dict[str, list[Shift]]) -> str:
    """A service misbehaves when one that it calls does, so go down while the change is as clear."""
    callees = defaultdict(list)
    for edge in case.rows("get_service_topology", "edges"):
        callees[edge["caller"]].append(edge["callee"])
    changed = {
        name: max((s.strength for s in found if s.signal == "behaviour"), default=0)
        for name, found in by_service.items()
    }
    floor, visited = changed[service] / 2, {service}
    while below := [c for c in callees[service] if c not in visited and changed.get(c, 0) > floor]:
        service = max(below, key=changed.__getitem__)
        visited.add(service)
    return service
