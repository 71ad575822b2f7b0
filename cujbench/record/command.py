"""Running a command beside the receiver and the freezer, or the receiver alone."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from cujbench.errors import CujbenchError
from cujbench.ingest.importer import ImportOptions
from cujbench.record.environment import hooked
from cujbench.record.freezer import Job, Report
from cujbench.record.processes import Family
from cujbench.record.receiver import Receiver, receiving, signal_files

USUAL_PORTS = (4318, 4317)
# An app that the command starts is told to export at once. Any other does so every 5 s.
_SETTLE_S, _SETTLE_ON_A_FIXED_PORT_S = 1.5, 6.0
_GRACE_S = 5.0
_FREEZER = (sys.executable, "-P", "-c", "from cujbench.record.freezer import main; main()")


@dataclass(frozen=True)
class Recorded:
    """`status` is the command's, as a shell gives it. `report` is None if the freezer crashed."""

    status: int
    report: Report | None
    receiver: Receiver


def record(
    command: Sequence[str], out: Path, options: ImportOptions, ports: Sequence[int] = ()
) -> Recorded:
    """Run the command, and freeze each test that fails in it into the folder `out`."""
    with ExitStack() as stack:
        signals = stack.enter_context(_caught_signals())
        scratch = Path(tempfile.mkdtemp(prefix="cujbench-record-"))
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        if options.source:
            options = replace(options, source=_copy_source(options, scratch / "source"))
        receiver = stack.enter_context(receiving(scratch, ports or [0]))
        _make_folder(out)
        try:
            child = subprocess.Popen(command, env=hooked(os.environ, scratch, receiver.urls[0]))
        except OSError as error:
            raise CujbenchError(f"cannot run {command[0]}: {error.strerror}") from None
        born = psutil.Process(child.pid).create_time()
        settle_s = _SETTLE_ON_A_FIXED_PORT_S if any(ports) else _SETTLE_S
        # In a session of its own, so that it outlives whatever kills our process group.
        freezer = subprocess.Popen(
            _FREEZER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert freezer.stdin is not None
        pickle.dump(Job(scratch, out, options, child.pid, born, settle_s), freezer.stdin)
        freezer.stdin.flush()
        family = Family(child.pid, born, str(scratch))
        _wait(child, family, signals)
        answer = freezer.communicate()[0]
        if freezer.returncode:
            family.stop()
        status = child.wait()
    report = None if freezer.returncode else pickle.loads(answer)
    return Recorded(status if status >= 0 else 128 - status, report, receiver)


def receive(out: Path, ports: Sequence[int], ready: Callable[[Receiver], None]) -> Receiver:
    """Write telemetry into the folder `out` until a signal comes."""
    for path in signal_files(out).values():
        if path.exists():
            raise CujbenchError(f"{path} exists already: name another folder, or remove it")
    with _caught_signals() as signals, receiving(out, ports or USUAL_PORTS) as receiver:
        _make_folder(out)
        ready(receiver)
        while not signals:
            time.sleep(0.05)
    return receiver


def _copy_source(options: ImportOptions, copy: Path) -> Path:
    """As it is before the tests, which may fill it with their own files."""
    copy.mkdir()
    for name, data in options.source_files().items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data)
    return copy


def _make_folder(out: Path) -> None:
    if any(path.is_file() for path in (out, *out.parents)):
        raise CujbenchError(f"{out} is not a folder")
    out.mkdir(parents=True, exist_ok=True)
    if not os.access(out, os.W_OK):
        raise CujbenchError(f"cannot write to {out}")


def _wait(child: subprocess.Popen[bytes], family: Family, signals: list[int]) -> None:
    """Until the command ends, or has had its time to end after a signal."""
    while child.poll() is None and not signals:
        time.sleep(0.05)
    if child.poll() is None:
        # A second Ctrl-C would cut short the runner's own cleaning up.
        if not (signals[0] == signal.SIGINT and _in_foreground()):
            family.interrupt(signals[0])
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_S)


def _in_foreground() -> bool:
    """Whether a terminal's Ctrl-C reaches our whole process group."""
    with suppress(OSError), Path("/dev/tty").open("rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


@contextmanager
def _caught_signals() -> Iterator[list[int]]:
    """The signals that have asked us to stop. None of them interrupts the work."""
    caught: list[int] = []
    with ExitStack() as undo:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if (old := signal.getsignal(number)) != signal.SIG_IGN:
                signal.signal(number, lambda number, _: caught.append(number))
                undo.callback(signal.signal, number, old)
        yield caught
