"""Whether scenarios repeat each other, within a corpus or across its splits."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from cujbench.capture.spec import ScenarioSpec
from cujbench.capture.spec.faults import Fault, status_type
from cujbench.corpus.folders import CANDIDATES, SCENARIOS, archive_paths
from cujbench.curation.audit.entry import Entry
from cujbench.files import read_yaml
from cujbench.grading.labels import Label
from cujbench.snapshot import open_snapshot

_ACTION = {"edge", "flag", "patch", "release"}


def duplicates(corpus: Path, entries: Sequence[Entry]) -> Iterator[str]:
    """Snapshots with the same evidence, and scenarios with the same journey and faults."""
    evidence, ids = [], {entry.id for entry in entries}
    for path in archive_paths(corpus):
        with open_snapshot(path) as snapshot:
            if snapshot.id in ids and (members := tuple(snapshot.manifest.members.values())):
                evidence.append((members, str(path.relative_to(corpus))))
    for names in _shared(evidence):
        yield f"the same evidence is in {' and '.join(names)}"
    recipes = ((recipe(spec), label.snapshot) for label, spec in _specs(corpus, entries))
    for names in _shared(recipes):
        yield f"{' and '.join(names)} have the same journey and faults"
    incidents = (e.label for e in entries if e.label and e.label.incident and e.label.causes)
    for names in _shared((frozenset(c.fault for c in x.causes), x.snapshot) for x in incidents):
        yield f"{' and '.join(names)} have the same faults"


def recipe(spec: ScenarioSpec) -> str:
    """Equal for two scenarios with the same app, journey and faults."""
    return json.dumps([spec.app, spec.journey, sorted(map(_action, spec.faults))])


def splits(corpus: Path, entries: Sequence[Entry]) -> Iterator[str]:
    """Templates and faults that are in two splits, by their names or by what they do."""
    labels = [entry.label for entry in entries if entry.label]
    uses = [(f"the template {x.template}", x.split) for x in labels if not x.incident]
    uses += [(f"the fault {c.fault}", x.split) for x in labels if x.incident for c in x.causes]
    for label, spec in _specs(corpus, entries):
        if label.healthy:
            uses.append((f"the healthy journey {spec.journey} of {spec.app}", label.split))
        else:
            uses += [(way, label.split) for f in spec.faults for way in _ways(f, spec, label)]
    found = defaultdict(set)
    for way, split in uses:
        if split:
            found[way].add(split)
    for way, names in sorted(found.items()):
        if len(names) > 1:
            yield f"{way} is in {' and '.join(sorted(names))}"


def _specs(corpus: Path, entries: Sequence[Entry]) -> Iterator[tuple[Label, ScenarioSpec]]:
    """The labels whose scenario the corpus keeps in `scenarios/` or `candidates/`."""
    kept = [file for name in (SCENARIOS, CANDIDATES) for file in (corpus / name).glob("*.y*ml")]
    files = {path.stem: path for path in kept}
    for entry in entries:
        if entry.label and entry.label.scenario in files:
            yield entry.label, read_yaml(files[entry.label.scenario], ScenarioSpec)


def _action(fault: Fault) -> str:
    return fault.model_dump_json(include=_ACTION)


def _ways(fault: Fault, spec: ScenarioSpec, label: Label) -> list[str]:
    """What a fault does, whatever its target or value. A compound's name would hide it."""
    if fault.flag:
        return [f"the flag {fault.flag.name} of {spec.app}"]
    if fault.edge is None:
        return [f"the edit of {e.file} in {spec.app} at {e.find[:60]!r}" for e in fault.patch]
    rule, causes = fault.edge, [f for f in spec.faults if not f.decoy]
    if fault in causes and len(causes) == len(label.causes):
        kind = label.causes[causes.index(fault)].type
    elif rule.error:
        kind = fault.type or status_type(rule.error)
    else:
        kind = fault.type
    return [f"the edge mechanism {rule.body or rule.mechanism} as {kind}"]


def _shared(pairs: Iterable[tuple[Hashable, str]]) -> list[list[str]]:
    groups = defaultdict(list)
    for key, name in pairs:
        groups[key].append(name)
    return [names for names in groups.values() if len(names) > 1]
