"""A fix as a diff, in the forms in which people make and save one."""

import subprocess

import pytest

from cujbench.capture.releases.git import either_side
from cujbench.errors import CujbenchError

BUGGY, FIXED = "one\ntwo\n\nfour\n", "one\n2\n\nfour\n"
DIFF = "--- {}sums.txt\n+++ {}sums.txt\n@@ -1,4 +1,4 @@\n one\n-two\n+2\n \n four\n"
OF_SOURCE = DIFF.format("a/lib/", "b/lib/")
OUTSIDE = "--- a/CHANGES\n+++ b/CHANGES\n@@ -1 +1 @@\n-old\n+new\n"


def sides(tmp_path, source, diff):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "app/lib").mkdir(parents=True)
    (tmp_path / "app/lib/sums.txt").write_bytes(source.encode())
    (tmp_path / "fix.diff").write_bytes(diff.encode())
    found = either_side(tmp_path / "app", tmp_path / "fix.diff", tmp_path / "scratch")
    assert (tmp_path / "app/lib/sums.txt").read_bytes() == source.encode()
    return [(side / "lib/sums.txt").read_text() for side in found]


@pytest.mark.parametrize("source", [BUGGY, FIXED, BUGGY.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    "diff",
    [
        OF_SOURCE,
        DIFF.format("lib/", "lib/"),
        OUTSIDE + DIFF.format("a/app/lib/", "b/app/lib/"),
        "\ufeff" + OF_SOURCE.replace("\n", "\r\n"),
        OF_SOURCE.replace("\n \n", "\n\n").rstrip(),
        f"Subject: Count the second\n\n{OF_SOURCE}\n\n",
    ],
)
def test_the_source_may_be_on_either_side(tmp_path, source, diff):
    assert sides(tmp_path, source, diff) == [BUGGY, FIXED]


@pytest.mark.parametrize("diff", ["", "no diff", OUTSIDE, OF_SOURCE.replace("two", "three")])
def test_a_diff_of_something_else_is_refused(tmp_path, diff):
    with pytest.raises(CujbenchError, match="neither forwards nor backwards"):
        sides(tmp_path, BUGGY, diff)
