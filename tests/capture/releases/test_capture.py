"""A small app whose bug is fixed in a later commit, in a diff, or in a later package."""

import zipfile

import pytest

from cujbench.capture.pipeline import prepare
from cujbench.errors import CujbenchError
from cujbench.grading.labels import NEWEST_LABEL_FORMAT
from cujbench.snapshot.manifest import SOURCE
from tests.capture.releases.till import BUGGY, FIXED, git, make_repository, put, scenario
from tests.capture.support import all_text, captured


@pytest.fixture
def repository(tmp_path):
    return make_repository(tmp_path)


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
