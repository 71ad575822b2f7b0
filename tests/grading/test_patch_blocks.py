import pytest
from hypothesis import given
from hypothesis import strategies as st

from cujbench.grading.patch_blocks import causal_blocks

CLEAN = """\
import math


class Cart:
    def total(self):
        cents = sum(self.prices)
        cents -= self.discount
        return cents

    def clear(self):
        self.prices = []
        self.discount = 0


def ship(grams):
    return math.ceil(grams / 1000)
"""


def blocks(*edits):
    patched = CLEAN
    for old, new in edits:
        assert old in patched
        patched = patched.replace(old, new)
    return [(b.function, b.start_line, b.end_line) for b in causal_blocks("a.py", CLEAN, patched)]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([], []),
        ([("/ 1000", "/ 100")], [("ship", 16, 17)]),
        ([("-=", "+="), ("/ 1000", "")], [("Cart.total", 7, 8), ("ship", 16, 17)]),
        ([("sum(", "max("), ("return cents", "return -cents")], [("Cart.total", 6, 9)]),
        ([("        cents -= self.discount\n", "")], [("Cart.total", 6, 8)]),
        ([("        self.discount = 0\n", "")], [("Cart.clear", 11, 12)]),
        ([("math\n", "math\nimport time\n"), ("1000", "time.time()")], [("ship", 17, 18)]),
        ([("import math", "import cmath as math")], [("", 1, 2)]),
        ([(CLEAN, "")], [("", 1, 2)]),
    ],
    ids=[
        "no change",
        "one line",
        "two places",
        "near changes are one block",
        "a deletion is both neighbours",
        "a deletion stays in its function",
        "an import that serves the fault is left out",
        "an import alone counts",
        "an emptied file",
    ],
)
def test_blocks_are_the_changed_lines_of_the_patched_text(edits, expected):
    assert blocks(*edits) == expected


def test_line_ends_are_no_change():
    assert causal_blocks("a.py", CLEAN, CLEAN.replace("\n", "\r\n")) == []


@given(*[st.lists(st.sampled_from(["a", "b", "c", ""]), max_size=12)] * 2)
def test_any_change_gives_ordered_blocks_inside_the_file(clean, patched):
    found = causal_blocks("a.txt", "\n".join(clean), "\n".join(patched))
    assert bool(found) == ("\n".join(clean) != "\n".join(patched))
    ends = [line for block in found for line in (block.start_line, block.end_line)]
    assert ends == sorted(set(ends))
    assert all(1 <= line <= max(len(patched), 1) + 1 for line in ends)
