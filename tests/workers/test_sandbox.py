"""Real bubblewrap. The program looks for answers in the test's own folder and in the package."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import psutil
import pytest

import cujbench
from cujbench.corpus.folders import SHIPPED
from cujbench.episode import Episode
from cujbench.episode.agent import run_agent
from cujbench.errors import CujbenchError
from cujbench.runs import open_run
from cujbench.workers.sandbox import Sandbox
from tool_server import CommandAgent

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap needs Linux")

SEARCHER = """
import json, os, sys, urllib.request
from pathlib import Path

home, process, *others = sys.argv[1:]
found = {
    "files": sorted({path.parent.name for path in Path(home).rglob("*") if path.is_file()}),
    "others": [os.path.isdir(other) and bool(os.listdir(other)) for other in others],
    "process": os.path.exists(f"/proc/{process}/cmdline") and int(process) != os.getpid(),
    "can_change": os.access(f"{home}/kit/prompt.txt", os.W_OK),
}
Path("scratch").write_text("")
answer = {"component": "cart", "layer": "backend", "type": "data", "reasoning": json.dumps(found)}
url = os.environ["CUJBENCH_EPISODE_URL"] + "/tools/submit_root_cause"
urllib.request.urlopen(url, json.dumps(answer).encode())
"""


@pytest.fixture
def search(cli, corpus, tmp_path):
    Path("kit").mkdir()
    Path("kit/prompt.txt").write_text("Find it.")
    Path("search.py").write_text(SEARCHER)
    Path(".git").mkdir()
    Path(".git/packed").write_text("labels of the past")
    others = (SHIPPED / "labels", Path(cujbench.__file__).parent / "apps")
    command = shlex.join(map(str, [sys.executable, "search.py", tmp_path, os.getpid(), *others]))

    def run(out, *options):
        arguments = ("--agent-command", command, "--profile", "alert", "--sample", 1, "--out", out)
        [cell] = cli("run", *arguments, *options, "--json")["cells"]
        stored = open_run(out)
        [episode] = stored.episodes(stored.cells[0])
        assert episode.record.diagnosis, episode.record.detail
        return cell["sandboxed"], json.loads(episode.record.diagnosis.reasoning)

    return run


def test_a_program_finds_its_label_without_the_sandbox_and_not_with_it(search, cli, tmp_path):
    sandboxed, found = search("open")
    assert {"labels", "archives"} <= set(found["files"])
    assert (sandboxed, found["others"], found["process"]) == (False, [True, True], True)
    assert "not sandboxed" in cli("report", "open")

    nothing = {"others": [False, False], "process": False, "can_change": False}
    assert search("closed", "--sandbox") == (True, {"files": [tmp_path.name], **nothing})
    assert "command, sandboxed" in cli("report", "closed")

    # The allowed folder holds the corpus, the two earlier runs, this one and a git history.
    sandboxed, found = search("wide", "--sandbox", "--sandbox-allow", ".")
    assert found == {"files": sorted(["kit", tmp_path.name]), **nothing}

    with pytest.raises(CujbenchError, match="sandbox was None and is now True"):
        search("open", "--sandbox")


def test_a_child_in_a_session_of_its_own_ends_with_the_sandbox(incident):
    mark = f"600.{os.getpid()}"
    command = f"sh -c 'setsid sleep {mark} & sleep 0.2; kill -0 $! && exit 3'"
    record = run_agent(CommandAgent(command, 60, Sandbox()), Episode(incident, "alert"))
    assert "status 3" in record.detail
    left = [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", mark]]
    assert psutil.wait_procs(left, timeout=10)[1] == []


def test_a_package_that_is_installed_beside_the_program_is_covered(tmp_path, monkeypatch, corpus):
    site = tmp_path / "env/lib/site-packages"
    for folder in (tmp_path / "env/bin", site / "cujbench/apps", site / "other"):
        folder.mkdir(parents=True)
    shutil.copytree(corpus, site / "snapshots")
    shutil.copytree(corpus, site / "snapshots/incidents")
    (tmp_path / "link").symlink_to("env")
    monkeypatch.setenv("PATH", f"{tmp_path}/link/bin:/usr/bin:/bin")
    words = Sandbox()([shutil.which("find"), f"{tmp_path}/link/lib/", "-mindepth", "2"])
    with os.popen(shlex.join(words)) as listing:
        seen = {Path(line.strip()).name for line in listing}
    assert seen == {"cujbench", "other", "snapshots"}


def test_the_cached_releases_of_real_bugs_are_covered(tmp_path, monkeypatch):
    (tmp_path / "caches/cujbench/releases/fixed-1.1").mkdir(parents=True)
    monkeypatch.setenv("CUJBENCH_CACHE", str(tmp_path / "caches/cujbench"))
    words = Sandbox((str(tmp_path / "caches"),))([shutil.which("find"), f"{tmp_path}/caches"])
    with os.popen(shlex.join(words)) as listing:
        assert [Path(line.strip()).name for line in listing] == ["caches", "cujbench"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("corpus", "hold answers"),
        ("corpus/labels", "hold answers"),
        ("nowhere", "there is no nowhere"),
        ("/", "would undo"),
    ],
)
def test_what_cannot_be_allowed_is_refused(corpus, path, message):
    with pytest.raises(CujbenchError, match=message):
        Sandbox((path,))(["/bin/true"])


def test_a_sandbox_that_cannot_start_is_not_the_agents_crash(cli, monkeypatch, tmp_path):
    Path("bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1")
    Path("bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CujbenchError, match=r"cannot start here \(no namespaces\)"):
        cli("run", "--agent-command", "/bin/true", "--sandbox", "--out", "run")


def test_without_bubblewrap_the_run_is_refused_with_the_remedy(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    with pytest.raises(CujbenchError, match="apt install bubblewrap"):
        cli("run", "--agent-command", "/bin/true", "--sandbox", "--out", "run")
    assert not Path("run").exists()
