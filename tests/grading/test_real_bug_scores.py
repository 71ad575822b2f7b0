"""Localization of a block that is short, or that stands for missing code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cujbench.grading.code_scores import score_blocks, score_code
from cujbench.grading.labels import CausalBlock, Cause, Injection, Label, Release
from cujbench.tools import Block, Diagnosis

FILE = "wiki/views.py"


def causal(start, end, *places, function="Page.save", file=FILE):
    return CausalBlock(file=file, start_line=start, end_line=end, places=places, function=function)


def scores(answer, *causes, real=True):
    """An answer is a list of first and last lines, which a function and a file may follow."""
    label = Label(
        snapshot="s",
        digest="",
        template="t",
        release=Release() if real else None,
        injection=Injection(by="test", causes=[Cause(blocks=blocks) for blocks in causes]),
    )
    fields = ("start_line", "end_line", "function", "file")
    blocks = [Block(**{"file": FILE} | dict(zip(fields, b, strict=False))) for b in answer]
    return score_code(Diagnosis(blocks=blocks), label)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ([(50, 51)], 1),
        ([(41, 41)], 1),
        ([(55, 59)], 1),
        ([(50, 59)], 0.5),
        ([(58, 61)], 0.5),
        ([(40, 59)], 0.25),
        ([(1, 500)], 0.01),
        ([(60, 61)], 0),
        ([(42, 43), (90, 91)], 0.5),
    ],
)
def test_missing_code_is_found_anywhere_that_it_could_stand(answer, expected):
    assert scores(answer, [causal(50, 52, (40, 60))]).localization == expected


@pytest.mark.parametrize(
    ("lines", "real", "stored"),
    [
        ((20, 20), 1, 1),
        ((19, 20), 1, 1 / 2),
        ((20, 22), 1, 1 / 3),
        ((18, 23), 1 / 2, 1 / 6),
        ((21, 22), 0, 0),
    ],
)
def test_a_real_bugs_one_line_may_be_named_with_two_more(lines, real, stored):
    assert scores([lines], [causal(20, 21)]).localization == real
    assert scores([lines], [causal(20, 21)], real=False).localization == stored


def test_of_two_causes_the_better_one_counts():
    causes = [causal(20, 21), causal(30, 31)], [causal(50, 52, (40, 60))]
    assert scores([(44, 46)], *causes).localization == 1
    assert scores([(20, 20)], *causes).localization == 0.5


@pytest.mark.parametrize(
    ("answer", "file", "function"),
    [
        ([(19, 21)], 1, 1),
        ([(19, 21, "another")], 1, 1),
        ([(25, 40, "save")], 1, 1),
        ([(1, 500)], 1, 0),
        ([(20, 20), (90, 95, "Page.delete")], 1, 0.5),
        ([(20, 20), (1, 2, "Page.save", "wiki/forms.py")], 0.5, 0.5),
        ([(20, 20, "Page.save", "views.py")], 0, 0),
        ([], 0, 0),
    ],
)
def test_files_and_functions_are_scored_as_lines_are(answer, file, function):
    got = scores(answer, [causal(20, 21)])
    assert (got.file_localization, got.function_localization) == (file, function)


@st.composite
def gaps(draw):
    line = draw(st.integers(40, 80))
    place = line - draw(st.integers(0, 30)), line + 2 + draw(st.integers(0, 30))
    elsewhere = st.integers(1, 200).map(lambda start: (start, start + 7))
    return causal(line, line + 2, place, *draw(st.lists(elsewhere, max_size=2)))


BLOCKS = st.lists(
    gaps() | st.builds(lambda n, size: causal(n, n + size), st.integers(2, 120), st.integers(0, 8)),
    min_size=1,
    max_size=3,
)
ANSWERS = st.lists(
    st.builds(lambda n, more: (n, n + more), st.integers(1, 130), st.integers(0, 12)), max_size=4
)


@given(gaps(), st.data())
def test_any_few_lines_of_a_place_are_a_full_answer(gap, data):
    start, end = data.draw(st.sampled_from(gap.places))
    lines = data.draw(st.sets(st.integers(start, end - 1), min_size=1, max_size=5))
    assert scores([(n, n) for n in lines], [gap]).localization == 1


@given(BLOCKS, st.integers(1, 100), st.integers(0, 10**9))
def test_a_wide_answer_earns_only_the_few_lines_that_each_block_allows(gold, start, more):
    allowed = sum(max(5, block.end_line - block.start_line) for block in gold)
    assert scores([(start, start + more)], gold).localization <= allowed / (more + 1)


@given(BLOCKS, ANSWERS)
def test_only_the_set_of_lines_counts_and_never_for_less_than_without_a_margin(gold, answer):
    got = scores(answer, gold).localization
    split = [(n, n) for first, last in answer for n in range(first, last + 1)]
    assert scores(split[::-1] + answer, gold[::-1]).localization == got
    plain = [block.model_copy(update={"places": ()}) for block in gold]
    assert scores(answer, plain, real=False).localization <= got <= 1


@given(BLOCKS, ANSWERS)
def test_without_a_release_or_places_it_is_the_product_of_the_two_shares(gold, answer):
    gold = [causal(b.start_line, b.end_line + 1) for b in gold]
    each = [set(range(b.start_line, b.end_line)) for b in gold]
    named = {n for first, last in answer for n in range(first, last + 1)}
    found = sum(bool(lines & named) for lines in each) / len(each)
    right = len(named & set().union(*each)) / (len(named) or 1)
    assert score_blocks(gold, [causal(a, b + 1) for a, b in answer]).localization == found * right
