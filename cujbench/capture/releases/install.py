"""Making a scenario ready to run: its releases, their requirements, and the seeded data."""

import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from cujbench.capture.app.copies import copy_source
from cujbench.capture.app.processes import Processes
from cujbench.capture.app.workspace import Workspace
from cujbench.capture.releases import git, packages
from cujbench.capture.releases.cache import cached, key_of
from cujbench.capture.spec import Installed, Scenario
from cujbench.capture.spec.faults import Releases
from cujbench.capture.stage import Progress
from cujbench.files import read_text
from cujbench.grading.labels import Release
from cujbench.ingest.source import collect_source, source_patterns


@dataclass(frozen=True)
class Pair:
    """A scenario on each of its releases, and their names. With no releases, both are the same."""

    buggy: Scenario
    fixed: Scenario
    names: Release


def check_releases(scenario: Scenario) -> None:
    """Refuse, before anything is installed, a revision, file or pattern that is not there."""
    app, releases, source = scenario.app, scenario.releases, scenario.own_source
    source_patterns([*app.include, *app.exclude, *(releases.files if releases else ())])
    if app.constraints:
        read_text(scenario.folder / app.constraints)
    if releases and releases.diff:
        read_text(_diff(scenario, releases))
    elif releases and source and not releases.package:
        for revision in filter(None, (releases.buggy, releases.fixed)):
            git.commit_of(source, revision)


@asynccontextmanager
async def installed(scenario: Scenario, say: Progress) -> AsyncIterator[Pair]:
    """Both releases start from the data that the buggy one seeded, as after an upgrade."""
    with tempfile.TemporaryDirectory(prefix="releases-", ignore_cleanup_errors=True) as temporary:
        scratch, releases = Path(temporary).resolve(), scenario.releases
        if releases is None:
            buggy = fixed = Installed(environment=await _environment(scenario, (), say))
            names = Release()
        elif releases.package:
            buggy, fixed, names = await _from_package(scenario, releases, scratch, say)
        else:
            buggy, fixed, names = await _from_source(scenario, releases, scratch, say)
        data = await _seeded(replace(scenario, installed=buggy), scratch, say)
        yield Pair(
            replace(scenario, installed=replace(buggy, data=data)),
            replace(scenario, installed=replace(fixed, data=data)),
            names,
        )


async def _from_package(
    scenario: Scenario, releases: Releases, scratch: Path, say: Progress
) -> tuple[Installed, Installed, Release]:
    """The package's files are laid beside the app's own, so that they can be changed and frozen."""
    package, own = releases.package, scenario.own_source
    assert package and own and releases.buggy and releases.fixed
    made, licence = [], releases.licence
    for version in (releases.buggy, releases.fixed):
        files, source = await packages.package_files(package, version, say), scratch / version
        copy_source(own, source, without=scratch)
        for path in (path for path in files.iterdir() if path.name != packages.SCRIPTS):
            if path.is_dir():
                shutil.copytree(path, source / path.name, dirs_exist_ok=True)
            else:
                shutil.copy2(path, source)
        needs = await _environment(scenario, packages.dependencies(files), say)
        made.append(Installed(source=source, environment=needs, scripts=files / packages.SCRIPTS))
        licence = licence or packages.licence_of(files)
    names = Release(package=package, buggy=releases.buggy, fixed=releases.fixed, licence=licence)
    return made[0], made[1], names


async def _from_source(
    scenario: Scenario, releases: Releases, scratch: Path, say: Progress
) -> tuple[Installed, Installed, Release]:
    own, names = scenario.own_source, Release(licence=releases.licence)
    assert own
    if releases.buggy and releases.fixed:
        old, new = git.commit_of(own, releases.buggy), git.commit_of(own, releases.fixed)
        buggy = git.check_out(own, old, scratch / "buggy")
        fixed = git.check_out(own, new, scratch / "fixed")
        names = names.model_copy(update={"buggy": old, "fixed": new})
    else:
        buggy, fixed = git.either_side(own, _diff(scenario, releases), scratch)
    shared = Installed(environment=await _environment(scenario, (), say))
    return replace(shared, source=buggy), replace(shared, source=fixed), names


def _diff(scenario: Scenario, releases: Releases) -> Path:
    return scenario.files[0].parent / (releases.diff or "")


async def _environment(scenario: Scenario, needs: Sequence[str], say: Progress) -> Path | None:
    app, releases = scenario.app, scenario.releases
    wanted = [*needs, *app.requirements, *(releases.requirements if releases else ())]
    if not (wanted or (releases and releases.package)):
        return None
    constraints = scenario.folder / app.constraints if app.constraints else None
    return await packages.environment(wanted, constraints, say)


async def _seeded(scenario: Scenario, scratch: Path, say: Progress) -> Path | None:
    """What a published release seeded is kept, until a file in the app's folder changes."""
    app, releases = scenario.app, scenario.releases
    if not app.seed:
        return None

    async def make(folder: Path) -> None:
        say("seeding the app")
        with Workspace(scenario) as workspace, Processes(scenario, workspace, "") as processes:
            await processes.seed()
            shutil.copytree(workspace.data, folder)

    if not (releases and releases.package):
        await make(scratch / "data")
        return scratch / "data"
    files = collect_source(scenario.folder, exclude=("*.yaml", "*.yml"))
    key = key_of(files, app.seed, app.env, scenario.installed.environment)
    return await cached("seeds", f"{releases.package.lower()}-{releases.buggy}-{key}", make)
