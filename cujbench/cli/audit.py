"""`cujbench audit`"""

import math
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from cujbench.cli.options import AsJson, Corpus, Suite
from cujbench.cli.output import print_json, print_table, printable
from cujbench.corpus.folders import choose_corpus
from cujbench.curation import Audit, audit
from cujbench.curation.audit import CHECKS
from cujbench.curation.audit.incidents.figures import IncidentFigures
from cujbench.curation.audit.incidents.scores import LIMIT, Estimate
from cujbench.curation.audit.incidents.shortcuts import SHORTCUTS
from cujbench.curation.audit.real.shortcuts import LIMITS
from cujbench.curation.audit.shortcuts import (
    ALL,
    DEEP,
    DEEP_FAMILIES,
    MIN_SCENARIOS,
    TREE,
    ShortcutScore,
)
from cujbench.reports.render.document import counted

_MAX_SHOWN = 20
_RULES = {
    "value": f"the limit is {LIMIT}",
    "low": f"one fails only if its whole interval is above {LIMIT}",
    None: "no limit applies",
}


def command(
    corpus: Corpus = None,
    suite: Suite = None,
    check: Annotated[
        list[str] | None, typer.Option(help=f"Only this check (repeatable): {', '.join(CHECKS)}.")
    ] = None,
    split: Annotated[str, typer.Option(help="The split whose shortcut scores to print.")] = ALL,
    as_json: AsJson = False,
) -> None:
    """Check a corpus for leaks, unreachable evidence, shortcuts, repeats and nondeterminism."""
    corpus = choose_corpus(corpus, suite)
    stderr = Console(stderr=True)
    with Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as bar:
        task = bar.add_task("Auditing", total=None)
        result = audit(
            corpus,
            tuple(name.lower() for name in check or CHECKS),
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        print_json(result.model_dump())
    else:
        _print_composition(result)
        _print_shortcuts(result, split.lower())
        _print_incident_shortcuts(result, split.lower())
        _print_real_shortcuts(result, split.lower())
        _print_checks(result)
    raise typer.Exit(0 if result.passed else 1)


def _print_composition(result: Audit) -> None:
    held = result.composition
    size = f"{held.bytes / 1e6:.1f} MB"
    if not held.incidents and not (held.real_bugs and held.real_bugs.count == held.snapshots):
        size = f"{held.templates} templates, {size}, {len(held.look_alikes)} look-alike pairs"
    print(f"{held.snapshots} snapshots ({held.unlabelled} unlabelled), {size}")
    if held.rejected:
        print(f"  left out: {held.rejected} more, whose label a person has rejected")
    for fact, counts in held.counts.items():
        _print_counts(fact, counts)
    if held.incidents:
        _print_incidents(held.incidents)
    if real := held.real_bugs:
        places = f"{counted(real.releases, 'release')} and {counted(real.causal_files, 'file')}"
        print(f"Real bugs: {real.count}, in {places}")
        print(f"  with a stack trace that ends in a causal file: {len(real.stack_ends_in_cause)}")


def _print_counts(fact: str, counts: dict[str, int]) -> None:
    if counts:
        print(printable(f"  {fact}: {', '.join(f'{n} {k}' for k, n in counts.items())}"))


def _print_incidents(held: IncidentFigures) -> None:
    print(f"{held.count} incidents, {held.no_cause_share:.0%} of them with no cause")
    if held.causes:
        print(
            f"  {held.causes} causes from {held.faults} faults: {held.journey_share:.0%} touch the "
            f"journey, {held.pixels_share:.0%} show only in pixels"
        )
    _print_counts("causes by kind", held.causes_by_kind)
    if held.fewest_of_a_test_fault:
        print(f"  fewest incidents of any test fault: {held.fewest_of_a_test_fault}")
    for name, each in held.an_incident.items():
        print(f"  {name} an incident: median {each.median:,} ({each.least:,} to {each.most:,})")


def _print_shortcuts(result: Audit, split: str) -> None:
    shown = [s for s in result.shortcuts if s.split == split or (s.shortcut, split) == (TREE, ALL)]
    groups = list(dict.fromkeys(score.group for score in shown))
    rows: dict[str, dict[str, str]] = {}
    for score in shown:
        name = f"{score.shortcut}{' (on test)' if score.split != split else ''}"
        rows.setdefault(name, {"scored on": score.metric})[score.group] = _rate(score)
    if rows:
        print(f"\nShortcuts on the split '{split}'; {DEEP} is {', '.join(DEEP_FAMILIES)}")
        columns = ["scored on", *groups]
        print_table(["", *columns], ([name, *map(row.get, columns)] for name, row in rows.items()))


def _print_real_shortcuts(result: Audit, split: str) -> None:
    shown = [score for score in result.real_shortcuts if score.split == split]
    rows: dict[str, list[str]] = {}
    for score in shown:
        rows.setdefault(score.shortcut, []).append(_rate(score))
    if rows:
        limits = " and ".join(f"{limit:.0%}" for limit in LIMITS.values())
        rule = f"the limits are {limits}" if shown[0].limit else f"limits need {MIN_SCENARIOS} bugs"
        print(printable(f"\nShortcuts on the real bugs of the split '{split}'; {rule}"))
        print_table(["", *LIMITS], ([name, *rates] for name, rates in rows.items()))


def _rate(score: ShortcutScore) -> str:
    if score.interval is None or score.group not in (ALL, DEEP):
        return f"{score.rate:.0%}"
    low, high = score.interval
    return f"{score.rate:.0%} [{math.floor(100 * low)}, {math.ceil(100 * high)}]"


def _print_incident_shortcuts(result: Audit, wanted: str) -> None:
    for split in dict.fromkeys(score.split for score in result.incident_shortcuts):
        if wanted not in (ALL, split):
            continue
        shown = [score for score in result.incident_shortcuts if score.split == split]
        profiles = list(dict.fromkeys(score.profile for score in shown))
        rows: dict[str, dict[str, str]] = {}
        for score in shown:
            rows.setdefault(score.shortcut, {})[score.profile] = _estimate(score.triage)
        place = f"of the split '{split}'" if split else "with no split"
        rule = _RULES[shown[0].limit_on]
        print(
            printable(f"\nShortcuts' triage on the {shown[0].triage.n} incidents {place}; {rule}")
        )
        print_table(["", *profiles], ([n, *map(row.get, profiles)] for n, row in rows.items()))
        if missing := [name for name in SHORTCUTS if name not in rows]:
            print(f"Not measured, with no dev split to learn from: {', '.join(missing)}")


def _estimate(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:.2f}"
    low, high = math.floor(100 * estimate.low) / 100, math.ceil(100 * estimate.high) / 100
    return f"{estimate.value:.2f} [{low:.2f}, {high:.2f}]"


def _print_checks(result: Audit) -> None:
    print()
    for name, problems in result.problems.items():
        print(f"{'FAIL' if problems else 'ok':4}  {name}")
        for problem in problems[:_MAX_SHOWN]:
            print(printable(f"        {problem}"))
        if len(problems) > _MAX_SHOWN:
            print(f"        and {len(problems) - _MAX_SHOWN} more: see --json")
