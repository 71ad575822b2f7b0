"""Whether real bugs repeat each other, or share a release across splits."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from cujbench.curation.audit.real.bug import Bug


def shared_lines(bugs: Sequence[Bug]) -> Iterator[str]:
    """Without a release's name, two bugs are of one release if the file has the same bytes."""
    for one, other in combinations(bugs, 2):
        shared = (
            f"{a.file}:{max(a.start_line, b.start_line)}"
            for a, b in product(one.blocks, other.blocks)
            if a.file == b.file
            and (one.release or one.digests[a.file]) == (other.release or other.digests[b.file])
            and max(a.start_line, b.start_line) < min(a.end_line, b.end_line)
        )
        if line := next(shared, None):
            yield f"{one.label.snapshot} and {other.label.snapshot} share the causal line {line}"


def shared_releases(bugs: Sequence[Bug]) -> Iterator[str]:
    """Whoever tunes on one bug of a release has read the source of the others."""
    splits: dict[str, set[str]] = {}
    for bug in bugs:
        if bug.release and bug.label.split:
            splits.setdefault(bug.release, set()).add(bug.label.split)
    for release, names in sorted(splits.items()):
        if len(names) > 1:
            yield f"the release {release} is in {' and '.join(sorted(names))}"
