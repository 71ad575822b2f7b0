"""The recipes: scenarios whose fault is a published release of someone else's software."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from cujbench.capture.spec import ScenarioSpec
from cujbench.corpus.folders import SHIPPED
from cujbench.errors import CujbenchError
from cujbench.files import read_yaml
from cujbench.model import Model

RECIPES = SHIPPED / "real"


@dataclass(frozen=True)
class Recipe:
    name: str
    app: str
    split: str | None
    package: str | None
    buggy: str | None
    fixed: str | None
    licence: str | None
    description: str
    path: Path


class Cost(Model):
    """What building takes from an empty cache. The seconds are those of all jobs together."""

    seconds: float = 0
    megabytes: float = 0


class _AppCost(Model):
    first: Cost
    further: Cost


class _Costs(Model):
    apps: dict[str, _AppCost]


def recipes(names: Sequence[str] = ()) -> list[Recipe]:
    """Those of the named bugs and apps, or else all."""
    every = [_recipe(path) for path in sorted(RECIPES.glob("*/bugs/*.yaml"))]
    known = {word for recipe in every for word in (recipe.name, recipe.app)}
    wanted = [name.strip().lower() for name in names]
    for name in wanted:
        if name not in known:
            near = "".join(f" Did you mean {word}?" for word in get_close_matches(name, known, 1))
            raise CujbenchError(f"there is no bug or app {name!r} in `cujbench real list`.{near}")
    return [r for r in every if not wanted or r.name in wanted or r.app in wanted]


def cost_of(chosen: Sequence[Recipe]) -> Cost:
    """An estimate. An app's first bug costs most, since it installs the app's dependencies."""
    measured = read_yaml(RECIPES / "costs.yaml", _Costs).apps
    apps = [(measured[app], n - 1) for app, n in Counter(recipe.app for recipe in chosen).items()]
    return Cost(
        seconds=sum(app.first.seconds + more * app.further.seconds for app, more in apps),
        megabytes=sum(app.first.megabytes + more * app.further.megabytes for app, more in apps),
    )


def _recipe(path: Path) -> Recipe:
    spec = read_yaml(path, ScenarioSpec)
    (releases,) = (fault.release for fault in spec.faults if fault.release)
    return Recipe(
        name=path.stem,
        app=path.parents[1].name,
        split=spec.split,
        description=spec.description,
        path=path,
        **releases.model_dump(include={"package", "buggy", "fixed", "licence"}),
    )
