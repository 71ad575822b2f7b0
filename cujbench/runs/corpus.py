"""The snapshots of a corpus, each with its label where it has one."""

from dataclasses import dataclass
from pathlib import Path

from cujbench.errors import CujbenchError
from cujbench.grading.labels import Label, read_labels
from cujbench.snapshot import archives, default_corpus, open_snapshot


@dataclass(frozen=True)
class Scenario:
    id: str
    path: Path
    digest: str
    label: Label | None


def read_corpus(corpus: Path | None = None) -> dict[str, Scenario]:
    """By id, in order. Raises CujbenchError for a label that belongs to other evidence."""
    corpus = corpus or default_corpus()
    paths, labels = archives(corpus), read_labels(corpus)
    scenarios = {}
    for name, path in paths.items():
        with open_snapshot(path) as snapshot:
            scenarios[name] = Scenario(name, path, snapshot.digest, labels.get(name))
        if name in labels:
            check_label(labels[name], snapshot.digest)
    return scenarios


def check_label(label: Label, digest: str) -> None:
    if label.digest != digest:
        raise CujbenchError(
            f"the label of {label.snapshot} was made for other evidence: it names the digest "
            f"{label.digest[:12]}, and the snapshot has {digest[:12]}. Label the snapshot again"
        )
