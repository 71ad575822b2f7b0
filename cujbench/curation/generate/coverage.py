"""What a corpus should hold, and what it still lacks."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cujbench.errors import CujbenchError
from cujbench.grading.labels import Cause

SHARES = {
    "healthy": 10.0,
    "edge": 30.0,
    "flag": 15.0,
    "frontend_patch": 10.0,
    "backend_patch": 20.0,
    "compound": 15.0,
}


@dataclass(frozen=True)
class Held:
    """A scenario of the corpus. `recipe` is its app, journey and faults, where they are known."""

    app: str | None
    family: str | None
    template: str
    recipe: str | None = None
    causes: tuple[Cause, ...] = ()


def shares(targets: Sequence[str], possible: Collection[str]) -> dict[str, float]:
    """The weights that `FAMILY=WEIGHT` texts give, or else the usual ones of possible families."""
    if not targets:
        return {family: share for family, share in SHARES.items() if family in possible}
    weights = {}
    for target in targets:
        name, _, number = target.partition("=")
        family = name.strip().lower().replace("-", "_")
        if family not in possible:
            choices = ", ".join(name for name in SHARES if name in possible)
            raise CujbenchError(f"--target {target}: the family must be one of {choices}")
        try:
            weights[family] = float(number.strip().removesuffix("%") or 1)
        except ValueError:
            weights[family] = math.nan
        if not 0 < weights[family] < 1e9:
            raise CujbenchError(f"--target {target}: the weight must be a number above 0")
    return weights


def gaps(held: Sequence[Held], weights: Mapping[str, float], size: int) -> Counter[str]:
    """How many of each family to add, so that a corpus of `size` comes closest to the weights."""
    have, wanted = Counter(scenario.family for scenario in held), Counter[str]()
    for _ in range(size - len(held)):
        # Sainte-Laguë's rule, which favours neither large nor small shares.
        wanted[max(weights, key=lambda f: weights[f] / (2 * (have[f] + wanted[f]) + 1))] += 1
    return wanted
