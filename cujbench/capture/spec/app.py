"""How an app is described: its processes, the origins that its pages call, and its files."""

import shlex
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from cujbench.capture.spec.faults import AnyCase, Listed, Noise, Spec
from cujbench.snapshot import Taxonomy

TELEMETRY = "telemetry"


def origin_of(url: str) -> str:
    """The origin as a browser spells it. Raises ValueError unless the URL is a web address."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"{url!r} is not an http:// or https:// address")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}" + ("" if usual else f":{parts.port}")


def _words(command: Any) -> Any:
    return shlex.split(command) if isinstance(command, str) else command


def _as_text(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _path(text: str) -> str:
    if "\0" in text:
        raise ValueError(f"{text!r} is not a path")
    return text


_Path = Annotated[str, AfterValidator(_path)]
Command = Annotated[tuple[str, ...], BeforeValidator(_words)]
Environment = dict[str, Annotated[str, BeforeValidator(_as_text)]]


class Process(Spec):
    """A program that runs in `folder` of the source. No shell reads its commands.

    It is ready once the URL `ready` answers below 500. A patch to a file that `code` matches
    deploys it: it is built again and restarted.
    """

    command: Command = Field(min_length=1)
    build: Command = ()
    folder: _Path = "."
    env: Environment = Field(default_factory=dict)
    ready: str | None = None
    ready_timeout_s: float = Field(default=90, gt=0)
    code: tuple[str, ...] = ()


class Traffic(Spec):
    """Background users, who run for `before_s` before the onset and `after_s` after the changes."""

    command: Command = Field(min_length=1)
    env: Environment = Field(default_factory=dict)
    before_s: float = Field(default=5, ge=0)
    after_s: float = Field(default=4, ge=0)


class Stub(Spec):
    """A fixed answer. A body that is not text is sent as JSON."""

    status: int = Field(default=200, ge=200, le=599)
    headers: dict[str, str] = Field(default_factory=dict)
    body: JsonValue = ""


class Origin(Spec):
    """Path prefixes, and where each goes: an address, `telemetry` or a stub. The longest wins."""

    routes: dict[str, str | Stub] = Field(default_factory=dict)
    stub: Stub | None = None

    @model_validator(mode="before")
    @classmethod
    def _an_address_takes_every_path(cls, raw: Any) -> Any:
        return {"routes": {"/": raw}} if isinstance(raw, str) and "://" in raw else raw

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        if not self.routes and self.stub is None:
            raise ValueError("give routes or a stub")
        for prefix, target in self.routes.items():
            if not prefix.startswith("/"):
                raise ValueError(f"the route {prefix!r} must start with /")
            web = isinstance(target, Stub) or target.startswith(("http://", "https://"))
            if not web and target != TELEMETRY:
                raise ValueError(f"{target!r} is neither an http(s):// address nor {TELEMETRY}")
        return self

    def target(self, path: str) -> str | Stub | None:
        prefix = max(filter(path.startswith, self.routes), key=len, default=None)
        return self.stub if prefix is None else self.routes[prefix]


class App(Spec):
    """Paths are relative to the file that describes the app.

    With no `processes` the app is already running, and its flags and source are changed in place.
    `frontend` has globs of the source that runs in the browser, and `include` and `exclude` choose
    the source that is frozen. `requirements` are installed by pip, and `seed` fills `${data}`.
    """

    name: str | None = None
    url: str | None = None
    source: _Path | None = None
    frontend: tuple[str, ...] = ()
    include: Listed = ()
    exclude: Listed = ()
    requirements: Listed = ()
    constraints: _Path | None = None
    seed: Command = ()
    taxonomy: _Path | Taxonomy | None = None
    flags: _Path | None = None
    noise: _Path | Noise | None = None
    env: Environment = Field(default_factory=dict)
    processes: dict[str, Process] = Field(default_factory=dict)
    origins: dict[
        Annotated[str, AfterValidator(origin_of)],
        Annotated[Literal["allow", "block"], AnyCase] | Origin,
    ] = Field(default_factory=dict)
    traffic: Traffic | None = None
    otlp_port: int = Field(default=0, ge=0, le=65535)
    settle_s: float = Field(default=0.5, ge=0)
    verify_tls: bool = True
    mask: bool = True

    @model_validator(mode="after")
    def _processes_have_a_folder(self) -> Self:
        if self.processes and self.source is None:
            raise ValueError("an app with processes needs `source`, the folder that they run in")
        if (self.requirements or self.seed) and not self.processes:
            raise ValueError("`requirements` and `seed` are for an app with processes")
        return self
