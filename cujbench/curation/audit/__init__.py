"""The audit: whether a corpus's scores would have to be earned."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cujbench.corpus.entries import read_corpus, scored
from cujbench.corpus.folders import default_corpus
from cujbench.curation.audit import determinism, leaks, overlap, shortcuts, solvable
from cujbench.curation.audit.composition import Composition, composition
from cujbench.curation.audit.entry import Entry, read_entry
from cujbench.curation.audit.incidents import scores as incident_scores
from cujbench.curation.audit.incidents.side_channels import tells
from cujbench.curation.audit.real import leaks as real_leaks
from cujbench.curation.audit.real import overlap as real_overlap
from cujbench.curation.audit.real import shortcuts as real_shortcuts
from cujbench.curation.audit.real.bug import Bug, read_bug
from cujbench.curation.audit.shortcuts import ShortcutScore
from cujbench.errors import CujbenchError
from cujbench.model import Model, added
from cujbench.snapshot import open_snapshot

CHECKS = ("leaks", "solvable", "shortcuts", "duplicates", "splits", "determinism")


class Audit(Model):
    """`problems` has a list for every check that was run; an empty one is a pass.

    Incidents have shortcuts of their own, which are played only if `shortcuts` is checked.
    Real bugs have theirs in `real_shortcuts`.
    """

    passed: bool
    problems: dict[str, list[str]]
    shortcuts: list[ShortcutScore]
    composition: Composition
    incident_shortcuts: tuple[incident_scores.IncidentShortcut, ...] = added(())
    real_shortcuts: tuple[ShortcutScore, ...] = added(())


def audit(
    corpus: Path | None = None,
    checks: tuple[str, ...] = CHECKS,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Audit:
    """Audit a corpus folder. Raises CujbenchError if a snapshot or a label cannot be read."""
    if unknown := [name for name in checks if name not in CHECKS]:
        raise CujbenchError(f"{unknown[0]!r} is not a check; choose from {', '.join(CHECKS)}")
    corpus = corpus or default_corpus()
    if not (held := read_corpus(corpus)):
        raise CujbenchError(f"there is no snapshot in {corpus}")
    scenarios = scored(held.values())

    problems: dict[str, list[str]] = {name: [] for name in CHECKS if name in checks}

    def note(check: str, find: Callable[..., Iterable[str]], *arguments: object) -> None:
        if check in problems:
            problems[check] += find(*arguments)

    entries: list[Entry] = []
    bugs: list[Bug] = []
    with ThreadPoolExecutor(1) as background:
        elsewhere = background.submit(
            determinism.digests_elsewhere, scenarios if "determinism" in checks else []
        )
        digests = {}
        for scenario in scenarios:
            with open_snapshot(scenario.path) as snapshot:
                snapshot.verify()
                entries.append(read_entry(snapshot, scenario.label))
                probed = "leaks" in checks or "determinism" in checks
                calls = determinism.probe(snapshot, scenario.label) if probed else []
                digests[scenario.id] = determinism.digests(calls)
                note("leaks", leaks.chosen_id, snapshot)
                if scenario.label and scenario.label.release:
                    bugs.append(read_bug(snapshot, scenario.label))
                    note("leaks", real_leaks.words, snapshot, scenario.label, calls)
                else:
                    note("leaks", leaks.words, snapshot, scenario.label, calls)
                note("solvable", solvable.check, snapshot, scenario.label)
                note("determinism", determinism.canonical, snapshot)
            progress(len(entries), len(scenarios))
        note("determinism", _differences, digests, elsewhere.result())

    incidents = [entry for entry in entries if entry.outline]
    others = [entry for entry in entries if not entry.outline]
    scores = shortcuts.measure([e for e in others if not (e.label and e.label.release)])
    located = tuple(real_shortcuts.measure(bugs))
    played = incident_scores.measure(incidents) if "shortcuts" in checks else ()
    note("leaks", leaks.side_channels, others)
    note("leaks", tells, incidents)
    note("shortcuts", shortcuts.too_good, [*scores, *located])
    note("shortcuts", real_shortcuts.too_many_stacks, bugs)
    note("shortcuts", incident_scores.too_good, played)
    note("duplicates", overlap.duplicates, corpus, entries)
    note("duplicates", real_overlap.shared_lines, bugs)
    note("splits", overlap.splits, corpus, entries)
    note("splits", real_overlap.shared_releases, bugs)
    return Audit(
        passed=not any(problems.values()),
        problems=problems,
        shortcuts=scores,
        composition=composition(entries, bugs, rejected=len(held) - len(scenarios)),
        incident_shortcuts=played,
        real_shortcuts=located,
    )


def _differences(
    here: dict[str, dict[str, str]], elsewhere: dict[str, dict[str, str]]
) -> Iterator[str]:
    for id, digests in elsewhere.items():
        for call, digest in digests.items():
            if here[id].get(call) != digest:
                yield f"{id}: {call} returns other bytes in another process"
