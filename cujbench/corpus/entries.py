"""The snapshots of a corpus, each with its label where it has one."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cujbench.corpus.folders import archive_paths, default_corpus
from cujbench.corpus.labels import read_labels
from cujbench.errors import CujbenchError
from cujbench.grading.labels import Cause, Label, all_real
from cujbench.grading.scores import FIELDS
from cujbench.model import Model
from cujbench.snapshot import Taxonomy, open_snapshot
from cujbench.tools.profiles import blocks_only

A = TypeVar("A", bound=Model)


@dataclass(frozen=True)
class CorpusEntry:
    id: str
    path: Path
    digest: str
    taxonomy: Taxonomy
    label: Label | None


def read_corpus(corpus: Path | None = None) -> dict[str, CorpusEntry]:
    """By id, in order. Raises CujbenchError for a label that belongs to other evidence."""
    corpus = corpus or default_corpus()
    paths, labels = archive_paths(corpus), read_labels(corpus)
    scenarios: dict[str, CorpusEntry] = {}
    for path in paths:
        with open_snapshot(path) as snapshot:
            if (name := snapshot.id) in scenarios:
                continue
            taxonomy, label = snapshot.manifest.taxonomy, labels.get(name)
            if label is not None:
                check_label(label, snapshot.digest)
                label = _resolved_label(label, taxonomy)
            scenarios[name] = CorpusEntry(name, path.absolute(), snapshot.digest, taxonomy, label)
    return dict(sorted(scenarios.items()))


def is_source_alone(corpus: Path | None = None) -> bool:
    """Whether every snapshot is a report and source alone, as DistDebug-Bench's are."""
    paths = archive_paths(corpus or default_corpus())
    for path in paths:
        with open_snapshot(path) as snapshot:
            if not blocks_only(snapshot):
                return False
    return bool(paths)


def is_real_bugs(corpus: Path | None = None) -> bool:
    """Whether there are labels, and each is of a real bug."""
    return all_real(read_labels(corpus or default_corpus()).values())


def labelled(scenarios: Iterable[CorpusEntry], split: str | None = None) -> list[CorpusEntry]:
    """Those with a label, within the split. Raises CujbenchError if there are none."""
    scenarios = list(scenarios)
    labels = {s.id: s.label for s in scenarios if s.label}
    if not scenarios:
        raise CujbenchError("the corpus has no snapshots (.cuj files)")
    if not labels:
        raise CujbenchError(
            f"none of the corpus's {len(scenarios)} snapshots has a label: write labels with "
            "`cujbench label`, or use `cujbench diagnose`, which needs none"
        )
    splits = {name: (label.split or "").lower() for name, label in labels.items()}
    if split and split.lower() not in splits.values():
        known = ", ".join(sorted(set(splits.values()) - {""})) or "none"
        raise CujbenchError(f"the corpus has no split {split!r}; its splits are: {known}")
    return [s for s in scenarios if s.label and (not split or splits[s.id] == split.lower())]


def scored(scenarios: Iterable[CorpusEntry]) -> list[CorpusEntry]:
    """Those whose label no person has rejected. Raises CujbenchError if there are none."""
    if kept := [s for s in scenarios if not (s.label and s.label.rejected)]:
        return kept
    raise CujbenchError("a person has rejected each of these labels, so there is nothing to score")


def check_label(label: Label, digest: str) -> None:
    if label.digest != digest:
        raise CujbenchError(
            f"the label of {label.snapshot} was made for other evidence: it names the digest "
            f"{label.digest[:12]}, and the snapshot has {digest[:12]}. Label the snapshot again"
        )


def resolved(answer: A, taxonomy: Taxonomy) -> A:
    """With each alias replaced by its name. A value that the taxonomy lacks stays as it is."""
    values = {field: value for field in FIELDS if (value := getattr(answer, field))}
    names: dict[str, str] = {
        field: taxonomy.resolve(field, value) or value for field, value in values.items()
    }
    return answer.model_copy(update=names)


def _resolved_label(label: Label, taxonomy: Taxonomy) -> Label:
    layers = {"injection": label.injection, "verification": label.verification}
    update = {
        name: layer.model_copy(
            update={"causes": tuple(_resolved_cause(cause, taxonomy) for cause in layer.causes)}
        )
        for name, layer in layers.items()
        if layer
    }
    if label.verification:
        verdicts = tuple(
            v.model_copy(update={"correction": v.correction and resolved(v.correction, taxonomy)})
            for v in label.verification.verdicts
        )
        update["verification"] = update["verification"].model_copy(update={"verdicts": verdicts})
    return label.model_copy(update=update)


def _resolved_cause(cause: Cause, taxonomy: Taxonomy) -> Cause:
    alternatives = tuple(resolved(answer, taxonomy) for answer in cause.alternatives)
    return resolved(cause, taxonomy).model_copy(update={"alternatives": alternatives})
