"""A run's episodes, and on request how each stands against its label."""

from dataclasses import replace
from pathlib import PurePosixPath

from cujbench.episode import Ending, EpisodeRecord
from cujbench.grading.code_scores import normal_path
from cujbench.grading.evidence import first_seen, shown_ids
from cujbench.grading.labels import EvidenceGroup, Label, Play
from cujbench.grading.scores import Score, profile_key
from cujbench.grading.triage import Claim, as_play, claims_in
from cujbench.model import Model
from cujbench.reports.aggregate import Summary
from cujbench.reports.graded import GradedEpisode, grade_episode, headline
from cujbench.runs import Cell, Run, StoredEpisode
from cujbench.runs.live import Pending
from cujbench.runs.store import digest
from cujbench.tools import Block, ToolError
from cujbench.tools.claims import CLAIM_TOOLS
from cujbench.viewer.library import Card, Library


class EpisodeRow(Model):
    """An episode, as the table shows it. `answer` is the agent's.

    On an incident, `answer` has the component of each standing claim, and `found` how many of
    them are right. An episode that is not `stored` has no page.
    """

    cell: str
    attempt: int
    ending: Ending | Pending
    stored: bool = False
    incident: bool = False
    calls: int | None = None
    answer: tuple[str, ...] = ()
    grade: Score | None = None
    found: int | None = None


class ScenarioRow(Model):
    id: str
    card: Card | None
    label: Label | None
    episodes: list[EpisodeRow]


class Headline(Model):
    """A cell's main metric, as its report has it. Only `localization` has the last two."""

    metric: str
    value: float
    total: float
    scenarios: int
    interval: tuple[float, float] | None = None
    beside: dict[str, float] | None = None


class Column(Model):
    """A cell. `planned` counts the episodes that were asked for, stored or not."""

    id: str
    name: str
    planned: int
    headline: Headline | None


class Table(Model):
    """`live` is whether a process is writing to the run."""

    revision: str
    live: bool
    cells: list[Column]
    scenarios: list[ScenarioRow]


class Decisive(Model):
    """`seen_in` is the index of the first call that returned the fact.

    A citation is `earned` only if some call showed the id, as in the evidence scores.
    """

    group: EvidenceGroup
    seen_in: int | None
    cited: bool
    earned: bool


class Detail(Model):
    """`shown` has the evidence ids of each call. All from `label` on stays empty until asked.

    Only an incident has `claims`, and a `play` with their fates.
    """

    revision: str
    ending: Ending | Pending
    cell: Cell
    episode: StoredEpisode
    card: Card | None
    siblings: list[tuple[str, str, int]]
    shown: list[list[str]]
    blocks: list[Block]
    claims: list[Claim] | None
    label: Label | None = None
    grade: Score | None = None
    play: Play | None = None
    knowable: bool | None = None
    decisive: tuple[Decisive, ...] = ()


def table(library: Library, answers: bool) -> Table:
    run = _run(library)
    seen = _revision(run)
    labels = run.labels if answers else {}
    real = {id for id, label in run.labels.items() if label.release}
    rows: dict[str, list[EpisodeRow]] = {}
    graded: dict[str, list[GradedEpisode]] = {cell.id: [] for cell in run.cells}
    for cell in run.cells:
        own = {
            key: EpisodeRow(cell=cell.id, attempt=key[1], ending=state)
            for key, state in run.states(cell).items()
        }
        for stored in run.episodes(cell):
            key = stored.record.snapshot, stored.attempt
            episode = _graded(stored, labels.get(key[0]))
            graded[cell.id] += [episode] if episode else []
            if stored.record.ending != "not_run":
                own[key] = _episode_row(cell, stored, episode, by_lines=key[0] in real)
            elif key in own:
                own[key] = own[key].model_copy(update={"stored": True})
        for (id, _), row in sorted(own.items()):
            rows.setdefault(id, []).append(row)
    metric = headline(episode for episodes in graded.values() for episode in episodes)
    return Table(
        revision=seen,
        live=run.live is not None,
        cells=[_column(cell, graded[cell.id], metric) for cell in run.cells],
        scenarios=[
            ScenarioRow(id=id, card=library.cards.get(id), label=labels.get(id), episodes=episodes)
            for id, episodes in sorted(rows.items())
        ],
    )


def revision(library: Library) -> str:
    """It changes whenever the run does, and takes no episode to be read."""
    return _revision(_run(library))


def cell_names(library: Library) -> list[str]:
    return [cell.name for cell in _run(library).cells]


def detail(library: Library, cell_id: str, snapshot: str, attempt: int, answers: bool) -> Detail:
    run = _run(library)
    seen = _revision(run)
    siblings = [(c, n) for c in run.cells for id, n in run.keys(c) if id == snapshot]
    cell = next((c for c, n in siblings if (c.id, n) == (cell_id, attempt)), None)
    if cell is None:
        raise ToolError("This run has no such episode.", 404)
    stored = run.episode(cell, snapshot, attempt)
    record = stored.record
    blocks = record.diagnosis.blocks if record.diagnosis else ()
    label = run.labels.get(snapshot) if answers else None
    graded = _graded(stored, label)
    key = profile_key(label, record.profile) if label and graded else None
    pending = (run.live or {}).get((cell.id, snapshot, attempt))
    return Detail(
        revision=seen,
        ending=pending if pending and record.ending == "not_run" else record.ending,
        cell=cell,
        episode=stored,
        card=library.cards.get(snapshot),
        siblings=[(c.id, c.name, n) for c, n in siblings],
        shown=[sorted(shown_ids([call])) for call in record.calls],
        blocks=[block.model_copy(update={"file": normal_path(block.file)}) for block in blocks],
        claims=_claims(record),
        label=label,
        grade=graded.score if graded else None,
        play=as_play(record, graded.label.causes, cell.name)
        if graded and graded.score.triage
        else None,
        knowable=key.knowable if key else None,
        decisive=_decisive(stored, key.evidence) if key else (),
    )


def _run(library: Library) -> Run:
    if (run := library.run()) is None:
        raise ToolError("This viewer was not started on a run: cujbench view RUN_DIR", 404)
    return run


def _revision(run: Run) -> str:
    """Each file is written by a rename, which touches its folder."""
    folders = sorted([*run.path.glob("labels"), *run.path.glob("cells/*")])
    live = None if run.live is None else list(run.live.items())
    return digest([live, [folder.stat().st_mtime_ns for folder in folders]])


def _column(cell: Cell, episodes: list[GradedEpisode], metric: str) -> Column:
    score, metrics = None, Summary(tuple(episodes)).metrics
    if m := metrics.get(metric):
        score = Headline(metric=metric, value=m.value, total=m.total, scenarios=m.scenarios)
        if metric == "localization":
            beside = {unit: metrics[f"{unit}_localization"].value for unit in ("file", "function")}
            score = score.model_copy(update={"interval": m.interval, "beside": beside})
    return Column(id=cell.id, name=cell.name, planned=sum(cell.planned.values()), headline=score)


def _episode_row(
    cell: Cell, stored: StoredEpisode, graded: GradedEpisode | None, by_lines: bool
) -> EpisodeRow:
    record, answer = stored.record, []
    if (claims := _claims(record)) is not None:
        answer = sorted(claim.component for claim in claims if claim.withdrawn is None)
    elif said := record.diagnosis:
        answer = [field for field in (said.component, said.layer, said.type) if field]
        if not answer or by_lines:
            answer = [f"{PurePosixPath(b.file).name}:{b.start_line}" for b in said.blocks[:3]]
    calls = sum(claims is None or call.tool not in CLAIM_TOOLS for call in record.calls)
    return EpisodeRow(
        cell=cell.id,
        attempt=stored.attempt,
        ending=record.ending,
        stored=True,
        incident=claims is not None,
        calls=calls if stored.calls_known else None,
        answer=tuple(answer),
        grade=replace(graded.score, triage=None) if graded else None,
        found=len(graded.score.triage.matches) if graded and graded.score.triage else None,
    )


def _claims(record: EpisodeRecord) -> list[Claim] | None:
    return None if record.budget is None else claims_in(record.calls)


def _graded(stored: StoredEpisode, label: Label | None) -> GradedEpisode | None:
    if label is None or label.rejected or stored.record.ending == "not_run":
        return None
    return grade_episode(stored, label)


def _decisive(stored: StoredEpisode, groups: tuple[EvidenceGroup, ...]) -> tuple[Decisive, ...]:
    record = stored.record
    cited = {id.strip() for id in record.diagnosis.evidence} if record.diagnosis else set()
    earned = cited & shown_ids(record.calls)
    return tuple(
        Decisive(
            group=group,
            seen_in=seen_in,
            cited=not cited.isdisjoint(group.ids),
            earned=not earned.isdisjoint(group.ids),
        )
        for group, seen_in in zip(groups, first_seen(record.calls, groups), strict=True)
    )
