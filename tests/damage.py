"""Valid files with one thing wrong, as strategies."""

import copy
from contextlib import suppress

from hypothesis import strategies as st

from cujbench.errors import CujbenchError

REMOVED = object()
# A value of each JSON type, and those at which a conversion, a column or an encoding gives out.
ODD = (
    *(REMOVED, None, True, 0, -1, 1.5, 2**63, 10**400, 1e300, float("nan"), float("inf")),
    *("", " ", "x", "7", "[", "\0", "\ud83d", "x" * 300, "0001-01-01T00:00:00+14:00"),
    *([], ["x"], [[1]], [None], [{}], {}, {"x": 1}),
)


def places(node, path=()):
    """The path to every node of a document."""
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from places(node[key], (*path, key))


def changed(document, path, value):
    holder = parent = [copy.deepcopy(document)]
    *above, last = (0, *path)
    for key in above:
        parent = parent[key]
    if value is REMOVED:
        del parent[last]
    else:
        parent[last] = copy.deepcopy(value)
    return holder[0] if holder else None


def damaged(document):
    """The document with one node replaced or removed."""
    paths = st.sampled_from(list(places(document)))
    return st.builds(changed, st.just(document), paths, st.sampled_from(ODD))


def garbled(data):
    """The bytes cut short, or with one of them changed."""

    def flipped(position, mask):
        return data[:position] + bytes([data[position] ^ mask]) + data[position + 1 :]

    positions = st.integers(0, len(data) - 1)
    return positions.map(lambda end: data[:end]) | st.builds(
        flipped, positions, st.integers(1, 255)
    )


def or_refused():
    """A refusal is a fair answer to a damaged file. Any other exception is a bug."""
    return suppress(CujbenchError)
