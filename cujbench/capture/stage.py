"""One run: start the app, make the changes, drive the journey, and stop it all again."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cujbench.browser.chromium import open_browser
from cujbench.browser.har import build_har
from cujbench.browser.messages import Incoming
from cujbench.browser.proxy import Proxy
from cujbench.browser.recorder import Recording, record_journey
from cujbench.capture.app.processes import Processes, affected
from cujbench.capture.app.programs import Program
from cujbench.capture.app.workspace import Workspace
from cujbench.capture.edge import ActiveRule, Edge
from cujbench.capture.plan import Plan, flag_service, is_logged, read_flags
from cujbench.capture.receiver import Receiver
from cujbench.capture.spec import Scenario
from cujbench.capture.spec.app import origin_of
from cujbench.capture.spec.faults import AppChange, Fault
from cujbench.capture.upstream import Upstream
from cujbench.snapshot import Change
from cujbench.snapshot.tables import Json

Progress = Callable[[str], None]
_BETWEEN_CHANGES_S = 0.2
_FIRST_USER_S = 30.0
# An app that we cannot stop flushes when it likes: OpenTelemetry's default is every 5 s.
_FLUSH_S = 6.0


@dataclass(frozen=True)
class Observation:
    """All that one run left behind. `rules` is keyed by the fault's position in the spec."""

    recording: Recording
    har: Json
    entries: list[Incoming]
    rules: dict[int, ActiveRule]
    onset: datetime
    changes: list[Change]
    receiver: Receiver
    programs: list[Program]
    root: Path
    source: Path | None
    problems: list[str]


async def run_scenario(scenario: Scenario, plan: Plan, say: Progress) -> Observation:
    """The app runs well, is changed while it serves its users, and is then visited."""
    app, changes = scenario.app, plan.changes
    async with _staged(scenario) as stage:
        for change in plan.earlier:
            stage.make(change)
        say("starting the app")
        await stage.processes.start(list(app.processes))
        async with stage.traffic():
            await asyncio.sleep(app.traffic.before_s if app.traffic else 0)
            stage.onset = datetime.now(UTC)
            if not scenario.releases:
                say("making the changes")
            # A message on some deploys only would set those apart.
            told = all(c.message for c in changes if (c.patch or c.deploy) and is_logged(c))
            for change in changes:
                await asyncio.sleep(_BETWEEN_CHANGES_S)
                await stage.release(change, change.message if told else None)
            await asyncio.sleep(app.traffic.after_s if app.traffic else app.settle_s)
            say("running the journey")
            observed = await stage.visit()
        async with stage.edge.drained():
            await asyncio.sleep(_FLUSH_S if app.otlp_port and not app.processes else app.settle_s)
            await stage.processes.stop()
    return observed


async def run_control(scenario: Scenario, plan: Plan) -> Observation:
    """A fresh app that has the changes from the start, and no other users."""
    async with _staged(scenario) as stage:
        for change in plan.all:
            stage.make(change)
        await stage.processes.start(list(scenario.app.processes))
        await asyncio.sleep(0 if scenario.app.processes else scenario.app.settle_s)
        return await stage.visit(kept=False)


@asynccontextmanager
async def _staged(scenario: Scenario) -> AsyncIterator["_Stage"]:
    async with AsyncExitStack() as stack:
        workspace, receiver = stack.enter_context(Workspace(scenario)), Receiver()
        otlp = await stack.enter_async_context(Proxy(receiver.handle, port=scenario.app.otlp_port))
        upstream = Upstream(scenario, workspace.expand, receiver.handle)
        await stack.enter_async_context(upstream)
        processes = stack.enter_context(Processes(scenario, workspace, otlp.url))
        yield _Stage(scenario, workspace, receiver, upstream, processes)


class _Stage:
    def __init__(
        self,
        scenario: Scenario,
        workspace: Workspace,
        receiver: Receiver,
        upstream: Upstream,
        processes: Processes,
    ) -> None:
        self.processes, self.edge = processes, Edge(upstream.send)
        self.onset = datetime.now(UTC)
        self._scenario, self._workspace = scenario, workspace
        self._receiver, self._upstream = receiver, upstream
        self._log: list[Change] = []

    @asynccontextmanager
    async def traffic(self) -> AsyncIterator[None]:
        if (traffic := self._scenario.app.traffic) is None:
            yield
            return
        origin = origin_of(self._scenario.journey.url)
        async with Proxy(self.edge.background, origin=origin) as proxy:
            users = self.processes.start_traffic(proxy.url)
            try:
                through_the_edge = "${edge}" in traffic.model_dump_json()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FIRST_USER_S if through_the_edge else 0):
                        while not proxy.exchanges and users.status is None:
                            await asyncio.sleep(0.05)
                yield
                if users.status:
                    raise users.failure(f"exited with status {users.status}")
                await users.stop()
                async with self.edge.drained():
                    pass
            finally:
                users.kill()

    def make(self, change: AppChange) -> tuple[str, str] | None:
        """Change the edge or the files. Returns a flag's old and new variant."""
        if isinstance(change, Fault) and change.edge:
            number = [fault is change for fault in self._scenario.spec.faults].index(True)
            self.edge.rules[number] = ActiveRule(change.edge, f"{self._scenario.seed} {number}")
        for edit in change.patch:
            self._workspace.edit(edit)
        return self._workspace.set_flag(change.flag) if change.flag else None

    async def release(self, change: AppChange, message: str | None) -> None:
        """Make a change to the running app, and log it as a flag service or a deploy tool would."""
        rows, variants = [], self.make(change)
        if change.flag and variants:
            name, (old, new) = change.flag.name, variants
            rows.append(
                Change(
                    ts=datetime.now(UTC),
                    kind="flag",
                    service=flag_service(read_flags(self._scenario), name),
                    summary=f"Flag {name} changed from {old} to {new}",
                    attributes={"flag": name, "from": old, "to": new},
                )
            )
        files = [edit.file for edit in change.patch]
        for name in [change.deploy] if change.deploy else affected(self._scenario, files):
            old = self.processes.revision(name)
            async with self.edge.drained():
                started = datetime.now(UTC)
                await self.processes.deploy(name)
            new = self.processes.revision(name)
            rows.append(
                Change(
                    ts=started,
                    kind="deploy",
                    service=name,
                    summary=f"Deployed {name} {new}" + (f": {message}" if message else ""),
                    attributes={"from": old, "to": new},
                )
            )
        self._log += rows if is_logged(change) else []

    async def visit(self, *, kept: bool = True) -> Observation:
        journey = self._scenario.journey
        async with Proxy(self.edge.browser) as proxy, open_browser(proxy, journey) as context:
            recording = await record_journey(context, proxy, journey, screenshots=kept)
            har, entries = build_har(journey, recording, proxy.exchanges, datetime.now(UTC))
            await asyncio.sleep(self._scenario.app.settle_s * kept)  # For the page's last spans.
        return Observation(
            recording,
            har,
            entries,
            self.edge.rules,
            self.onset,
            self._log,
            self._receiver,
            self.processes.programs,
            self._workspace.root,
            self._workspace.source,
            list(self._upstream.problems.values()),
        )
