"""A small app whose bug is fixed in a later commit, in a diff, or in a later package."""

import subprocess
import zipfile

import pytest

from cujbench.capture.pipeline import prepare
from cujbench.errors import CujbenchError
from cujbench.grading.labels import NEWEST_LABEL_FORMAT
from cujbench.snapshot.manifest import SOURCE
from tests.capture.support import all_text, captured, write

SERVER = """import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from till import sums


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        prices = [int(word) for word in Path(os.environ["DATA"], "prices").read_text().split()]
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"{sums.greeting()} {os.environ['SIGN']}{sums.total(prices)}.".encode())


def main():
    HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""
BUGGY = {
    "till/__init__.py": "",
    "till/server.py": SERVER,
    "till/sums.py": (
        'def greeting():\n    return "Hello"\n\n\ndef total(prices):\n    return sum(prices[1:])\n'
    ),
}
FIXED = BUGGY | {
    "till/sums.py": (
        'import math\n\n\ndef greeting():\n    return "Welcome"\n\n\n'
        "def total(prices):\n    return int(math.fsum(prices))\n"
    ),
    "till/test_sums.py": "def test_first_price_counts(): ...\n",
}
SEED = "import os, pathlib; pathlib.Path(os.environ['DATA'], 'prices').write_text('1 2 4')"
APP = {
    "url": "https://till.example",
    "source": "app",
    "seed": ["${python}", "-c", SEED],
    "env": {"DATA": "${data}", "PORT": "${port:till}"},
    "exclude": ["notes.txt"],
    "settle_s": 0,
    "origins": {"https://till.example": "http://127.0.0.1:${port:till}"},
}
JOURNEY = {
    "name": "Pay",
    "timeout_ms": 300,
    "steps": ["open", {"name": "Read the total", "expect": [{"text": "£7."}]}],
}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def git(folder, *words):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True)


def scenario(folder, command='${python} -c "from till.server import main; main()"', **release):
    write(folder, "open", steps=[{"name": "Open the till", "goto": "/", "timeout_ms": 30_000}])
    process = {"command": command, "ready": "http://127.0.0.1:${port:till}/"}
    return write(
        folder,
        app=APP | {"processes": {"till": process}},
        journey=JOURNEY,
        env={"SIGN": "£"},
        faults=[{"release": release, "type": "data"}],
        expect={"fails_at": "Read the total"},
    )


@pytest.fixture
def repository(tmp_path):
    """Its app is in a folder, at the commit `new`, which fixed the bug of `old`."""
    git(tmp_path, "init", "-q")
    for tag, files in (("old", BUGGY), ("new", FIXED)):
        put(tmp_path, {"CHANGES": tag})
        put(tmp_path / "app", files | {"notes.txt": "Not for agents"})
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-qm", tag)
        git(tmp_path, "tag", tag)
    return tmp_path


def check(snapshot, label):
    (cause,) = label.causes
    (block,) = cause.blocks
    assert (block.file, block.start_line, block.end_line) == ("till/sums.py", 6, 7)
    assert (block.function, cause.component, cause.layer) == ("total", "till", "backend")
    assert {name: snapshot.read(f"source/{name}").decode() for name in snapshot.files(SOURCE)} == (
        BUGGY
    )
    assert not snapshot.query("FROM changes")
    assert [(run.faults, run.symptom) for run in label.injection.controls] == [((), False)]
    assert (label.family, label.format) == ("release", NEWEST_LABEL_FORMAT)
    assert [name for name, key in label.profiles.items() if key.knowable] == ["code"]
    assert label.release.needed == 2


@pytest.mark.browser
def test_two_revisions_give_the_line_that_the_journey_needed(repository):
    snapshot, label = captured(scenario(repository, buggy="old", fixed="new"))
    check(snapshot, label)
    assert label.release.buggy == git(repository, "rev-parse", "old").strip()
    assert label.release.searched == 4
    assert not git(repository, "status", "--porcelain", "app")


@pytest.mark.browser
def test_a_diff_that_the_source_already_has_is_undone(repository):
    (repository / "fix.diff").write_text(git(repository, "diff", "old", "new"))
    check(*captured(scenario(repository, diff="fix.diff", functions="total", files="sums.py")))


@pytest.mark.browser
def test_two_versions_of_a_package_are_installed_and_only_the_label_names_them(
    tmp_path, monkeypatch
):
    for version, files in (("1.10", BUGGY), ("1.11", FIXED)):
        about = {
            "METADATA": f"Metadata-Version: 2.1\nName: till\nVersion: {version}\nLicense: MIT\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": "[console_scripts]\ntill = till.server:main\n",
            "RECORD": "",
        }
        with zipfile.ZipFile(tmp_path / f"till-{version}-py3-none-any.whl", "w") as wheel:
            described = {f"till-{version}.dist-info/{name}": text for name, text in about.items()}
            for name, text in (files | described).items():
                wheel.writestr(name, text)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("CUJBENCH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "app").mkdir()

    snapshot, label = captured(scenario(tmp_path, "till", package="till", buggy="1.10", fixed=1.11))
    check(snapshot, label)
    names = label.release.model_dump(include={"package", "buggy", "fixed", "licence"})
    assert names == {"package": "till", "buggy": "1.10", "fixed": "1.11", "licence": "MIT"}
    assert "till-1.1" not in all_text(snapshot)
    assert str(tmp_path) not in all_text(snapshot)

    with pytest.raises(CujbenchError, match=r"pip could not install till 1\.9"):
        captured(scenario(tmp_path, package="till", buggy="1.9", fixed="1.11"))


@pytest.mark.browser
def test_a_search_that_is_too_narrow_is_refused(repository):
    with pytest.raises(CujbenchError, match="the searched hunks do not fix the bug"):
        captured(scenario(repository, buggy="old", fixed="new", functions=["greeting"]))
    assert not list(repository.glob("corpus/archives/*"))


@pytest.mark.browser
def test_a_later_release_that_does_not_fix_the_bug_is_refused(repository):
    put(repository / "app", {"till/sums.py": BUGGY["till/sums.py"].replace("Hello", "Hi")})
    git(repository, "commit", "-qam", "Undo the fix")
    with pytest.raises(CujbenchError, match="the fixed release has a symptom too"):
        captured(scenario(repository, buggy="old", fixed="HEAD"))


@pytest.mark.parametrize(
    ("release", "message"),
    [
        ({"buggy": "old"}, "give both buggy and fixed"),
        ({"buggy": "old", "fixed": "old"}, "are both old"),
        ({"buggy": "--all", "fixed": "new"}, "has no revision '--all'"),
        ({"diff": "fix.diff"}, "cannot read .*fix.diff"),
        ({"diff": "fix.diff", "fixed": "new"}, "a diff takes the place"),
        ({"package": "till", "buggy": "../1", "fixed": "2"}, "is not one version of till"),
        ({"package": "-r x", "buggy": "1", "fixed": "2"}, "package"),
    ],
)
def test_a_release_that_cannot_be_had_is_refused_before_anything_runs(repository, release, message):
    with pytest.raises(CujbenchError, match=message):
        prepare([scenario(repository, **release)], repository / "corpus")
