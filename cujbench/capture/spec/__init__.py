"""A scenario: an app, a journey, faults and the outcome that they must have."""

import random
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError, model_validator

from cujbench.capture.spec.app import TELEMETRY, App, Environment, Origin
from cujbench.capture.spec.faults import Fault, Noise, Releases, Spec
from cujbench.capture.spec.journeys import read_journey
from cujbench.errors import CujbenchError, explain
from cujbench.files import read_yaml
from cujbench.model import added
from cujbench.snapshot import Journey, Taxonomy

REFERENCE_APPS = Path(__file__).parents[2] / "apps"


class Expectation(Spec):
    """What the browser must show. By default a scenario with a cause fails, and any other passes.

    `fails_at` is a step's name or number. `shows` is text on the last page that was reached, and
    `console` is text in a console message.
    """

    passes: bool | None = None
    fails_at: int | str | None = None
    shows: str | None = None
    console: str | None = None

    @model_validator(mode="after")
    def _is_possible(self) -> "Expectation":
        if self.passes and self.fails_at is not None:
            raise ValueError("a journey cannot both pass and fail")
        return self


class ScenarioSpec(Spec):
    """The file as it is written. `app` and `journey` are given in place, or by name or path."""

    app: str | dict[str, Any]
    journey: str | dict[str, Any]
    description: Annotated[str, BeforeValidator(lambda text: "" if text is None else text)] = ""
    template: str | None = None
    split: str | None = None
    seed: int | None = None
    faults: tuple[Fault, ...] = ()
    expect: Expectation = Expectation()
    env: Environment = added({})

    @model_validator(mode="after")
    def _a_release_is_the_whole_fault(self) -> "ScenarioSpec":
        if any(fault.release and (fault.decoy or len(self.faults) > 1) for fault in self.faults):
            raise ValueError("a release must be its scenario's only fault, and no decoy")
        return self


@dataclass(frozen=True, kw_only=True)
class Installed:
    """What an app runs from, in place of its own folder, our Python and an empty `${data}`.

    `scripts` are those of a package that lies in `source`. `changed` has the files that a run
    replaces in its copy of the source, with None for one that it removes.
    """

    source: Path | None = None
    environment: Path | None = None
    scripts: Path | None = None
    data: Path | None = None
    changed: Mapping[str, bytes | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Scenario:
    """A scenario with all that it refers to. `folder` is where the app's paths start.

    `files` are those that it was read from, which must stay out of its snapshot. `ports` has
    the `${port:NAME}` variables that are settled already.
    """

    name: str
    spec: ScenarioSpec
    seed: int
    app: App
    folder: Path
    journey: Journey
    taxonomy: Taxonomy
    noise: Noise
    files: tuple[Path, ...]
    ports: dict[str, int] = field(default_factory=dict)
    installed: Installed = field(default_factory=Installed)

    @property
    def causes(self) -> tuple[Fault, ...]:
        return tuple(fault for fault in self.spec.faults if not fault.decoy)

    @property
    def releases(self) -> Releases | None:
        return next((fault.release for fault in self.spec.faults), None)

    @property
    def source(self) -> Path | None:
        return self.installed.source or self.own_source

    @cached_property
    def own_source(self) -> Path | None:
        """The folder that the app's description names."""
        return (self.folder / self.app.source).resolve() if self.app.source else None

    @property
    def flags(self) -> Path | None:
        return (self.folder / self.app.flags).resolve() if self.app.flags else None


def load_scenario(path: Path) -> Scenario:
    """Read a scenario and the files that it names. Raises CujbenchError if one is not valid."""
    try:
        return _scenario(path)
    except OSError as error:
        raise CujbenchError(f"{path}: cannot read {error.filename}: {error.strerror}") from None


def _scenario(path: Path) -> Scenario:
    spec = read_yaml(path, ScenarioSpec)
    here = path.resolve().parent
    seed = zlib.crc32(path.stem.encode()) if spec.seed is None else spec.seed
    app, app_file = _app(spec.app, here, path)
    folder = app_file.parent
    named = [(folder / name).resolve() for name in (app.noise, app.flags) if isinstance(name, str)]
    taxonomy, noise = app.taxonomy, app.noise
    if isinstance(taxonomy, str):
        taxonomy = read_yaml(folder / taxonomy, Taxonomy)
    if isinstance(noise, str):
        noise = read_yaml(folder / noise, Noise)
    if releases := next((fault.release for fault in spec.faults), None):
        if not app.processes:
            raise CujbenchError(f"{path}: a release needs an app with `processes`, to start it")
        # The release runs as it was published: nothing is deployed, so nothing hides a deploy.
        noise = None
        named += [(here / releases.diff).resolve()] if releases.diff else []
    journey, journey_files = read_journey(spec.journey, app, [here, folder / "journeys"], path)
    # The page's ids end up in the snapshot, and must differ from one scenario to the next.
    page_seed = journey.seed or random.Random(f"{seed} page").getrandbits(31)
    unrecorded = (*journey.unrecorded, *_telemetry_urls(app))
    journey = journey.model_copy(update={"seed": page_seed, "unrecorded": unrecorded})
    return Scenario(
        name=path.stem,
        spec=spec,
        seed=seed,
        app=app,
        folder=folder,
        journey=journey,
        taxonomy=taxonomy or Taxonomy(),
        noise=noise or Noise(),
        files=(path.resolve(), app_file, *journey_files, *named),
    )


def _telemetry_urls(app: App) -> list[str]:
    return [
        f"{name}{prefix}*"
        for name, origin in app.origins.items()
        if isinstance(origin, Origin)
        for prefix, target in origin.routes.items()
        if target == TELEMETRY
    ]


def _app(given: str | dict[str, Any], here: Path, scenario: Path) -> tuple[App, Path]:
    """The app, and the file that describes it."""
    if isinstance(given, str) and "://" not in given:
        reference = REFERENCE_APPS / given.lower() / "app.yaml"
        for file in (here / given, here / given / "app.yaml", reference):
            if file.is_file():
                app, file = read_yaml(file, App), file.resolve()
                return app.model_copy(update={"name": app.name or file.parent.name}), file
        shipped = ", ".join(sorted(file.parent.name for file in REFERENCE_APPS.glob("*/app.yaml")))
        raise CujbenchError(
            f"{scenario}: the app {given!r} is not a URL, a file, a folder with an app.yaml "
            f"or a reference app ({shipped})"
        )
    try:
        app = App.model_validate({"url": given} if isinstance(given, str) else given)
        return app, scenario.resolve()
    except ValidationError as error:
        raise CujbenchError(f"{scenario}: app: {explain(error)}") from None
