"""`record` around a real pytest whose tests need no browser: statuses, signals and late spans."""

import fcntl
import inspect
import os
import pty
import signal
import socket
import sys
import termios
from pathlib import Path

import psutil
import pytest

from cujbench.errors import CujbenchError
from cujbench.record.environment import hooked
from cujbench.snapshot import open_snapshot
from tests.capture.support import all_text
from tests.incident import cujbench
from tests.record.support import export, living, started, until

pytestmark = pytest.mark.slow

TESTS = f"""
import json, os, pathlib, subprocess, time, urllib.request

{inspect.getsource(export)}

URL = os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"]

def send(*span):
    urllib.request.urlopen(URL + "/v1/traces", json.dumps(export(*span)).encode()).close()

def test_fails():
    global DURING
    send("early")
    DURING = time.time_ns()
    raise ValueError("refused: password=planted-Tr0ub4dor")

def test_waits():
    subprocess.run(["sh", "-c", "sleep 600 & echo $! > orphan"], start_new_session=True)
    subprocess.Popen(["env", "-i", "sleep", "600"], start_new_session=True)
    while not list(pathlib.Path("failures").glob("*.cuj")):
        time.sleep(0.05)
    send("late", DURING)
    time.sleep(0.5)
    pathlib.Path("url.part").write_text(URL)
    os.rename("url.part", "url")
    time.sleep(600)
"""
# Other plugins only take time to load.
PYTEST = [sys.executable, "-m", "pytest", "-p", "no:schemathesis", "-p", "no:playwright"]


@pytest.mark.parametrize(
    ("number", "send", "status"),
    [
        (signal.SIGINT, os.kill, pytest.ExitCode.INTERRUPTED),
        (signal.SIGTERM, os.kill, 128 + signal.SIGTERM),
        (signal.SIGKILL, os.killpg, -signal.SIGKILL),
    ],
)
def test_a_signal_loses_no_snapshot_and_leaves_no_process_port_or_file(
    tmp_path, number, send, status
):
    (tmp_path / "test_it.py").write_text(TESTS)
    (scratch := tmp_path / "a b").mkdir()
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(scratch)}}
    with started("record", "--", *PYTEST, **options) as running:
        until((tmp_path / "url").exists, running)
        family = psutil.Process(running.pid).children(recursive=True)
        family.append(psutil.Process(int((tmp_path / "orphan").read_text())))
        assert len(living(family)) == 4
        send(running.pid, number)
        said = running.communicate()[0]
    assert running.returncode == status, said
    assert "Traceback" not in said
    until(lambda: not living(family))
    socket.create_server(("127.0.0.1", int((tmp_path / "url").read_text().split(":")[2]))).close()
    assert list(scratch.iterdir()) == []
    [path] = (tmp_path / "failures").iterdir()
    with open_snapshot(path) as snapshot:
        assert [row["name"] for row in snapshot.query("FROM spans")] == ["early", "late"]
        assert "test_it.py::test_fails failed: ValueError: refused" in snapshot.manifest.alert
        assert "planted" not in all_text(snapshot)


COUNTING = """
import signal, sys, time
heard = []
signal.signal(signal.SIGINT, lambda *_: heard.append(1))
open("ready", "w").write(input())
while not heard:
    time.sleep(0.01)
time.sleep(0.5)
sys.exit(10 + len(heard))
"""


def test_the_command_has_the_terminal_and_hears_its_ctrl_c_once(tmp_path):
    keyboard, terminal = pty.openpty()
    options = {"cwd": tmp_path, "stdin": terminal}
    options["preexec_fn"] = lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    with started("record", "--", sys.executable, "-c", COUNTING, **options) as running:
        os.write(keyboard, b"typed\n")
        until((tmp_path / "ready").exists, running)
        os.write(keyboard, b"\x03")
        assert running.wait() == 11, running.stdout.read()
    os.close(keyboard)
    os.close(terminal)


def test_the_source_is_frozen_as_it_was_before_the_tests(tmp_path):
    spoiling = "\nopen('test_it.py', 'w').close()\nopen('results.txt', 'w').close()\n"
    (tmp_path / "test_it.py").write_text(TESTS + spoiling)
    for name in ("notes.txt", "seed.py"):
        (tmp_path / name).write_text("# left out")
    source = ("--source", ".", "--include", "*.py", "--exclude", "seed.*")
    done = cujbench("record", *source, "--", *PYTEST, "-k", "fails", cwd=tmp_path)
    assert (done.returncode, "replay     impossible" in done.stdout) == (1, True), done.stdout
    with open_snapshot(tmp_path / "failures/test-it-py-test-fails.cuj") as snapshot:
        assert snapshot.files("source/") == ["test_it.py"]
        assert b"def test_fails" in snapshot.read("source/test_it.py")


def test_the_status_is_the_commands_and_a_command_with_no_tests_is_pointed_out(tmp_path):
    done = cujbench("record", "--", "sh", "-c", "cat; exit 7", cwd=tmp_path, input="typed\n")
    assert (done.returncode, done.stderr) == (7, "")
    assert done.stdout.startswith("typed\n\ncujbench: the command finished no test")
    assert "Received no telemetry" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "no-such-runner"], "cannot run no-such-runner: No such file"),
        (["--source", "gone", "--", "touch", "ran"], "the source gone is not a folder"),
        (["--out", "file/below", "--", "touch", "ran"], "file/below is not a folder"),
        (["--exclude", "*.md", "--", "touch", "ran"], "among the files of --source"),
        (["--source", ".", "--exclude", "*", "--", "touch", "ran"], "leave no file"),
        (["--source", ".", "--otlp-port", "0"], "with no command nothing is frozen"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_runs(cli, arguments, message):
    Path("file").touch()
    with pytest.raises(CujbenchError, match=message):
        cli("record", *arguments)
    assert not Path("ran").exists()


def test_the_users_variables_stay_but_for_those_that_send_telemetry_elsewhere(tmp_path):
    own = {"NODE_OPTIONS": "--no-warnings", "PYTHONPATH": "src", "OTEL_BSP_SCHEDULE_DELAY": "9"}
    own |= {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "elsewhere", "OTEL_METRIC_EXPORT_TIMEOUT": "5000"}
    env = hooked(own | {"OTEL_EXPORTER_OTLP_ENDPOINT": "elsewhere"}, tmp_path, "here")
    assert {value for name, value in env.items() if name.endswith("ENDPOINT")} == {"here"}
    assert env["NODE_OPTIONS"].startswith("--no-warnings --require ")
    assert env["PYTHONPATH"].startswith(f"src{os.pathsep}")
    assert (env["OTEL_BSP_SCHEDULE_DELAY"], env.get("OTEL_METRIC_EXPORT_INTERVAL")) == ("9", None)
