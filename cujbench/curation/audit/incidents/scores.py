"""Playing the shortcuts on every incident, and holding their scores to a limit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from cujbench.corpus.folders import SUITES
from cujbench.corpus.labels import read_labels
from cujbench.curation.audit.entry import Entry
from cujbench.curation.audit.incidents.player import Player
from cujbench.curation.audit.incidents.shortcuts import SHORTCUTS, Knowledge
from cujbench.curation.audit.versions import Versions
from cujbench.episode.episode import DEFAULT_BUDGET
from cujbench.grading.clusters import clusters_of
from cujbench.grading.labels import Cause, Label
from cujbench.grading.triage import Claim, Triage, claims_in, triage
from cujbench.model import Model
from cujbench.reports.aggregate import Measure, curve_of
from cujbench.snapshot import open_snapshot
from cujbench.tools.claims import MAX_CLAIMS

LIMIT = 0.25
# In fewer incidents, two or three with no cause carry even claiming nothing past the limit.
MIN_INCIDENTS = 20
_CUTOFFS = (1, 2, 3, 5, 8, MAX_CLAIMS)

Plays = list[tuple[Label, list[Claim]]]


class Estimate(Model):
    """A mean over `n` incidents, with its 95% interval unless they are too few for one."""

    value: float
    low: float | None
    high: float | None
    n: int


class CurvePoint(Model):
    call: int
    f1: Estimate
    found: Estimate | None


class IncidentShortcut(Model):
    """One shortcut under one profile, on the incidents of one split or on those with none.

    It stopped at `most_claims` an incident, which scored best here. `limit_on` is the field of
    `triage` that must not pass the limit, or None where the score is only reported.
    """

    shortcut: str
    profile: str
    split: str | None
    most_claims: int
    triage: Estimate
    limit_on: Literal["value", "low"] | None
    curve: tuple[CurvePoint, ...]


def measure(entries: Sequence[Entry]) -> tuple[IncidentShortcut, ...]:
    """The shortcuts that learn are left out where there is no `dev` split of the app."""
    labelled = [(entry, entry.label) for entry in entries if entry.label]
    if not labelled:
        return ()
    dev = [label for _, label in labelled if label.split == "dev"]
    shipped = () if dev else read_labels(SUITES["incidents"]).values()
    dev += [label for label in shipped if label.split == "dev" and not label.rejected]
    versions = Versions(entries)
    plays: dict[tuple[str | None, str, str], Plays] = defaultdict(list)
    for entry, label in sorted(labelled, key=lambda pair: pair[1].split or ""):
        of_the_app = [other for other in dev if other.app == label.app]
        known = Knowledge(_lessons(label, of_the_app), versions, entry)
        with open_snapshot(entry.path) as snapshot:
            for name, shortcut in SHORTCUTS.items():
                for profile in shortcut.profiles if of_the_app or not shortcut.learns else ():
                    shortcut.play(player := Player(snapshot, profile), known)
                    claims = claims_in(player.episode.end().calls)
                    plays[label.split, name, profile].append((label, claims))
    return tuple(score_plays(*key, played) for key, played in plays.items())


def too_good(scores: Sequence[IncidentShortcut]) -> Iterator[str]:
    for score in scores:
        if score.limit_on and (getattr(score.triage, score.limit_on) or 0) > LIMIT + 1e-9:
            yield (
                f"{score.shortcut} scores {score.triage.value:.3f} under {score.profile} on "
                f"{score.triage.n} incidents (split: {score.split or 'none'}); the limit is {LIMIT}"
            )


def _lessons(label: Label, dev: Sequence[Label]) -> list[Cause]:
    """An incident of `dev` is played without its own faults, so that it foretells `test`."""
    own = {cause.fault for cause in label.causes} if label.split == "dev" else set()
    return [cause for other in dev for cause in other.causes if cause.fault not in own]


def score_plays(split: str | None, name: str, profile: str, plays: Plays) -> IncidentShortcut:
    """The shortcut is let off its later claims, wherever stopping sooner would score better."""
    longest = max(len(claims) for _, claims in plays)
    results: dict[int, list[tuple[Label, Triage]]] = {
        most: [(x, triage(claims[:most], x.causes, DEFAULT_BUDGET)) for x, claims in plays]
        for most in sorted({min(cutoff, longest) for cutoff in _CUTOFFS})
    }
    most = max(results, key=lambda most: sum(result.score for _, result in results[most]))
    scores = clusters_of((label, result.score) for label, result in results[most])
    decisive = split == "test" and len(plays) >= MIN_INCIDENTS
    return IncidentShortcut(
        shortcut=name,
        profile=profile,
        split=split,
        most_claims=most,
        triage=_estimate(Measure(tuple(scores), len(plays))),
        limit_on=None if split == "dev" else "value" if decisive else "low",
        curve=tuple(
            CurvePoint(
                call=p.call, f1=_estimate(p.f1), found=_estimate(p.found) if p.found else None
            )
            for p in curve_of(results[most])
        ),
    )


def _estimate(measure: Measure) -> Estimate:
    low, high = measure.interval or (None, None)
    return Estimate(value=measure.value, low=low, high=high, n=measure.n)
