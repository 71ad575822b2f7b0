import pytest

from cujbench.corpus.labelling import Statement, make_labels, read_statements
from cujbench.corpus.labels import read_labels
from cujbench.episode import Episode
from cujbench.errors import CujbenchError
from cujbench.grading.scores import score
from cujbench.snapshot import Log, freeze, open_snapshot
from cujbench.tools import SUBMIT
from tests.incident import at, evidence
from tests.real_bugs import traceback

BOOK = '\ufeffclass Book:\r\n    def total(self):\r\n\r\n        return sum(self.rows["net"])\r\n'
SOURCE = {"ledger/book.py": BOOK.encode(), "web/my page, 2.html": b"<p>\n</p>"}


@pytest.fixture
def folder(tmp_path):
    crash = traceback(("/srv/ledger/book.py", 4))
    logs = [Log(ts=at(22), service="ledger", severity="ERROR", body=crash)]
    freeze(evidence(source=SOURCE, logs=logs), tmp_path / "own" / "monday.cuj")
    freeze(evidence(source={}), tmp_path / "own" / "bare.cuj")
    return tmp_path / "own"


def blocks(label):
    return [(b.file, b.start_line, b.end_line, b.function) for b in label.causes[0].blocks]


def test_stated_lines_are_scored_like_those_of_a_capture(cli, folder):
    lines = ("--lines", "./ledger/book.py:3-4", "--lines", "web/my page, 2.html:2")
    cli("label", folder / "monday.cuj", "--component", "ledger", *lines)
    [label] = read_labels(folder).values()
    assert blocks(label) == [
        ("ledger/book.py", 3, 5, "Book.total"),
        ("web/my page, 2.html", 2, 3, ""),
    ]
    assert (label.format, list(label.profiles)) == (1, ["code"])
    assert label.categories["crash_to_fix_distance"] == "co_located"
    with open_snapshot(folder / "monday.cuj") as snapshot:
        episode = Episode(snapshot, "code")
        episode.call("read_source", path="ledger/book.py")
        block = {"file": "ledger/book.py", "start_line": 4, "end_line": 4}
        episode.call(SUBMIT, component="ledger", layer="backend", type="data", blocks=[block])
        values = score(episode.end(), label).values
    assert (values["localization"], values["evidence_seen"]) == (0.5, 0.5)


def test_a_file_of_labels_may_list_lines_or_leave_them_out(folder):
    listed = "Ledger\\Book.py:2\u20134; web/my page, 2.html:1"
    path = folder / "answers.csv"
    path.write_text(f'snapshot,component,lines\nmonday,ledger,"{listed}"\nbare,ledger,\n')
    monday, bare = make_labels(read_statements(path, {}), folder)
    assert [block[:3] for block in blocks(monday)] == [
        ("ledger/book.py", 2, 5),
        ("web/my page, 2.html", 1, 2),
    ]
    assert blocks(bare) == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lines": "ledger/book.py"}, "FILE:START-END"),
        ({"lines": [""]}, "FILE:START-END"),
        ({"lines": "ledger/book.py:4-2"}, "ends before"),
        ({"lines": "ledger/book.py:0"}, "1 to 4"),
        ({"lines": "ledger/book.py:4-5"}, "1 to 4"),
        ({"lines": "book.py:1"}, "try: ledger/book.py"),
        ({"lines": "ledger:1"}, "not one file"),
        ({"snapshot": "bare"}, "no source"),
        ({"component": "none"}, "healthy"),
    ],
)
def test_lines_that_the_source_lacks_are_refused(folder, changes, message):
    stated = {"snapshot": "monday", "component": "ledger", "lines": "ledger/book.py:1"} | changes
    with pytest.raises(CujbenchError, match=message):
        make_labels([("row 1", Statement(**stated))], folder)
