"""The stored state of a review. Each answer is saved as it comes, so that the work resumes.

<snapshot>/case.json                  its rounds, under the id that it started with
<snapshot>/<snapshot>.<seat>.json     a reviewer's whole episode
<snapshot>/withdrawn/                 the files of a candidate that was revised or dropped
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError

from cujbench.errors import CujbenchError, explain
from cujbench.files import read_text, write_text
from cujbench.grading.labels import Decision, Label, Ruling
from cujbench.model import Model
from cujbench.tools import EpisodeRecord

MAX_ROUNDS = 5
SEATS = ("reviewer-1", "reviewer-2")

M = TypeVar("M", bound=BaseModel)


class Investigation(Model):
    by: str
    record: EpisodeRecord


class Round(Model):
    """`revision` is the scenario that the coordinator asked for, and `refusal` why it failed."""

    label: Label
    ruling: Ruling | None = None
    decision: Decision | None = None
    revision: str | None = None
    refusal: str | None = None


class Case(Model):
    """Only a `candidate` can be revised or dropped. A case is `closed` once the corpus has it."""

    candidate: bool
    rounds: tuple[Round, ...] = Field(min_length=1)
    closed: bool = False

    @property
    def id(self) -> str:
        return self.rounds[0].label.snapshot

    @property
    def now(self) -> Round:
        return self.rounds[-1]

    def noting(self, **facts: Any) -> Self:
        """With these facts in its present round."""
        rounds = (*self.rounds[:-1], self.now.model_copy(update=facts))
        return self.model_copy(update={"rounds": rounds})

    def then(self, following: Round) -> Self:
        return self.model_copy(update={"rounds": (*self.rounds, following)})


class Files:
    """The folder that reviews are kept in."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def cases(self) -> list[Case]:
        return [_read(file, Case) for file in sorted(self.path.glob("*/case.json"))]

    def save(self, case: Case) -> Case:
        write_text(self.path / case.id / "case.json", case.model_dump_json(indent=1) + "\n")
        return case

    def investigation(self, case: Case, seat: str) -> Investigation | None:
        file = self._episode(case, seat)
        return _read(file, Investigation) if file.is_file() else None

    def keep(self, case: Case, seat: str, investigation: Investigation) -> None:
        write_text(self._episode(case, seat), investigation.model_dump_json() + "\n")

    def withdrawn(self, case: Case) -> Path:
        return self.path / case.id / "withdrawn"

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / ".lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CujbenchError(f"another review is writing to {self.path}") from None
            yield

    def _episode(self, case: Case, seat: str) -> Path:
        return self.path / case.id / f"{case.now.label.snapshot}.{seat}.json"


def _read(path: Path, model: type[M]) -> M:
    try:
        return model.model_validate_json(read_text(path))
    except ValidationError as error:
        raise CujbenchError(f"{path} is damaged ({explain(error)})") from None
