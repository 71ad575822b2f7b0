"""What a scenario does to an app: edge rules, flags, patches and releases, guilty or not."""

import posixpath
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from cujbench.grading.labels import Answer
from cujbench.model import Model, added

MECHANISMS = (
    "error",
    "delay_ms",
    "body",
    "block",
    "header",
    "request_header",
    "rename",
    "rewrite",
    "drop",
)
AnyCase = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _as_list(given: Any) -> Any:
    """YAML reads a key with nothing after it as null."""
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


Listed = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


def status_type(status: int) -> str:
    """The type of a fault that answers with this error status."""
    return {401: "auth", 403: "auth", 429: "rate_limit"}.get(status, "availability")


class Spec(Model):
    """A part of a spec. A number may stand where text is meant, as in `PORT: 8080`."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    def only_one(self, *fields: str) -> str:
        """The one of these fields that is set. Raises ValueError otherwise."""
        given = [field for field in fields if getattr(self, field)]
        if len(given) != 1:
            found = " and ".join(given) or "none"
            raise ValueError(f"give exactly one of {', '.join(fields)} (found {found})")
        return given[0]


class EdgeRule(Spec):
    """A rule of the edge proxy: which requests it hits, and one mechanism.

    `url` is a glob of the path, with or without its query, or of the whole URL. A seeded `rate`
    of the matching requests is hit; `nth` instead picks the browser's by number, from 1.
    """

    url: str
    method: str | None = None
    rate: float = Field(default=1, gt=0, le=1)
    nth: tuple[int, ...] = ()

    error: int | None = Field(default=None, ge=400, le=599)
    error_body: JsonValue = None
    delay_ms: int | None = Field(default=None, gt=0)
    body: Annotated[Literal["null", "empty", "truncated", "invalid"] | None, AnyCase] = None
    block: bool = False
    header: dict[str, str | None] = Field(default_factory=dict)
    request_header: dict[str, str | None] = Field(default_factory=dict)
    rename: dict[str, str] = Field(default_factory=dict)
    rewrite: dict[str, str] = Field(default_factory=dict)
    drop: bool = False

    @model_validator(mode="before")
    @classmethod
    def _null_is_a_body(cls, raw: Any) -> Any:
        """YAML reads `body: null` as no value."""
        unquoted = isinstance(raw, dict) and raw.get("body", "") is None
        return raw | {"body": "null"} if unquoted else raw

    @model_validator(mode="after")
    def _has_a_mechanism(self) -> Self:
        if self.only_one(*MECHANISMS) != "error" and self.error_body is not None:
            raise ValueError("error_body goes with error")
        return self

    @property
    def mechanism(self) -> str:
        return self.only_one(*MECHANISMS)


class FlagChange(Spec):
    """A new `defaultVariant` for a flag. A boolean stands for `on` or `off`."""

    name: str
    variant: bool | str


class Edit(Spec):
    """Replace text that occurs exactly once in a source file."""

    file: Annotated[str, AfterValidator(lambda path: posixpath.normpath(path.replace("\\", "/")))]
    find: str = Field(min_length=1)
    replace: str


class AppChange(Spec):
    """A flag change, a deploy of edits, or a deploy of one process with no edit.

    `message` is what the deploy's entry in the change log says of it.
    """

    flag: FlagChange | None = None
    patch: tuple[Edit, ...] = ()
    deploy: str | None = None
    message: str | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        _ = self.kind
        return self

    @property
    def kind(self) -> str:
        return self.only_one("flag", "patch", "deploy")


class Selector(Spec):
    """One decisive fact: the rows of a table that meet an SQL condition and hold `contains`.

    `dom` and `screenshots` are selected by a condition on `steps`.
    """

    table: Annotated[
        Literal[
            "steps",
            "requests",
            "console",
            "storage",
            "spans",
            "logs",
            "metrics",
            "changes",
            "dom",
            "screenshots",
        ],
        AnyCase,
    ]
    where: str = "true"
    contains: Listed = ()
    note: str = ""


class Releases(Spec):
    """A release that has a bug, and the one that fixed it.

    They are two versions of a `package` or, without one, two git revisions of the app's source. A
    `diff` is instead the fix itself. `files` and `functions` narrow the search for the cause.
    """

    package: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][\w.-]*$")
    buggy: str | None = None
    fixed: str | None = None
    diff: str | None = None
    licence: str | None = None
    requirements: Listed = ()
    files: Listed = ()
    functions: Listed = ()

    @model_validator(mode="before")
    @classmethod
    def _license_is_licence(cls, raw: Any) -> Any:
        american = isinstance(raw, dict) and "licence" not in raw
        return {"licence" if k == "license" else k: v for k, v in raw.items()} if american else raw

    @model_validator(mode="after")
    def _names_two_releases(self) -> Self:
        if self.diff:
            if self.package or self.buggy or self.fixed:
                raise ValueError("a diff takes the place of package, buggy and fixed")
        elif not (self.buggy and self.fixed):
            raise ValueError("give both buggy and fixed, or else a diff")
        elif self.buggy == self.fixed:
            raise ValueError(f"buggy and fixed are both {self.buggy}")
        elif self.package:
            for version in (self.buggy, self.fixed):
                if not re.fullmatch(r"[vV]?\d[\w.!+-]*", version):
                    raise ValueError(f"{version!r} is not one version of {self.package}")
        return self


class Fault(AppChange):
    """An edge rule, a flag change, a patch or a release, and what the label cannot derive of it.

    A `decoy` does not break the journey. `resource` names the datastore, cache or queue that the
    fault acts on. Unless `logged`, a flag change or deploy leaves no entry in the change log.
    """

    edge: EdgeRule | None = None
    release: Releases | None = added(None)
    decoy: bool = False
    logged: bool = True
    component: str | None = None
    resource: str | None = None
    layer: str | None = None
    type: str | None = None
    alternatives: tuple[Answer, ...] = ()
    evidence: tuple[Selector, ...] = ()
    knowable_from: Annotated[Literal["browser", "full", "code"] | None, AnyCase] = None
    hops: int | None = Field(default=None, ge=0)
    timing: Annotated[Literal["immediate", "delayed", "intermittent"] | None, AnyCase] = None

    @property
    def kind(self) -> str:
        if self.deploy:
            raise ValueError("a deploy that changes nothing is noise, not a fault")
        return self.only_one("edge", "flag", "patch", "release")


class Noise(Spec):
    """Innocent changes. Each scenario draws enough to log between `least` and `most` changes.

    It also draws `edits` more of the patches, as earlier releases that the log no longer shows.
    """

    changes: tuple[AppChange, ...] = ()
    least: int = Field(default=4, ge=0)
    most: int = Field(default=5, ge=0)
    edits: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.most < self.least:
            raise ValueError(f"most ({self.most}) is below least ({self.least})")
        return self
