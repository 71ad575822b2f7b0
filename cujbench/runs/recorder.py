"""Recording the episodes of an agent that drives itself, such as a client of the tool server."""

import fcntl
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, Self

from cujbench.grading.labels import read_labels
from cujbench.runs.corpus import check_label
from cujbench.runs.store import Cell, Run, episode_file
from cujbench.runs.writer import RunWriter
from cujbench.snapshot import default_corpus
from cujbench.tools import EpisodeRecord


class Recorder:
    """Makes or extends a run that `report` grades. Threads and processes may share the folder.

    `settings` are whatever else must not change within a cell, such as the call budget.
    """

    def __init__(
        self,
        out: Path,
        *,
        connection: str,
        corpus: Path | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self._connection = connection
        self._settings = dict(settings or {})
        self._labels = read_labels(corpus or default_corpus())
        self._writer = RunWriter(out, corpus, shared=True)

    def save(self, record: EpisodeRecord, *, agent: str, model: str | None = None) -> None:
        """Store an ended episode as the next attempt on its snapshot.

        Raises CujbenchError rather than mix two versions or settings of an agent in one cell.
        """
        cell = Cell(
            agent=agent,
            model=model,
            profile=record.profile,
            connection=self._connection,
            settings=self._settings,
            tools_digest=record.tools_digest,
        )
        with (self._writer.path / ".turn").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if label := self._labels.get(record.snapshot):
                check_label(label, record.snapshot_digest)
                self._writer.add_label(label)
            self._writer.add_cells([cell])
            self._writer.save(cell, self._next_attempt(cell, record.snapshot), record)

    def close(self) -> None:
        self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _next_attempt(self, cell: Cell, snapshot: str) -> int:
        run = Run(self._writer.path)
        free = next(n for n in count(1) if not episode_file(run.path, cell, snapshot, n).exists())
        retry = free > 1 and run.episode(cell, snapshot, free - 1).record.ending == "not_run"
        return free - 1 if retry else free
