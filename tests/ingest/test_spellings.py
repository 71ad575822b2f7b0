"""The same facts give the same rows, however they were written down."""

import csv
import io
import json
import os
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cujbench.errors import CujbenchError
from cujbench.ingest.changes import read_changes
from cujbench.ingest.formats import detect, jaeger, otlp, zipkin
from cujbench.ingest.formats.logs import logs_from_lines
from cujbench.ingest.inputs import Input
from cujbench.ingest.source import collect_source
from cujbench.ingest.times import parse_time
from tests.incident import START
from tests.ingest.documents import DOCUMENTS, written
from tests.ingest.samples import export, lines, write

SECONDS = st.integers(10**9, 4 * 10**9)
TIMES = SECONDS.map(lambda seconds: datetime.fromtimestamp(seconds, UTC))
WORDS = st.text("aé ,;\t|\"'\n:", max_size=8).map(lambda text: f"x{text}y")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spellings")


@given(TIMES, st.integers(-48, 56))
def test_a_time_reads_the_same_in_every_spelling(time, quarters):
    local = time.astimezone(timezone(timedelta(minutes=15 * quarters)))
    spellings = [
        *(int(time.timestamp()) * 1000**power for power in range(4)),
        *(local.isoformat(), format_datetime(local), format_datetime(time, usegmt=True)),
        f"{local:%a %b} {local.day} {local:%H:%M:%S %Y %z}",
        f"{time:%B} {time.day}, {time:%Y %H:%M:%S}",
        f"{time:%d.%m.%Y} {time.hour}:{time:%M:%S}",
        f"{time.year}-{time.month}-{time.day} {time.hour}:{time:%M:%S}",
        f"{time:%Y%m%d%H%M%S}",
    ]
    assert [parse_time(spelling) for spelling in spellings] == [time] * len(spellings)


@given(st.text("0123456789-+:./TZ Mar", max_size=30) | st.integers() | st.floats())
def test_anything_is_a_time_in_utc_or_is_refused(value):
    try:
        assert parse_time(value).utcoffset() == timedelta(0)
    except ValueError as error:
        assert "is not a time" in str(error)


@pytest.mark.parametrize("text", ["1 Mar 2026 9:30 XM", "1 Mar 2026 9:30 XYZT", "1.3.26"])
def test_a_time_is_not_read_in_part(text):
    with pytest.raises(ValueError, match="is not a time"):
        parse_time(text)


@given(
    st.integers(1, 2**128 - 1),
    st.tuples(*[st.integers(1, 2**64 - 1)] * 2),
    SECONDS.map(lambda seconds: seconds * 10**6 + 123_456),
    st.integers(0, 10**9),
    st.sampled_from(["server", "client", "producer", "consumer"]),
    st.booleans(),
)
@settings(max_examples=40)
def test_a_span_is_the_same_in_otlp_jaeger_and_zipkin(trace, ids, start, micros, kind, failed):
    own, parent = ids
    as_otlp = {"traceId": f"{trace:032x}", "spanId": f"{own:016x}", "name": "n"}
    as_otlp |= {"parentSpanId": f"{parent:016x}", "kind": f"SPAN_KIND_{kind.upper()}"}
    as_otlp |= {"startTimeUnixNano": start * 1000, "endTimeUnixNano": (start + micros) * 1000}
    as_otlp |= {"status": {"code": 2 * failed}}
    as_jaeger = {"traceID": f"{trace:x}", "spanID": f"{own:x}", "operationName": "n"}
    as_jaeger |= {"startTime": start, "duration": micros, "process": {"serviceName": "orders"}}
    as_jaeger |= {
        "references": [{"refType": "CHILD_OF", "traceID": f"{trace:x}", "spanID": f"{parent:x}"}],
        "tags": [{"key": "span.kind", "value": kind}, {"key": "error", "value": failed}],
    }
    as_zipkin = {"traceId": f"{trace:032X}", "id": f"{own:016X}", "parentId": f"{parent:016X}"}
    as_zipkin |= {"name": "n", "kind": kind.upper(), "tags": {"error": ""} if failed else {}}
    as_zipkin |= {"timestamp": str(start), "duration": str(micros)}
    as_zipkin |= {"localEndpoint": {"serviceName": "orders"}}
    as_zipkin |= {"annotations": [{"timestamp": str(start), "value": "sent"}]}
    [first], *others = (
        list(otlp.spans_from(export(as_otlp))),
        list(jaeger.spans_from({"traceID": "1", "spans": [as_jaeger]})),
        list(zipkin.spans_from([as_zipkin])),
    )
    columns = ("ts", "trace_id", "span_id", "parent_span_id", "service", "name", "kind")
    for [row] in others:
        for column in (*columns, "duration_ms", "is_error"):
            assert getattr(row, column) == getattr(first, column), column


@pytest.mark.parametrize("name", [name for name in DOCUMENTS if not name.endswith(".zip")])
def test_a_bom_line_ends_and_the_order_of_keys_change_no_row(name):
    def items(data):
        return list(detect.read(Input(Path(name)), io.BytesIO(data))[1])

    plain = written(name, DOCUMENTS[name])
    reordered = json.loads(json.dumps(DOCUMENTS[name], sort_keys=True))
    indented = json.dumps(DOCUMENTS[name], indent=1, ensure_ascii=False).encode()
    assert items(plain)
    for data in (plain, written(name, reordered), indented):
        assert items(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n") == items(plain)


@given(st.lists(st.text('a {}"[:1\t', max_size=12) | st.just("ERROR 2026-03-01 12:00:00")))
def test_no_line_of_a_log_is_lost_or_moved(given_lines):
    text = [f"{line}." for line in given_lines]
    assert "\n".join(row.body for row in logs_from_lines(text, "a")) == "\n".join(text)


@pytest.mark.parametrize(
    "line", ['{"a":' * 5000, '{"n": ' + "1" * 5000 + "}", "[01/Jan/0001:00:00:00 +1400] GET"]
)
def test_a_line_that_cannot_be_parsed_is_kept_as_text(line):
    [row] = logs_from_lines([line], "a")
    assert (row.body, row.ts) == (line, None)


def test_colours_are_taken_out_of_a_json_log_too():
    [row] = logs_from_lines([json.dumps({"log": "\x1b[31mERROR\x1b[0m no"})], "a")
    assert (row.body, row.severity) == ("ERROR no", "ERROR")


@settings(max_examples=30)
@given(st.lists(st.tuples(TIMES, WORDS), min_size=1, max_size=3), st.sampled_from(",;\t|"))
def test_changes_come_back_from_csv_json_and_yaml(folder, changes, delimiter):
    records = [{"Time": time.isoformat(), "Summary": summary} for time, summary in changes]
    table = io.StringIO()
    rows = [records[0].keys(), *(record.values() for record in records)]
    csv.writer(table, delimiter=delimiter).writerows(rows)
    files = {"a.csv": "\ufeff" + table.getvalue(), "a.json": {"changes": records}}
    files |= {"a.jsonl": lines(*records), "a.yaml": yaml.safe_dump(records)}
    for path in write(folder, files):
        assert [(row.ts, row.summary) for row in read_changes(path)] == changes, path.name


@pytest.mark.parametrize(
    "text",
    [
        "summary,time\n# by hand, in March\n#12 Fix it,2026-03-01 12:00\n#Off,2026-03-02\n",
        "#,summary,time\n1,#12 Fix it,2026-03-01 12:00\n",
    ],
)
def test_a_number_sign_before_a_number_starts_no_comment(tmp_path, text):
    [change] = read_changes(*write(tmp_path, {"a.csv": text}))
    assert (change.summary, change.ts) == ("#12 Fix it", START)


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.yaml"])
def test_an_empty_file_does_not_mean_that_nothing_changed(tmp_path, name):
    with pytest.raises(CujbenchError, match="it is empty"):
        read_changes(*write(tmp_path, {name: "\n"}))


def test_a_line_of_gitignore_that_git_passes_over_stops_no_other(tmp_path):
    write(tmp_path, {".gitignore": "build\\\n!\n[z-a]\n*.tmp\n", "a.py": "", "a.tmp": ""})
    assert set(collect_source(tmp_path)) == {".gitignore", "a.py"}


def test_a_file_name_that_is_not_utf8_is_spelled_out(tmp_path):
    try:
        write(tmp_path, {os.fsdecode(b"caf\xe9.py"): "x", ".gitignore": ".*"})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert collect_source(tmp_path) == {"caf%E9.py": b"x"}


@pytest.mark.parametrize(
    ("include", "exclude", "kept"),
    [
        ([], ["tests", "*.po"], {"app/main.py", "setup.py"}),
        (["./app/"], ["app\\tests\\"], {"app/main.py", "app/de.po"}),
        (["*.py"], ["/setup.py"], {"app/main.py", "app/tests/test_main.py"}),
    ],
)
def test_source_is_chosen_by_patterns_as_people_type_them(tmp_path, include, exclude, kept):
    (tmp_path / "app/tests").mkdir(parents=True)
    for name in ("app/main.py", "app/de.po", "app/tests/test_main.py", "setup.py"):
        (tmp_path / name).write_text("x")
    assert set(collect_source(tmp_path, include, exclude)) == kept
