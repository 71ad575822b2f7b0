"""Reducing a set of hunks that fixes a bug to one from which none can be taken."""

from collections.abc import Awaitable, Callable, Hashable, Sequence

from cujbench.capture.releases.hunks import Hunk

Test = Callable[[Sequence[Hunk]], Awaitable[bool]]
# Hunks of one function may make sense only together, as an opening and a closing bracket do.
_LEVELS: tuple[Callable[[Hunk], Hashable], ...] = (
    lambda hunk: hunk.file,
    lambda hunk: (hunk.file, hunk.function),
    lambda hunk: hunk,
)


async def reduced(hunks: Sequence[Hunk], passes: Test) -> list[Hunk]:
    """All of `hunks` must pass, and none must not. `passes` may be asked the same twice."""
    kept = list(hunks)
    for unit in _LEVELS:
        kept = await _without_spare(kept, unit, passes)
    # A hunk may have been needed only by one that went after it was tried.
    while (fewer := await _without_spare(kept, _LEVELS[-1], passes)) != kept:
        kept = fewer
    # Hunks that need only each other, as those of a renaming do, cannot go one at a time.
    if len(kept) > 2:
        for hunk in kept:
            if await passes([hunk]):
                return [hunk]
    return kept


async def _without_spare(
    kept: list[Hunk], unit: Callable[[Hunk], Hashable], passes: Test
) -> list[Hunk]:
    """Try to do without each half of the units, and halve again what turns out to be needed."""
    waiting = [list(dict.fromkeys(map(unit, kept)))]
    while waiting:
        units = waiting.pop()
        spare = set(units)
        rest = [hunk for hunk in kept if unit(hunk) not in spare]
        if rest and await passes(rest):
            kept = rest
        elif len(units) > 1:
            # The later half goes first, since imports and helpers stand above their uses.
            waiting += [units[: len(units) // 2], units[len(units) // 2 :]]
    return kept
