import gzip
import struct
from datetime import timedelta

import pytest

from cujbench.errors import CujbenchError
from cujbench.ingest.importer import import_files
from cujbench.ingest.source import collect_source
from cujbench.snapshot import Log, open_snapshot
from cujbench.snapshot.spool import Spool
from tests.incident import TRACE, at, cujbench, entry
from tests.ingest.samples import (
    column,
    export,
    har,
    imported,
    lines,
    png,
    runner_trace,
    span,
    write,
    zipped,
)

TRACED = [("traceparent", f"00-{TRACE}-{9:016x}-01")]
MIX = {
    "a.har": har(entry(0, "/api/orders?token=first9secret", headers=TRACED)),
    "b.har": har(entry(0, "/api/stock?token=second9secret")),
    "spans.jsonl": lines(export(span())),
    "orders.log": "2026-03-01T12:00:00Z WARN slow password=third9secret\n",
    "trace.zip": runner_trace("boom"),
    "shot.png": png(),
}


def test_the_same_files_give_the_same_bytes_in_any_order_or_folder(tmp_path):
    paths = write(tmp_path / "one", MIX)
    write(tmp_path / "two", {f"{9 - n}/{name}": data for n, (name, data) in enumerate(MIX.items())})
    orders = [paths, paths[::-1], [tmp_path / "two"], [tmp_path / "two", *paths]]
    for n, order in enumerate(orders):
        import_files(order, tmp_path / f"{n}.cuj")
    assert len({path.read_bytes() for path in tmp_path.glob("*.cuj")}) == 1


def oversized_zip():
    data = bytearray(zipped({"trace.trace": "{}"}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 3 * 2**30)
    return bytes(data)


SPANS = lines(export(span()), export(span(1, 2)))


def broken_har(side, **fields):
    document = har()
    document["log"]["entries"][0][side] |= fields
    return document


BAD = {
    "cut.har": (lines(har())[:-40], "truncated"),
    "cut.jsonl": (SPANS[:-40], "truncated or not valid JSON .line 2"),
    "cut.jsonl.gz": (gzip.compress(SPANS.encode())[:-9], "truncated"),
    "cut.zip": (runner_trace()[:-30], "truncated"),
    "cut.png": (png()[:45], "truncated"),
    "cut.pb": (b"\0\0\0\x40\n\x02", "truncated"),
    "cut.log": ('{"msg": "a"}\n{"msg": "b', "truncated"),
    "notes.txt": ("Dear diary", "format is unknown"),
    "package.json": ({"name": "desk"}, "format is unknown"),
    "empty.har": ("", "empty"),
    "wide.har": ("{}".encode("utf-16"), "UTF-16"),
    "bare.har": ({"log": {"entries": [{}]}}, "lacks 'request'"),
    "nourl.har": (broken_har("request", url=None), "url is not text"),
    "posted.har": (broken_har("request", postData=["x"]), "postData is not an object"),
    "answered.har": (broken_har("response", content={"text": {}}), "content is not an object"),
    "deep.json": ('{"a":' * 100_000, "nested too deeply"),
    "future.zip": (runner_trace(version=99), "format 99"),
    "huge.zip": (oversized_zip(), "limit of 2 GiB"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_by_name_and_nothing_is_written(name, tmp_path):
    data, reason = BAD[name]
    paths = write(tmp_path, {"good.har": har(), name: data})
    with pytest.raises(CujbenchError, match=f"{name}: .*{reason}"):
        import_files(paths, tmp_path / "new" / "out.cuj")
    assert set(tmp_path.iterdir()) == set(paths)


def test_a_file_just_past_the_limit_is_refused_by_its_size(tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(2 * 2**30 + 1)
    with pytest.raises(CujbenchError, match=r"huge\.jsonl: it unpacks past the limit"):
        import_files([tmp_path / "huge.jsonl"], tmp_path / "out.cuj")


def test_gzip_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("cujbench.ingest.inputs.MAX_UNPACKED_BYTES", 2**20)
    paths = write(tmp_path, {"huge.log.gz": gzip.compress(b"\n" * 2**21)})
    with pytest.raises(CujbenchError, match=r"huge\.log\.gz: it unpacks past the limit"):
        import_files(paths, tmp_path / "out.cuj")


def test_a_folder_may_hold_other_files_but_no_damaged_evidence(tmp_path):
    write(tmp_path / "in", {"a.har": har(), "notes.md": "# Notes", "._a.har": b"\0"})
    summary = import_files([tmp_path / "in"], tmp_path / "out.cuj")
    assert [file.path.name for file in summary.skipped] == ["notes.md"]
    write(tmp_path / "in", {"cut.json": SPANS[:90]})
    with pytest.raises(CujbenchError, match=r"cut\.json"):
        import_files([tmp_path / "in"], tmp_path / "out.cuj")


def test_an_input_is_never_overwritten(tmp_path):
    [path] = write(tmp_path, {"a.har": har()})
    with pytest.raises(CujbenchError, match="one of the files"):
        import_files([path], path)


def test_exports_that_overlap_count_each_span_once(tmp_path):
    files = {"a.json": export(span(0, 1), span(0, 2)), "b.json": export(span(0, 2), span(0, 3))}
    assert column(imported(tmp_path, files), "SELECT count(*) FROM spans") == [3]


def joins_of(snapshot):
    rows = snapshot.query("SELECT trace_id[-1] AS trace, trace_join FROM requests ORDER BY entry")
    return [tuple(row.values()) for row in rows]


def test_requests_join_by_context_or_else_by_time_and_route(tmp_path):
    def served(seconds, n, name="GET /api/items/{sku}", **tags):
        return span(seconds, n, f"{n:032x}", name, tags)

    requests = har(
        entry(0, "/api/orders", headers=TRACED),
        entry(10, "/api/items/red"),
        entry(10.2, "/api/items/red"),
        entry(20, "/api/items/red"),
        entry(30, "/api/items/red"),
        entry(40, "/api/items/red"),
        entry(50, "/api/items/red"),
    )
    spans = export(
        span(),
        served(10.205, 2),
        served(10.005, 1),
        served(25, 3),
        served(30, 4, "POST /api/items/:sku"),
        served(40, 5, **{"url.path": "/api/items/blue"}),
        served(50, 6, **{"http.status_code": 500}),
    )
    snapshot = imported(tmp_path, {"a.har": requests, "b.json": spans})
    expected = [("b", "context"), ("1", "inferred"), ("2", "inferred"), *[(None, None)] * 4]
    assert joins_of(snapshot) == expected
    assert snapshot.manifest.taxonomy.route_owner("/api/orders") == "orders"


def test_the_closest_span_wins_among_all_the_routes_that_fit_a_path(tmp_path):
    requests = har(*(entry(n / 10, f"/api/items/{n}") for n in range(60)), entry(9, "/api/items/"))
    routes = ("/api/items/{id}", "/api/<kind>/:id", "/api/items/{id}")
    spans = [span(n / 10, trace=f"{n + 1:032x}", name=f"GET {routes[n % 3]}") for n in range(91)]
    snapshot = imported(tmp_path, {"a.har": requests, "b.json": export(*spans)})
    expected = [*(f"{n + 1:032x}" for n in range(60)), None]
    assert column(snapshot, "SELECT trace_id FROM requests ORDER BY entry") == expected


def test_a_clock_offset_moves_the_browser_onto_the_backends_clock(tmp_path):
    files = {"a.har": har(), "b.json": export(span(90))}
    assert joins_of(imported(tmp_path / "off", files)) == [(None, None)]
    snapshot = imported(tmp_path, files, clock_offset=timedelta(seconds=90))
    assert joins_of(snapshot) == [("b", "inferred")]
    assert column(snapshot, "SELECT ts FROM requests") == [at(90)]


def test_components_are_derived_from_the_evidence(tmp_path):
    query = span(number=2, name="SELECT", kind=3, tags={"db.system": "redis"})
    files = {"a.har": har(entry(9, "/")), "b.json": export(query), "Orders.log": "INFO up"}
    components = imported(tmp_path, files).manifest.taxonomy.components
    assert [c.name.lower() for c in components] == ["orders", "desk.test", "frontend", "redis"]


def test_screenshots_alone_claim_no_outcome(tmp_path):
    snapshot = imported(tmp_path, {"shot10.png": png("blue"), "shot9.png": png()})
    alone = imported(tmp_path / "alone", {"shot9.png": png()})
    assert "steps" not in snapshot.tables
    assert snapshot.screenshot(1) == alone.screenshot(1) != snapshot.screenshot(2)


def test_the_command_takes_its_options_and_says_what_it_did(tmp_path):
    changes = (
        "\ufeffTime;Kind;Service;Summary;Commit\r\n\r\n2026-03-01 11:00;Deploy;orders;v2;c0\r\n"
    )
    write(tmp_path / "in", MIX | {"notes.md": "# Notes"})
    write(tmp_path, {"changes.csv": changes, "src/app.py": "pass\n", "src/.env": "A=b"})
    write(tmp_path, {"corpus/taxonomy.yaml": "components: [{name: shop, aliases: [orders]}]"})
    result = cujbench(
        *("import", "in", "--out", "corpus/it.cuj", "--alert", "Orders fail", "--source", "src"),
        *("--onset", "2026-03-01T12:00:00Z", "--changes", "changes.csv"),
        cwd=tmp_path,
    )
    for said in ("HAR, 1 request", "notes.md: its format", "1 of 2 requests to traces (50%)"):
        assert said in result.stdout
    assert "get_metrics: no metrics" in result.stdout.partition("Will not work")[2]
    with open_snapshot(tmp_path / "corpus/it.cuj") as snapshot:
        manifest = snapshot.manifest
        assert (manifest.alert, manifest.window.onset) == ("Orders fail", at(0))
        assert manifest.taxonomy.resolve("component", "Orders") == "shop"
        assert snapshot.files("source/") == ["app.py"]
        [change] = snapshot.query("SELECT ts, kind, service, summary, attributes FROM changes")
        assert tuple(change.values()) == (at(-3600), "deploy", "orders", "v2", {"commit": "c0"})


def test_a_results_folder_gives_a_snapshot_for_each_failed_test(tmp_path):
    results = {
        "results/passes/trace.zip": runner_trace(),
        "results/opens/test-failed-1.png": png(),
        "results/opens-retry1/trace.zip": runner_trace("Expected: 3"),
        "results/untraced/test-failed-1.png": png("blue"),
        "spans.json": export(span()),
    }
    write(tmp_path, results)
    refused = cujbench("import", "results", "--out", "one.cuj", cwd=tmp_path)
    assert (refused.returncode, "give --out a folder" in refused.stderr) == (1, True)
    result = cujbench("import", "results", "spans.json", "--out", "corpus", cwd=tmp_path)
    assert "2 of 3 tests failed" in result.stdout
    assert sorted(p.name for p in (tmp_path / "corpus").iterdir()) == ["opens.cuj", "untraced.cuj"]
    with open_snapshot(tmp_path / "corpus/opens.cuj") as snapshot:
        assert [tuple(r.values()) for r in snapshot.query("SELECT name, error FROM steps")] == [
            ("Open the desk > Navigate", None),
            ("Test", "Expected: 3"),
        ]
        assert "desk opens" in snapshot.manifest.alert
        assert "spans" in snapshot.tables


def test_source_leaves_out_env_and_ignored_files(tmp_path):
    kept = ["app/.gitignore", "app/keep.log", "app/lib/.gitignore", "app/main.py"]
    left = [
        ".env",
        ".ENV.local",
        "tls.key",
        "a.log",
        "dist/a.js",
        "lib/gen.py",
        "node_modules/a.js",
    ]
    write(tmp_path, dict.fromkeys([*kept, *(f"app/{name}" for name in left), ".git/HEAD"], "x"))
    rules = {".gitignore": "*.log\n", "app/lib/.gitignore": "/gen.py"}
    write(tmp_path, rules | {"app/.gitignore": "\ufeffdist/\r\n!keep.log\r\n!.env\r\n"})
    (tmp_path / "app/link").symlink_to(tmp_path / ".git/HEAD")
    assert sorted(f"app/{name}" for name in collect_source(tmp_path / "app")) == kept


def test_the_source_can_be_narrowed_by_patterns(cli, tmp_path):
    names = ("app/web/a.py", "app/web/tests/b.py", "app/web/c.css", "app/d.txt")
    write(tmp_path, dict.fromkeys(names, "x") | {"app.log": "2026-03-01T12:00:00Z ERROR lost"})
    chosen = ("--include", "*.py", "--include", "*.css", "--exclude", "tests/")
    cli("import", "app.log", "--source", "app", *chosen, "--out", "it.cuj")
    with open_snapshot(tmp_path / "it.cuj") as snapshot:
        assert snapshot.files("source/") == ["web/a.py", "web/c.css"]


def test_spooled_rows_can_be_read_again():
    rows = [Log(ts=at(n), service="orders", body=str(n)) for n in range(4500)]
    spool = Spool(Log)
    for row in rows:
        spool.append(row)
    assert (len(spool), list(spool), list(spool)) == (4500, rows, rows)
    spool.close()
