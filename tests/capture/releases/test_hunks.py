"""Hunks, their reduction, and the lines that they blame."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cujbench.capture.releases.blocks import blocks_of
from cujbench.capture.releases.hunks import Hunk, applied, hunks_between, is_in
from cujbench.capture.releases.reduce import reduced

CART = """import os


class Cart:
    limit = 3

    def add(self, item):
        self.items.append(item)
        self.save()
        return self

    def clear(self):
        self.items = []
        self.save()
        return self
"""
TEXTS = st.lists(st.sampled_from([b"a", b"b\n", b"\n", b"\x0c", b"\xff\n"])).map(b"".join)
TREES = st.dictionaries(st.sampled_from(["a.py", "b/c.txt", "d.js"]), TEXTS)


@given(TREES, TREES)
def test_all_the_hunks_make_the_fixed_release(buggy, fixed):
    made = buggy | applied(buggy, hunks_between(buggy, fixed))
    assert {name: data for name, data in made.items() if data is not None} == fixed


def test_other_line_ends_are_no_difference():
    assert not list(hunks_between({"a.py": b"a\nb\n"}, {"a.py": b"a\r\nb\r\n"}))


def reduce_with(count, passes):
    hunks = [Hunk(f"{n // 8}.py", n, n, (), f"f{n // 2}") for n in range(count)]
    asked = set()

    async def test(tried):
        asked.add(numbers := frozenset(hunk.start for hunk in tried))
        return passes(numbers)

    return {hunk.start for hunk in asyncio.run(reduced(hunks, test))}, len(asked)


@given(st.sets(st.integers(0, 255), min_size=1, max_size=4))
def test_the_needed_hunks_are_found_in_few_runs(needed):
    found, runs = reduce_with(256, needed.issubset)
    assert found == needed
    assert runs <= 18 * len(needed)


@given(st.integers(0, 11), st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11))))
def test_no_hunk_can_be_taken_from_the_result_though_some_need_others(fix, uses):
    def passes(tried):
        return fix in tried and all(used in tried for user, used in uses if user in tried)

    found, _ = reduce_with(12, passes)
    assert passes(found)
    assert not any(passes(found - {one}) for one in found)


def test_a_renaming_on_both_sides_of_the_fix_is_not_kept():
    hunks = [Hunk("a.py", n, n, (), "search") for n in range(3)]
    before, fix, after = hunks

    async def passes(tried):
        return fix in tried and (before in tried) == (after in tried)

    assert asyncio.run(reduced(hunks, passes)) == [fix]


def blamed(*edits, **added):
    fixed = CART
    for old, new in edits:
        fixed = fixed.replace(old, new, 1)
    buggy = {"cart.py": CART.encode()}
    hunks = list(hunks_between(buggy, {"cart.py": fixed.encode(), **added}))
    return [(b.start_line, b.end_line, b.function, b.places) for b in blocks_of(buggy, hunks)]


def test_imports_helpers_and_new_files_that_a_fix_uses_are_not_blamed():
    assert blamed(
        ("import os\n", "import os\nfrom stock import (\n    held,\n)\n"),
        ("    def clear", "    def fresh(self, item):\n        return held(item)\n\n    def clear"),
        ("append(item)", "append(self.fresh(item))"),
        stock=b"def held(item): ...\n",
    ) == [(8, 9, "Cart.add", ())]


def test_a_variable_that_a_fix_brings_in_is_not_blamed_but_a_value_that_it_mends_is():
    use = ("self.items = []", "self.items = kept")
    new = ("limit = 3\n", "limit = 3\n    # Gifts stay.\n    kept = [\n        1,\n    ]\n")
    assert blamed(new, use) == [(13, 14, "Cart.clear", ())]
    mended = ("append(item)\n", "append(item)\n        limit = 4\n")
    assert len(blamed(mended, ("self.items = []", "self.items = [0] * limit"))) == 2


def test_a_closing_tag_that_goes_with_its_opening_is_not_blamed():
    buggy = {"a.html": b"{% with a=b|slug %}\n<h1>\n{{ a }}\n</h1>\n{% endwith %}\n"}
    hunks = list(hunks_between(buggy, {"a.html": b"<h1>\n{{ a }}\n</h1>\n"}))
    assert [(block.start_line, block.end_line) for block in blocks_of(buggy, hunks)] == [(1, 2)]


def test_an_import_is_blamed_if_it_is_the_whole_fix():
    assert blamed(("import os", "import posix as os")) == [(1, 2, "", ())]


def test_a_missing_line_is_its_neighbours_and_could_stand_anywhere_near_in_its_function():
    edit = ("append(item)\n", "append(item)\n        self.count += 1\n")
    assert blamed(edit) == [(8, 10, "Cart.add", ((7, 11),))]


def test_a_missing_method_is_its_class_and_could_stand_between_any_two_methods():
    edit = ("    def clear", "    def __len__(self):\n        return 0\n\n    def clear")
    assert blamed(edit) == [(4, 5, "Cart", ((4, 8), (10, 13), (15, 16)))]


def test_a_fix_that_only_adds_a_file_blames_nothing():
    assert blamed(page=b"<p>") == []


@pytest.mark.parametrize(
    ("function", "inside"), [("Cart.add", True), ("", True), ("Cart.add_all", False)]
)
def test_a_function_is_named_with_or_without_its_class(function, inside):
    hunk = Hunk("cart.py", 0, 0, (), function)
    assert is_in(hunk, ["add"]) == is_in(hunk, ["Cart.add"]) == inside
    assert is_in(hunk, ["Cart"])
