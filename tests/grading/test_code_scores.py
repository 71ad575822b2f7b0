import pytest
from hypothesis import given
from hypothesis import strategies as st

from cujbench.grading.code_categories import ANCHOR, DISTANCE, categorize, snapshot_categories
from cujbench.grading.code_scores import CodeScores, name_parts, score_blocks, score_code
from cujbench.grading.code_summary import bootstrap, summarize_code
from cujbench.grading.labels import CausalBlock, Cause, Injection, Label
from cujbench.snapshot import Evidence, Log
from cujbench.tools import Block, Diagnosis
from tests.incident import at


def span(start, end, file="app/cart.py", function=""):
    return CausalBlock(file=file, start_line=start, end_line=end, function=function)


def label(*causes, name="bug", template=None, categories=None):
    injection = Injection(by="test", causes=[Cause(blocks=blocks) for blocks in causes])
    return Label(
        snapshot=name,
        digest="",
        template=template or name,
        injection=injection,
        categories=categories or {},
    )


def headline(gold, predicted):
    return score_blocks(gold, predicted).localization


def spans(shortest):
    return st.lists(
        st.builds(
            lambda start, length, file: span(start, start + length, file),
            st.integers(2, 60),
            st.integers(shortest, 8),
            st.sampled_from(["a/x.py", "b/x.py"]),
        ),
        min_size=1,
        max_size=4,
    )


@given(spans(0), spans(0))
def test_no_answer_beats_the_exact_one(gold, predicted):
    assert 0 <= headline(gold, predicted) <= headline(gold, gold) == 1


@given(spans(1), st.integers(0, 50), st.integers(0, 50))
def test_widening_never_raises_the_score_of_an_answer_that_covers_the_cause(gold, some, more):
    def widened(lines):
        return headline(gold, [span(b.start_line, b.end_line + lines, b.file) for b in gold])

    assert widened(some + more + 1) < widened(some) <= 1


@given(spans(0), spans(1))
def test_splitting_and_repeating_change_nothing(gold, predicted):
    split = [span(n, n + 1, b.file) for b in predicted for n in range(b.start_line, b.end_line)]
    score = headline(gold, predicted)
    assert headline(gold, split) == score
    assert headline(gold, predicted + predicted[:1] * 20) == score


@given(spans(0), spans(1))
def test_stuffing_other_files_lowers_the_score(gold, extra):
    stuffing = [span(b.start_line, b.end_line, "c/y.py") for b in extra]
    assert headline(gold, gold + stuffing) < 1


@given(spans(0), st.integers(1000, 10**12))
def test_whole_files_score_near_zero_though_the_published_score_is_perfect(gold, length):
    scores = score_blocks(gold, [span(1, length + 1, block.file) for block in gold])
    assert scores.block_coverage == scores.block_precision == 1
    assert scores.localization <= 0.032


@given(spans(0), spans(0))
def test_line_scores_are_those_of_the_sets_of_lines(gold, predicted):
    wanted, named = (
        {(b.file, n) for b in blocks for n in range(b.start_line, b.end_line)}
        for blocks in (gold, predicted)
    )
    scores = score_blocks(gold, predicted)
    assert scores.line_coverage == len(wanted & named) / (len(wanted) or 1)
    assert scores.line_precision == len(wanted & named) / (len(named) or 1)


@pytest.mark.parametrize(
    ("path", "published", "ours"),
    [
        ("source:app/cart.py", 1, 1),
        (".\\app\\cart.py", 1, 1),
        ("/checkout/app/cart.py", 1, 1),
        ("cart.py", 1, 0),
        ("art.py", 0, 0),
        ("", 0, 0),
    ],
)
def test_paths_match_by_whole_folders(path, published, ours):
    scores = score_blocks([span(3, 4)], [span(3, 4, path)])
    assert (scores.block_coverage, scores.localization) == (published, ours)


@pytest.mark.parametrize(
    "name",
    [
        "org.example.Store.save(java.util.List<String>)",
        "Store#save",
        "Outer$Store.save",
        "Store<T>::save",
        "(*Store).save",
        "db.(*Store).save()",
        "func (s *Store) save(key string) error",
        "public void Store.save(int a) throws IOException",
    ],
)
def test_function_names_reduce_to_class_and_method(name):
    assert name_parts(name)[-2:] == ("Store", "save")


def test_a_submitted_block_includes_its_last_line():
    def submit(start, end):
        block = Block(file="app/cart.py", start_line=start, end_line=end)
        return score_code(Diagnosis(blocks=[block]), label([span(7, 9)]))

    assert (submit(7, 8).line_coverage, submit(7, 8).line_precision) == (1, 1)
    assert submit(7, 7).localization == 1
    assert submit(9, 9).localization == 0


def test_one_cause_or_all_of_them_is_a_full_answer():
    two = label([span(3, 4)], [span(30, 31)])
    blocks = [Block(file="app/cart.py", start_line=n, end_line=n) for n in (3, 30)]
    assert score_code(Diagnosis(blocks=blocks[1:]), two).localization == 1
    assert score_code(Diagnosis(blocks=blocks), two).localization == 1
    assert score_code(Diagnosis(blocks=blocks), label([])) is None
    assert score_code(None, two) == CodeScores(valid=False)


def test_invalid_attempts_lower_the_headline_and_are_counted_beside_the_published_means():
    hit, miss = CodeScores(localization=1, block_coverage=1), CodeScores()
    invalid = CodeScores(valid=False)
    a, b, c = (
        label([], name=name, categories={ANCHOR: anchor})
        for name, anchor in [("a", "method"), ("b", "opaque"), ("c", "opaque")]
    )
    summary = summarize_code([(a, invalid), (a, hit), (b, hit), (b, miss), (c, invalid)])
    assert summary.localization == pytest.approx(1 / 3)
    assert summary.metrics["block_coverage"] == 0.75
    assert (summary.invalid, summary.flaky_bugs, summary.incomplete_bugs) == (2, ("b",), ("c",))
    assert summary.by_category[ANCHOR]["opaque"].localization == 0.25
    assert summarize_code([(a, None)]) is None


def test_bugs_of_one_template_are_one_sample_of_the_headline():
    episodes = [(label([], name=name, template="t"), CodeScores()) for name in "abcdef"]
    assert summarize_code(episodes).localization_interval is None
    assert summarize_code(episodes).block_coverage_interval == (0, 0)


def test_the_published_bootstrap_resamples_bugs():
    assert bootstrap([0.5]) is None
    assert bootstrap([0, 1] * 50) == pytest.approx((0.4, 0.6), abs=0.011)


@pytest.mark.parametrize(
    ("report", "anchor", "distance"),
    [
        ("It hangs", "opaque", "no_stack_trace"),
        ("Ledger is wrong", "file_class", "no_stack_trace"),
        (
            "at java.util.Map.get(Map.java:1)\n at org.db.core.Ledger.settleAll(Ledger.java:9)",
            "method",
            "co_located",
        ),
        ("at org.db.core.Pool$1.run(Pool.java:9)", "opaque", "adjacent"),
        ("at org.db.net.Pool.run(Pool.java:9)", "opaque", "cross_component"),
        ("\t/go/src/db/core/pool.go:12 +0x1f", "opaque", "adjacent"),
        ('File "/srv/web/app.py", line 3, in get', "opaque", "cross_component"),
    ],
)
def test_reports_fall_into_the_published_categories(report, anchor, distance):
    gold = [span(1, 2, "src/org/db/core/Ledger.java", "Ledger.settleAll")]
    assert categorize(report, gold) == {ANCHOR: anchor, DISTANCE: distance}


def test_a_captured_crash_is_the_innermost_frame_of_the_app_after_the_onset(frozen):
    def crash(seconds, *files):
        frames = "".join(f'  File "{file}", line 1, in f\n' for file in files)
        stack = {"exception.stacktrace": f"Traceback (most recent call last):\n{frames}"}
        return Log(ts=at(seconds), service="a", severity="ERROR", body="failed", attributes=stack)

    logs = [crash(1, "old/noise.py"), crash(9, "web/main.py", "app/cart.py", "/site-packages/x.py")]
    snapshot = frozen(Evidence(alert="Wrong total", onset=at(5), logs=logs))
    assert snapshot_categories(snapshot, [span(1, 2)])[DISTANCE] == "co_located"
    assert snapshot_categories(snapshot, []) == {}
