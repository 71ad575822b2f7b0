from hypothesis import given
from hypothesis import strategies as st

from cujbench.tools.paging import MAX_RESULT_BYTES, encode, page, page_text

LONG_TEXT = st.builds(str.__mul__, st.text(max_size=8), st.integers(0, 6000))


@given(LONG_TEXT)
def test_text_pages_fit_and_add_up_to_the_whole(text):
    read, offset = "", 0
    while offset is not None:
        result = page_text("text", text, offset, {"id": "dom:step_01"})
        assert len(encode(result)) <= MAX_RESULT_BYTES
        read, offset = read + result["text"], result.get("next_offset")
    assert read == text


@given(st.lists(LONG_TEXT, max_size=12))
def test_row_pages_fit_and_skip_no_row(texts):
    rows = [{"n": n, "text": text} for n, text in enumerate(texts)]
    seen, offset = [], 0
    while offset is not None:
        result = page("rows", rows, offset)
        assert len(encode(result)) <= MAX_RESULT_BYTES
        assert result["total"] == len(rows)
        seen, offset = seen + [row["n"] for row in result["rows"]], result.get("next_offset")
    assert seen == list(range(len(rows)))
