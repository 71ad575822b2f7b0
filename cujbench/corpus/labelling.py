"""Labels for a team's own snapshots, from what the team states about them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, ConfigDict, Field, ValidationError, field_validator

from cujbench.corpus.code_lines import source_evidence, split_lines, stated_block
from cujbench.corpus.folders import archives
from cujbench.corpus.labels import read_labels
from cujbench.errors import CujbenchError, explain
from cujbench.grading.code_categories import snapshot_categories
from cujbench.grading.labels import HEALTHY, Cause, EvidenceGroup, Injection, Label, ProfileKey
from cujbench.model import Model
from cujbench.records import read_records
from cujbench.snapshot import Snapshot, open_snapshot
from cujbench.snapshot.manifest import SOURCE
from cujbench.snapshot.taxonomy import NONE, AnswerField
from cujbench.tools import PROFILES

_BROWSER_IDS = ("step:", "har:", "console:", "storage:", "screenshot:", "dom:", "span:web_")


class Statement(Model):
    """One cause of one snapshot's incident. Several statements on a snapshot give several causes.

    Each item of `evidence` is one decisive fact: its id, or equally good ids joined by `|`.
    Each of `lines` is a causal block: `FILE:START-END` with both ends included, or `FILE:LINE`.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    snapshot: str = Field(validation_alias=AliasChoices("snapshot", "id", "file", "path"))
    component: str
    layer: str | None = None
    type: str | None = None
    group: str | None = Field(default=None, validation_alias=AliasChoices("group", "template"))
    split: str | None = None
    evidence: tuple[str, ...] = ()
    by: str | None = None
    lines: tuple[str, ...] = ()

    @field_validator("evidence", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        facts = re.split(r"[\s,;]+(?=\w+:)", re.sub(r"\s*\|\s*", "|", text.strip()))
        return [fact for fact in facts if fact]

    @field_validator("lines", mode="before")
    @classmethod
    def _split_lines(cls, value: Any) -> Any:
        texts = value if isinstance(value, list | tuple) else [value]
        return [part for text in texts for part in split_lines(str(text)) or [""]]


def read_statements(path: Path, defaults: dict[str, Any]) -> list[tuple[str, Statement]]:
    """The statements in a list, each after its place. `defaults` fill what a record leaves out."""
    statements = []
    for where, record in read_records(path):
        try:
            statement = Statement.model_validate(record)
        except ValidationError as error:
            known = ", ".join(Statement.model_fields)
            raise CujbenchError(f"{where}: {explain(error)} (the fields are {known})") from None
        missing = {name: value for name, value in defaults.items() if not getattr(statement, name)}
        statements.append((where, statement.model_copy(update=missing)))
    if not statements:
        raise CujbenchError(f"{path} holds no labels")
    return statements


def make_labels(
    statements: Sequence[tuple[str, Statement]], corpus: Path, base: Path = Path()
) -> list[Label]:
    """A label for each snapshot named, all checked before any is returned.

    A snapshot is named by its id, its file's name, or its path from `base` or from the corpus.
    """
    known, existing = archives(corpus), read_labels(corpus)
    names: dict[str, list[str]] = {}
    for known_id, path in known.items():
        for name in {known_id, path.name.lower(), path.stem.lower()}:
            names.setdefault(name, []).append(known_id)
    grouped: dict[str, list[tuple[str, Statement]]] = {}
    for where, statement in statements:
        id_ = _snapshot_id(statement.snapshot, names, (base, corpus))
        if id_ is None or id_ not in known:
            raise CujbenchError(f"{where}: {statement.snapshot} names no one snapshot in {corpus}")
        if id_ in existing and existing[id_].scenario:
            raise CujbenchError(f"{where}: its label comes from its scenario; change that instead")
        grouped.setdefault(id_, []).append((where, statement))
    labels = []
    for id_, group in grouped.items():
        with open_snapshot(known[id_]) as snapshot:
            labels.append(_label(snapshot, group))
    return labels


def _snapshot_id(name: str, names: dict[str, list[str]], folders: Sequence[Path]) -> str | None:
    for path in (folder / name.replace("\\", "/") for folder in folders):
        with suppress(OSError):  # The name is too long to be a file's.
            if path.is_file():
                with open_snapshot(path) as snapshot:
                    return snapshot.id
    ids = names.get(name.lower(), [])
    return ids[0] if len(ids) == 1 else None


def _label(snapshot: Snapshot, group: Sequence[tuple[str, Statement]]) -> Label:
    causes: list[Cause] = []
    facts: list[tuple[str, ...]] = []
    stated: dict[str, str] = {}
    for where, statement in group:
        try:
            causes.append(_cause(snapshot, statement))
            facts += [_fact(snapshot, fact) for fact in statement.evidence]
            for name in ("group", "split", "by"):
                if (value := getattr(statement, name)) and stated.setdefault(name, value) != value:
                    raise ValueError(f"its {name} is both {stated[name]!r} and {value!r}")
            if len({cause.component == NONE for cause in causes}) > 1:
                raise ValueError("the snapshot cannot be healthy and also have a cause")
        except ValueError as error:
            raise CujbenchError(f"{where}: {error}") from None
    blocks = [block for cause in causes for block in cause.blocks]
    groups = [EvidenceGroup(ids=ids) for ids in facts]
    groups += [source_evidence(snapshot, block) for block in blocks]
    keys = {profile: _key(profile, list(dict.fromkeys(groups))) for profile in PROFILES}
    return Label(
        snapshot=snapshot.id,
        digest=snapshot.digest,
        template=stated.get("group", snapshot.id),
        split=stated.get("split", "").lower() or None,
        categories=snapshot_categories(snapshot, blocks),
        injection=Injection(by=stated.get("by", "user"), causes=tuple(dict.fromkeys(causes))),
        profiles={profile: key for profile, key in keys.items() if key.evidence},
    )


def _cause(snapshot: Snapshot, statement: Statement) -> Cause:
    taxonomy = snapshot.manifest.taxonomy
    fields: tuple[AnswerField, ...] = ("component", "layer", "type")
    answer: dict[str, Any] = {}
    for field in fields:
        if (given := getattr(statement, field)) is not None:
            answer[field] = taxonomy.resolve(field, given)
            if answer[field] is None:
                choices = ", ".join([*(term.name for term in taxonomy.terms(field)), NONE])
                more = "; import with a taxonomy file to add one" * (field == "component")
                raise ValueError(f"{given!r} is not a {field} here. Choose from {choices}{more}")
    if NONE in answer.values() and (set(answer.values()) != {NONE} or statement.lines):
        raise ValueError("`none` means healthy, so it cannot stand beside another answer")
    blocks = {stated_block(snapshot, text) for text in statement.lines}
    answer["blocks"] = sorted(blocks, key=lambda b: (b.file, b.start_line, b.end_line))
    return Cause(**HEALTHY.model_dump() if NONE in answer.values() else answer)


def _fact(snapshot: Snapshot, fact: str) -> tuple[str, ...]:
    ids = tuple(id_ if id_.startswith("source:") else id_.lower() for id_ in fact.split("|"))
    for id_ in ids:
        kind, _, name = id_.partition(":")
        member = {
            "screenshot": f"screenshots/{name}.webp",
            "dom": f"dom/{name}.html",
            "source": SOURCE + name,
        }.get(kind)
        if member not in snapshot.manifest.members and not any(
            snapshot.query(f"SELECT 1 FROM {table} WHERE id = $id", {"id": id_})
            for table in snapshot.tables
        ):
            raise ValueError(f"the snapshot has no evidence with the id {id_!r}")
    return ids


def _key(profile: str, facts: Sequence[EvidenceGroup]) -> ProfileKey:
    """The facts that the profile's tools can reach."""

    def reachable(id_: str) -> bool:
        needs = "code" if id_.startswith("source:") else "full"
        needs = "browser" if id_.startswith(_BROWSER_IDS) else needs
        return PROFILES.index(needs) <= PROFILES.index(profile)

    groups = (fact.model_copy(update={"ids": tuple(filter(reachable, fact.ids))}) for fact in facts)
    return ProfileKey(knowable=True, evidence=tuple(group for group in groups if group.ids))
