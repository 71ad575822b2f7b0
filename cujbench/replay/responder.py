"""The proxy's handler during a replay. It has no way to reach a server."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from cujbench.browser.messages import (
    RESET,
    Headers,
    Incoming,
    Message,
    Reply,
    header,
    is_websocket,
    socket_url,
)
from cujbench.browser.recorder import is_recorded
from cujbench.replay import volatile
from cujbench.replay.answers import Answer
from cujbench.replay.matching import Archive, Match, manner
from cujbench.replay.order.feeds import Feed
from cujbench.replay.order.turns import Turns
from cujbench.replay.overrides import Override
from cujbench.replay.recording import Original
from cujbench.replay.result import Note, NoteKind

# A trace's times are rough, and so is its pace when it is replayed.
_SLACK_S = 2.0


class Responder(Turns):
    """Answers from overrides, the original and the fallback, in that order, and refuses the rest.

    `renamed` maps the recording's made-up words to the page's.
    """

    def __init__(
        self,
        original: Original,
        overrides: Sequence[Override] = (),
        fallback: Original | None = None,
    ) -> None:
        super().__init__(Archive(original.answers), changed=bool(overrides))
        self.renamed: dict[str, str] = {}
        self.notes: list[tuple[Note, Incoming]] = []
        self.unused = list(overrides)
        self._traced = original.journey.traced
        self._original, self._overrides, self._fallback = original, overrides, fallback
        self._spare = Archive(fallback.answers, foreign=self.archive.given) if fallback else None

    async def __call__(self, request: Incoming) -> Reply:
        if is_websocket(request):
            return await self._socket(request)
        match = self._fresh(request)
        if request.method != "OPTIONS" and (reply := self._overridden(request, match)):
            return reply
        if reply := self._download(request, match):
            return reply
        if match:
            return await self._recorded(request, match)
        if not is_recorded(self._original.journey, request.url) or (
            request.method == "OPTIONS" and header(request.headers, "access-control-request-method")
        ):
            # Browsers leave preflights out of a HAR. The request that follows is judged itself.
            match = self.archive.again(request)
            return match.answer.reply if match else Reply(204, _allow(request))
        return await self._unrecorded(request)

    def _fresh(self, request: Incoming) -> Match | None:
        """A test does not wait for quiet, so its requests may fall into other steps this time."""
        match = self.archive.fresh(request, None if self._traced else self.step)
        early = match and self.faithful and self._is_for_later(match.answer)
        return (early and self.archive.again(request)) or match

    def _is_for_later(self, answer: Answer) -> bool:
        """Whether a request that is made once too often must leave this answer unused."""
        if self._traced:
            # A page that polls asks more often on a slower machine.
            return answer.started > self.horizon + _SLACK_S
        # One more request for a file would take a later step's answer, and wait for that step.
        return answer.is_file and self.step is not None and (answer.row.step or 0) > self.step

    def _nearest(self, request: Incoming) -> Match | None:
        """A trace lacks the body of an upload, so then even a changed page's may be the same."""

        def fits(answer: Answer) -> bool:
            if not self._traced:
                return self.faithful and answer.row.step == self.step
            unknown = request.body and not answer.request.body
            return bool(self.faithful or unknown) and answer.started < self.horizon + _SLACK_S

        if near := self.archive.nearest(request, fits):
            self._note("approximate", request, f"{near.answer.id} had other values")
        return near

    async def _socket(self, request: Incoming) -> Reply:
        """A recorded connection is played once. A page that connects again is refused."""
        asked = replace(request, url=socket_url(request.url))
        step = None if self._traced else self.step
        if match := self.archive.fresh(asked, step) or self._nearest(asked):
            return await self._play(asked, match, self.archive)
        if spare := self._spare_for(asked):
            return await self._fall_back(asked, spare)
        return self._refuse(request, "this WebSocket is not in the recording")

    async def _recorded(self, request: Incoming, match: Match) -> Reply:
        """A fix may send other headers or cookies, which could have changed the answer."""
        answer, sent = match.answer, manner(request)
        if self._overrides and not answer.is_file and manner(answer.request) != sent:
            if (spare := self._spare_for(request)) and manner(spare.answer.request) == sent:
                self.archive.take(answer)
                return await self._fall_back(request, spare)
            self._note("approximate", request, f"{answer.id} had other headers or cookies")
        return await self._play(request, match, self.archive)

    async def _unrecorded(self, request: Incoming) -> Reply:
        """Answer a request that the recording lacks, or has fewer times."""
        last = self.archive.again(request)
        if last and (last.answer.is_file or last.answer.row.step in (None, self.step)):
            return await self._recorded(request, last)
        if not last and (near := self._nearest(request)):
            return await self._play(request, near, self.archive)
        if spare := self._spare_for(request):
            return await self._fall_back(request, spare)
        # Past the recorded failure, nobody knows what the server would have said by then.
        repeatable = request.method in ("GET", "HEAD") or (self._traced and self.faithful)
        if last and repeatable and self._original.reached(self.step):
            self._note("repeated", request, f"{last.answer.id}, from an earlier step")
            return await self._play(request, last, self.archive)
        # A page that saves its state on a timer does so more often on a slower machine.
        if self.faithful and request.method == "PUT" and (saved := self.archive.latest(request)):
            self._note("repeated", request, f"{saved.answer.id}, from an earlier save")
            return await self._play(request, saved, self.archive)
        if last:
            return self._refuse(request, "recorded only in an earlier step")
        return self._refuse(request, "not in the recording")

    def _download(self, request: Incoming, match: Match | None) -> Reply | None:
        """A trace says which files were downloaded, but holds none of them."""
        name = self._traced.downloads.get(request.url) if self._traced else None
        if name is None or (match and match.answer.row.body_state == "complete"):
            return None
        if match:
            self.archive.take(match.answer)
        self._note("bodiless", request, f"the trace does not hold the download {name}")
        disposition = f"attachment; filename*=UTF-8''{quote(name)}"
        return Reply(200, (("content-disposition", disposition),))

    def _spare_for(self, request: Incoming) -> Match | None:
        if not (self._spare and self._fallback):
            return None
        step = self._fallback.number_of(self._original, self.step)
        return self._spare.fresh(request, step) or self._spare.again(request)

    async def _fall_back(self, request: Incoming, spare: Match) -> Reply:
        assert self._spare
        self._note("fallback", request, f"its {spare.answer.id}")
        return await self._play(request, spare, self._spare)

    def _overridden(self, request: Incoming, match: Match | None) -> Reply | None:
        override = next((o for o in reversed(self._overrides) if o.covers(request.url)), None)
        if override is None:
            return None
        self.unused = [other for other in self.unused if other != override]
        self._note("overridden", request, str(override.file))
        if match := match or self.archive.again(request):
            self.archive.take(match.answer)
        reply = override.reply(request.url, match.answer.reply if match else None)
        allowed = header(reply.headers, "access-control-allow-origin")
        return reply if allowed else replace(reply, headers=(*reply.headers, *_allow(request)))

    async def _play(self, request: Incoming, match: Match, archive: Archive) -> Reply:
        answer = match.answer
        archive.take(answer)
        self.renamed |= match.renamed
        reply = answer.reply
        if answer.messages or (reply.status == 101 and is_websocket(request)):
            return await self._feed(request, answer, archive)
        if answer.lost_its_body and answer.row.mime_type == "text/event-stream" and self._traced:
            self._note("bodiless", request, "a trace holds no events of a stream that stayed open")
            return await self._feed(request, answer, archive)
        conditional = any(name.lower().startswith("if-") for name, _ in request.headers)
        unasked_304 = reply.status == 304 and not conditional
        if unasked_304 or (answer.lost_its_body and reply.status < 300):
            whole = archive.whole(answer) if unasked_304 or answer.is_file else None
            if whole is None:
                return await self._lost(request, answer, archive)
            reply = whole.reply
        elif answer.lost_its_body:
            self._note("bodiless", request, f"the body of this {reply.status} was not recorded")
        await self._answers_turn(answer, held=archive is self.archive)
        return _with_words(reply, self.renamed)

    async def _feed(self, request: Incoming, answer: Answer, archive: Archive) -> Reply:
        """A WebSocket, or a stream of events."""
        held = archive is self.archive
        await self._answers_turn(answer, held=held)
        feed = Feed(
            answer,
            turn=partial(self._messages_turn, held=held),
            stray=partial(self._stray, request),
            renamed=self.renamed,
            given=archive.given,
        )
        self._feeds += [feed] if held else []
        reply = _with_words(answer.reply, self.renamed)
        if is_websocket(request):
            return replace(reply, converse=feed.converse)
        stays_open = reply.ending == "hang" or answer.row.body_state == "not_recorded"
        return replace(reply, more=feed.events(stays_open=stays_open))

    def _stray(self, request: Incoming, text: str, awaited: Message | None) -> bool:
        stands_for_it = self.faithful and awaited is not None and awaited.time <= self.horizon
        shown = text.encode(errors="replace").decode()[:120]
        kind: NoteKind = "approximate" if stands_for_it else "refused"
        self._note(kind, request, f"this message is not in the recording: {shown}")
        return stands_for_it

    async def _lost(self, request: Incoming, answer: Answer, archive: Archive) -> Reply:
        if archive is self.archive and (spare := self._spare_for(request)):
            return await self._fall_back(request, spare)
        reason = f"the body of {answer.id} was not recorded"
        if self._traced and answer.row.resource_type == "script":
            reason += ": a trace holds scripts only if it is made with `live: true`"
        elif self._traced and answer.row.resource_type != "document":
            # A trace loses the body of a request that a page does not read before it leaves.
            self._note("bodiless", request, reason)
            await self._answers_turn(answer, held=archive is self.archive)
            return replace(answer.reply, delay_s=0)
        return self._refuse(request, reason)

    def _refuse(self, request: Incoming, reason: str) -> Reply:
        self._note("refused", request, reason)
        return RESET

    def _note(self, kind: NoteKind, request: Incoming, detail: str) -> None:
        note = Note(
            kind=kind, step=self.step, method=request.method, url=request.url, detail=detail
        )
        self.notes.append((note, request))


def _allow(request: Incoming) -> Headers:
    """The headers that let another origin read the response."""
    asked = {
        "origin": header(request.headers, "origin"),
        "methods": header(request.headers, "access-control-request-method"),
        "headers": header(request.headers, "access-control-request-headers"),
        "credentials": "true" if header(request.headers, "origin") else "",
    }
    return tuple((f"access-control-allow-{name}", value) for name, value in asked.items() if value)


def _with_words(reply: Reply, renamed: dict[str, str]) -> Reply:
    """The reply without its delay, echoing the ids that the page made up this time."""
    text = volatile.substitute(reply.body.decode(errors="surrogateescape"), renamed)
    headers = tuple((name, volatile.substitute(value, renamed)) for name, value in reply.headers)
    return replace(reply, headers=headers, body=text.encode(errors="surrogateescape"), delay_s=0)
