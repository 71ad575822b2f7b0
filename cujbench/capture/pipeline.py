"""From scenarios to snapshots and labels in a corpus folder."""

import asyncio
import shutil
import signal
import tempfile
from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from cujbench.capture.browser import require_chromium
from cujbench.capture.causes import check_declared
from cujbench.capture.evidence import evidence_of
from cujbench.capture.label import label_of
from cujbench.capture.outcome import check_control, check_expectation, check_outcome
from cujbench.capture.plan import Plan, draw_plan
from cujbench.capture.spec import Scenario, load_scenario
from cujbench.capture.stage import Progress, run_control, run_scenario
from cujbench.errors import CujbenchError
from cujbench.files import atomic
from cujbench.grading.labels import Label, read_labels, write_label
from cujbench.snapshot import freeze, open_snapshot

T = TypeVar("T")


@dataclass(frozen=True)
class Prepared:
    """A scenario in which nothing is wrong that can be seen without running it."""

    scenario: Scenario
    plan: Plan


def prepare(paths: Sequence[Path]) -> list[Prepared]:
    """Read and check every scenario. A folder stands for the YAML files in it."""
    prepared: dict[str, Prepared] = {}
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        scenario = load_scenario(path)
        try:
            if scenario.name in prepared:
                raise CujbenchError("another scenario has the same name, and would be replaced")
            plan = draw_plan(scenario)
            check_expectation(scenario)
            for fault in scenario.causes:
                check_declared(scenario, fault)
        except CujbenchError as error:
            raise CujbenchError(f"{path}: {error}") from None
        prepared[scenario.name] = Prepared(scenario, plan)
    return list(prepared.values())


def check_setup(corpus: Path) -> None:
    """Refuse a missing browser or an unusable corpus before any slow work."""
    if any(folder.is_file() for folder in (corpus, *corpus.parents)):
        raise CujbenchError(f"the corpus {corpus} is not a folder")
    read_labels(corpus)
    _interruptible(require_chromium)


def capture(prepared: Prepared, corpus: Path, *, control: bool, say: Progress) -> Path:
    """Capture a scenario, in place of any earlier capture of it, and return the archive's path.

    A refusal raises CujbenchError, and a signal KeyboardInterrupt. Either leaves nothing behind.
    """
    return _interruptible(lambda: _capture(prepared.scenario, prepared.plan, corpus, control, say))


async def _capture(
    scenario: Scenario, plan: Plan, corpus: Path, control: bool, say: Progress
) -> Path:
    take = await run_scenario(scenario, plan, say)
    check_outcome(scenario, take)
    for problem in take.problems:
        say(problem)
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "snapshot.cuj")
        freeze(evidence_of(scenario, plan, take, say), archive)
        with open_snapshot(archive) as snapshot:
            label = label_of(scenario, snapshot, take, plan.all)
        if control and scenario.causes:
            say("running the control")
            kept = [c for c in plan.all if not any(c is cause for cause in scenario.causes)]
            controls = (check_control(scenario, await run_control(scenario, kept)),)
            injection = label.injection.model_copy(update={"controls": controls})
            label = label.model_copy(update={"injection": injection})
        # A signal takes effect only at an await: here, and never halfway through the pair.
        await asyncio.sleep(0.01)
        return _publish(archive, label, corpus)


def _publish(archive: Path, label: Label, corpus: Path) -> Path:
    earlier = [
        old.snapshot
        for old in read_labels(corpus).values()
        if (old.scenario, old.app) == (label.scenario, label.app) and old.snapshot != label.snapshot
    ]
    path = corpus / "archives" / f"{label.snapshot}.cuj"
    with ExitStack() as undo:
        with atomic(path) as partial:
            shutil.copyfile(archive, partial)
        undo.callback(path.unlink)
        write_label(label, corpus)
        undo.pop_all()
    for name in earlier:
        (corpus / "archives" / f"{name}.cuj").unlink(missing_ok=True)
        (corpus / "labels" / f"{name}.json").unlink(missing_ok=True)
    return path


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [file for file in path.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml")]
    if not found:
        raise CujbenchError(f"the folder {path} holds no scenario")
    return sorted(found)


def _interruptible(job: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """The first signal cancels the job. Later ones are ignored, so that it can clean up."""

    async def guarded() -> T:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task is not None
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                loop.add_signal_handler(number, stop, task)
        return await job()

    def stop(task: asyncio.Task[Any]) -> None:
        if not stopped:
            stopped.append(task.cancel())

    stopped: list[bool] = []
    try:
        result = asyncio.run(guarded())
    except (Exception, asyncio.CancelledError):
        # A terminal's Ctrl-C also reaches Playwright's driver, which may then fail in any way.
        if not stopped:
            raise
    if stopped:
        raise KeyboardInterrupt
    return result
