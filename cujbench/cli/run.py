"""`cujbench run`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import progress
from rich.console import Console

from cujbench.api import run_options
from cujbench.cli import agent_options as options
from cujbench.cli.options import AsJson, Corpus, Suite
from cujbench.cli.report import show, show_summary
from cujbench.corpus.folders import choose_corpus
from cujbench.errors import CujbenchError
from cujbench.reports.render.document import Figure, Note, Row, Section, counted, dollars
from cujbench.reports.render.text import print_sections
from cujbench.runs import run as runs
from cujbench.runs.budget import DryRun, total

_MONEY = "Spending"
Names = list[str] | None


@options.with_agent_options
def command(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder.")] = None,
    agent: Annotated[
        Names,
        typer.Option(
            help=f"{options.AGENT_HELP} Repeats.",
            show_default="rules; bm25 for real bugs or source alone",
        ),
    ] = None,
    profile: Annotated[
        Names,
        typer.Option(
            help="alert, browser, full or code. Repeats.",
            show_default="browser, full; code for real bugs or source alone",
        ),
    ] = None,
    model: Annotated[Names, typer.Option(help="provider:name. Repeats.")] = None,
    agent_name: Annotated[str, typer.Option(help="What reports call a program.")] = "command",
    corpus: Corpus = None,
    suite: Suite = None,
    split: Annotated[str | None, typer.Option(help="Only this split, such as dev.")] = None,
    attempts: Annotated[int, typer.Option(min=1, help="Episodes for each scenario.")] = 1,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, help="Episodes at once.", show_default="one a core; 4 with a model"),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the episodes on this dask scheduler's workers."),
    ] = None,
    as_json: AsJson = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate the cost.", rich_help_panel=_MONEY)
    ] = False,
    max_cost: Annotated[
        float | None, typer.Option(min=0, help="Dollars for the whole run.", rich_help_panel=_MONEY)
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="A pilot of N scenarios.", rich_help_panel=_MONEY)
    ] = None,
    seed: Annotated[int, typer.Option(help="Draws the sample.", rich_help_panel=_MONEY)] = 0,
    **shared: Any,
) -> None:
    """Evaluate agents on the corpus and sum up the scores. The same command resumes."""
    usual_agents, chosen = run_options(
        choose_corpus(corpus, suite),
        profile or None,
        has_agent=bool(model or shared["agent_command"]),
        split=split,
        sample=sample,
        seed=seed,
        attempts=attempts,
        jobs=jobs,
        scheduler=scheduler,
        max_cost=max_cost,
    )
    agents = options.setups(agent or usual_agents, model or [], shared | {"agent_name": agent_name})
    if dry_run:
        _show_forecast(runs.dry_run(agents, out, chosen), as_json)
        return
    if out is None:
        raise CujbenchError("--out DIR is missing: name the folder to keep the run in")
    bar = _Bar()
    try:
        with bar.shown:
            shortfall = runs.run(agents, out, chosen, bar)
    except KeyboardInterrupt:
        bar.say("Interrupted. Finished episodes are saved, and the same command resumes.")
        raise typer.Exit(130) from None
    if as_json:
        show(out, as_json)
    else:
        show_summary(out)
    shortfall.announce(bar)


class _Bar:
    """A run's progress on stderr. Leaving `shown` takes the bar down."""

    def __init__(self) -> None:
        self.shown = ExitStack()
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
        self._bar = progress.Progress("Episodes", *columns, console=Console(stderr=True))

    def say(self, note: str) -> None:
        self._bar.console.print(note, highlight=False, markup=False, soft_wrap=True)

    def begin(self, done: int, planned: int) -> None:
        if done:
            self.say(f"Resuming: {done} of {planned} episodes are done.")
        if done < planned:
            self._line = self._bar.add_task("", total=planned, completed=done)
            self.shown.enter_context(self._bar)

    def advance(self) -> None:
        self._bar.advance(self._line)


def _show_forecast(dry_run: DryRun, as_json: bool) -> None:
    data = dry_run.data()
    if as_json:
        print(json.dumps(data, indent=1))
        return
    rows = []
    for f in dry_run.cells:
        tokens = total([f.input_tokens, f.output_tokens])
        texts = [f"{f.episodes:,}", "unknown" if tokens is None else f"{tokens:,.0f}"]
        texts += [dollars(f.cost_usd), dollars(f.ceiling_usd)]
        rows.append(Row(f.cell.name, tuple(map(Figure, texts))))
    note = f"{counted(data['episodes'], 'episode')} to run. "
    note += f"Estimated cost: {dollars(data['cost_usd'])}"
    note += "." if data["ceiling_usd"] is None else f", and at most {dollars(data['ceiling_usd'])}."
    note += f" Already spent: {dollars(dry_run.spent_usd)}." if dry_run.spent_usd else ""
    columns = ("episodes", "tokens", "likely cost", "at most")
    section = Section("Dry run: nothing was run", columns, tuple(rows), (Note(note, "verdict"),))
    print_sections([section], Console())
