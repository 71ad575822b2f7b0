"""Finding the cause of a real bug by experiment: which of the fix's hunks does the journey need?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cujbench.capture.app.programs import ProgramFailed
from cujbench.capture.evidence import frozen_source
from cujbench.capture.outcome import has_symptom, refusal
from cujbench.capture.plan import Plan
from cujbench.capture.releases.blocks import blocks_of
from cujbench.capture.releases.hunks import Hunk, applied, hunks_between, is_in
from cujbench.capture.releases.install import Pair
from cujbench.capture.releases.reduce import reduced
from cujbench.capture.spec import Scenario
from cujbench.capture.stage import Progress, run_control
from cujbench.errors import CujbenchError
from cujbench.grading.labels import CausalBlock, ControlRun, Release
from cujbench.ingest.source import source_patterns

MAX_RUNS = 100
_NO_CHANGES = Plan((), ())


@dataclass(frozen=True)
class Fix:
    """`causes` has two sets of lines if mending either makes the journey pass, and else one."""

    release: Release
    control: ControlRun
    causes: tuple[tuple[CausalBlock, ...], ...]


async def find_fix(pair: Pair, say: Progress) -> Fix:
    """Raises CujbenchError unless the fixed release passes, and some of its hunks alone do too."""
    buggy = frozen_source(pair.buggy)
    hunks = _searched(pair.buggy, buggy, frozen_source(pair.fixed))
    say("control run with the fixed release")
    control = await run_control(pair.fixed, _NO_CHANGES)
    if has_symptom(pair.fixed, control.recording):
        raise refusal("the fixed release has a symptom too", control)

    trials = _Trials(pair.buggy, buggy, hunks, say)
    sets = [await reduced(hunks, trials.passes)]
    await trials.require(sets[0])
    others = [hunk for hunk in hunks if hunk not in sets[0]]
    if others and await trials.passes(others):
        sets.append(await reduced(others, trials.passes))
    causes = tuple(filter(None, (blocks_of(buggy, needed) for needed in sets)))
    if not causes:
        raise CujbenchError(f"refused: the fix only adds {sets[0][0].file}, so no line is at fault")
    for blocks in causes:
        say("the cause is in " + ", ".join(map(_described, blocks)))
    counts = {"searched": len(hunks), "needed": len(sets[0]), "runs": len(trials.results)}
    return Fix(
        pair.names.model_copy(update=counts),
        ControlRun(faults=(), steps_passed=len(control.recording.steps), symptom=False),
        causes,
    )


def _searched(
    scenario: Scenario, buggy: Mapping[str, bytes], fixed: Mapping[str, bytes]
) -> list[Hunk]:
    releases = scenario.releases
    assert releases is not None
    named = source_patterns(releases.files or ["*"])
    narrowed = ({n: side[n] for n in side if named.match_file(n)} for side in (buggy, fixed))
    hunks = list(hunks_between(*narrowed))
    if releases.functions:
        hunks = [hunk for hunk in hunks if is_in(hunk, releases.functions)]
    if not hunks:
        within = ", ".join([*releases.files, *releases.functions]) or "the source that is frozen"
        raise CujbenchError(f"refused: the two releases do not differ in {within}")
    return hunks


def _described(block: CausalBlock) -> str:
    notes = [*filter(None, [block.function]), *(["code is missing"] if block.places else [])]
    where = f"{block.file}:{block.start_line}-{block.end_line - 1}"
    return f"{where} ({'; '.join(notes)})" if notes else where


class _Trials:
    """Runs of the journey on the buggy release with some hunks applied. None is made twice."""

    def __init__(
        self, scenario: Scenario, source: Mapping[str, bytes], searched: list[Hunk], say: Progress
    ) -> None:
        self.results: dict[frozenset[Hunk], CujbenchError | None] = {}
        self._scenario, self._source, self._searched, self._say = scenario, source, searched, say

    async def passes(self, hunks: Sequence[Hunk]) -> bool:
        # If neither half has passed, the whole may not either, and a search would be in vain.
        if len(self.results) == 2 and all(self.results.values()):
            await self.require(self._searched)
        return await self._failure(hunks) is None

    async def require(self, hunks: Sequence[Hunk]) -> None:
        if failure := await self._failure(hunks):
            raise failure

    async def _failure(self, hunks: Sequence[Hunk]) -> CujbenchError | None:
        key = frozenset(hunks)
        if key not in self.results:
            if len(self.results) == MAX_RUNS:
                raise CujbenchError(
                    f"refused: {MAX_RUNS} runs did not find the cause. "
                    "Narrow the search with `files` or `functions`"
                )
            self.results[key] = await self._run(hunks)
            outcome = "fails" if self.results[key] else "passes"
            self._say(f"with {len(hunks)} of {len(self._searched)} hunks the journey {outcome}")
        return self.results[key]

    async def _run(self, hunks: Sequence[Hunk]) -> CujbenchError | None:
        mended = replace(self._scenario.installed, changed=applied(self._source, hunks))
        try:
            observed = await run_control(replace(self._scenario, installed=mended), _NO_CHANGES)
        except ProgramFailed as failure:
            return ProgramFailed(f"refused: with the searched hunks, {failure}", failure.program)
        if not has_symptom(self._scenario, observed.recording):
            return None
        return refusal(
            "the searched hunks do not fix the bug. Widen `files`, `functions` or the source that "
            "is frozen",
            observed,
        )
