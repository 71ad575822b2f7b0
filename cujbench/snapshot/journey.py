"""A user journey as data: what was done in the browser, and what was expected of it."""

from pydantic import Field

from cujbench.model import Model


class Expectation(Model):
    """Something that must become true of the page before the step's time runs out."""

    visible: str | None = None
    hidden: str | None = None
    text: str | None = None
    within: str = Field(default="body", alias="in")


class JourneyStep(Model):
    """Actions, done in the order of these fields, and then expectations."""

    name: str
    goto: str | None = None
    fill: dict[str, str] = Field(default_factory=dict)
    select: dict[str, str] = Field(default_factory=dict)
    click: str | None = None
    expect: tuple[Expectation, ...] = ()
    timeout_ms: int = 5000


class Journey(Model):
    """The steps, and what it takes to run them the same way again."""

    name: str
    url: str
    steps: tuple[JourneyStep, ...]
