"""From scenarios to snapshots and labels in a corpus folder."""

import asyncio
import shutil
import signal
import tempfile
from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from cujbench.browser.chromium import require_chromium
from cujbench.capture.app.workspace import with_ports
from cujbench.capture.evidence import evidence_of
from cujbench.capture.labels.causes import check_declared
from cujbench.capture.labels.controls import prove
from cujbench.capture.labels.label import label_of, unsupported
from cujbench.capture.outcome import check_expectation, check_outcome
from cujbench.capture.plan import Plan, draw_plan
from cujbench.capture.refused import forget_refused, keep_refused
from cujbench.capture.releases.fix import find_fix
from cujbench.capture.releases.install import Pair, check_releases, installed
from cujbench.capture.spec import Scenario, load_scenario
from cujbench.capture.stage import Observation, Progress, run_scenario
from cujbench.corpus.folders import archive_file, remove_snapshot, taxonomy_file
from cujbench.corpus.labels import read_labels, write_label
from cujbench.errors import CujbenchError
from cujbench.files import atomic, read_yaml
from cujbench.grading.labels import ControlRun, Label
from cujbench.masking import Masker, MaskRules
from cujbench.snapshot import Taxonomy, freeze, open_snapshot

T = TypeVar("T")


@dataclass(frozen=True)
class Prepared:
    """A scenario in which nothing is wrong that can be seen without running it.

    `earlier` has the ids of the corpus's captures of it.
    """

    scenario: Scenario
    plan: Plan
    earlier: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Options:
    """`masking=None` leaves secrets in. So does `mask: false` in an app, unless rules add some.

    A refused capture is kept for its author below `refused`. With `needs_evidence`, one is refused
    if its cause should be knowable under a profile that reaches no evidence of it.
    """

    corpus: Path
    control: bool = True
    masking: MaskRules | None = field(default_factory=MaskRules)
    refused: Path | None = None
    needs_evidence: bool = False


def prepare(paths: Sequence[Path], corpus: Path) -> list[Prepared]:
    """Read and check every scenario. A folder stands for the YAML files in it.

    They come in an order that says nothing of them, since a snapshot shows when it was made.
    """
    if any(folder.is_file() for folder in (corpus, *corpus.parents)):
        raise CujbenchError(f"the corpus {corpus} is not a folder")
    labels = read_labels(corpus).values()
    prepared: dict[str, Prepared] = {}
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        scenario = load_scenario(path)
        if scenario.app.taxonomy is None and (shared := taxonomy_file(corpus)):
            scenario = replace(scenario, taxonomy=read_yaml(shared, Taxonomy))
        try:
            if scenario.name in prepared:
                raise CujbenchError("another scenario has the same name, and would be replaced")
            plan = draw_plan(scenario)
            check_expectation(scenario)
            check_releases(scenario)
            for fault in scenario.causes:
                check_declared(scenario, fault)
        except CujbenchError as error:
            raise CujbenchError(f"{path}: {error}") from None
        named = (scenario.name, scenario.app.name)
        earlier = tuple(old.snapshot for old in labels if (old.scenario, old.app) == named)
        prepared[scenario.name] = Prepared(scenario, plan, earlier)
    return [prepared[name] for name in sorted(prepared, key=lambda n: sha256(n.encode()).digest())]


def check_browser() -> None:
    """Refuse a missing browser before any slow work."""
    interruptible(require_chromium)


def capture(prepared: Prepared, options: Options, say: Progress) -> Path:
    """Capture a scenario, in place of any earlier capture of it, and return the archive's path.

    A refusal raises CujbenchError, and a signal KeyboardInterrupt. Either adds no snapshot.
    """
    return interruptible(lambda: _capture(prepared, options, say))


async def _capture(prepared: Prepared, options: Options, say: Progress) -> Path:
    prepared = replace(prepared, scenario=with_ports(prepared.scenario))
    scenario, observed = prepared.scenario, None
    if options.masking and not (scenario.app.mask or options.masking.mask):
        options = replace(options, masking=None)
    folder = options.refused and options.refused / (scenario.name.lstrip(".") or "_")
    try:
        async with installed(scenario, say) as pair:
            observed = await run_scenario(pair.buggy, prepared.plan, say)
            path = await _admit(prepared, pair, observed, options, say)
    except CujbenchError as error:
        if folder and keep_refused(folder, error, observed, options.masking):
            raise CujbenchError(f"{error}\n  What the run showed is kept in {folder}") from None
        raise
    if folder:
        forget_refused(folder)
    return path


async def _admit(
    prepared: Prepared, pair: Pair, observed: Observation, options: Options, say: Progress
) -> Path:
    scenario, plan = pair.buggy, prepared.plan
    check_outcome(scenario, observed)
    for problem in observed.problems:
        say(problem)
    fix = await find_fix(pair, say) if scenario.releases else None
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "snapshot.cuj")
        evidence = evidence_of(scenario, plan, observed, say)
        if rules := options.masking:
            masker = Masker(replace(rules, values=tuple(sorted(observed.recording.passwords))))
            evidence = masker.apply(evidence)
            say(f"masked {masker.count} secrets (screenshots are not masked)")
        freeze(evidence, archive)
        with open_snapshot(archive) as snapshot:
            label = label_of(scenario, snapshot, observed, plan.all, fix.causes if fix else ())
        if profiles := " or ".join(unsupported(scenario, label)):
            lack = f"no evidence of the cause can be reached under {profiles}"
            if options.needs_evidence or any(fault.knowable_from for fault in scenario.causes):
                raise CujbenchError(f"refused: {lack}. Give the fault `evidence`")
            say(f"{lack}, so the label calls it unknowable there. Give the fault `evidence`")
        controls: tuple[ControlRun, ...] = ()
        if fix:
            controls = (fix.control,)
        elif options.control:
            controls = await prove(scenario, plan, say)
        elif scenario.causes:
            say("no control run has proved the label, so `cujbench audit` will reject it")
        injection = label.injection.model_copy(update={"controls": controls})
        proved = {"injection": injection, "release": fix and fix.release}
        label = Label.model_validate(dict(label) | proved)
        # A signal takes effect only at an await: here, and never halfway through the pair.
        await asyncio.sleep(0.01)
        return publish(archive, label, options.corpus, prepared.earlier)


def publish(archive: Path, label: Label, corpus: Path, earlier: Sequence[str]) -> Path:
    path = archive_file(corpus, label.snapshot)
    with ExitStack() as undo:
        with atomic(path) as partial:
            shutil.copyfile(archive, partial)
        undo.callback(path.unlink)
        write_label(label, corpus)
        undo.pop_all()
    for name in earlier:
        remove_snapshot(corpus, name)
    return path


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [file for file in path.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml")]
    if not found:
        raise CujbenchError(f"the folder {path} holds no scenario")
    return sorted(found)


def interruptible(job: Callable[[], Coroutine[Any, Any, T]]) -> T:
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
