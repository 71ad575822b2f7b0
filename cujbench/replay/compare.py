"""A replay against its recording: outcomes, addresses, visible text, form state, console errors."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from cujbench.replay import volatile
from cujbench.replay.result import Difference, Note, Verdict
from cujbench.snapshot import ConsoleMessage, Step


class Comparison:
    """`given` has the words that the page did not make up, and `renamed` those known to differ."""

    def __init__(self, given: Container[str], renamed: dict[str, str]) -> None:
        self._given, self._renamed = given, renamed

    def steps(self, recorded: Sequence[Step], replayed: Sequence[Step]) -> Iterator[Difference]:
        for old, new in zip(recorded, replayed, strict=False):
            if "skipped" in (old.status, new.status):
                return  # An earlier step failed, and its outcome has been compared.
            if (before := _outcome(old)) != (after := _outcome(new)):
                yield Difference(
                    step=old.step, kind="outcome", recorded=(before,), replayed=(after,)
                )
            yield from self.page(old, new)

    def page(self, old: Step, new: Step) -> Iterator[Difference]:
        for kind, lines in (("address", _address), ("text", _text), ("form", _form)):
            gone, come = self._changed(lines(old), lines(new))
            if gone or come:
                yield Difference.model_validate(
                    {"step": old.step, "kind": kind, "recorded": gone, "replayed": come}
                )

    def console(
        self, recorded: Iterable[ConsoleMessage], replayed: Iterable[ConsoleMessage]
    ) -> Iterator[Difference]:
        """The errors that only one side has. When and how often one is logged depends on timing."""
        old, new = _errors(recorded), _errors(replayed)
        gone = [line for line in old if not any(self._alike(line, other) for other in new)]
        come = [line for line in new if not any(self._alike(other, line) for other in old)]
        for step in sorted({old[line] for line in gone} | {new[line] for line in come}):
            yield Difference(
                step=step or None,
                kind="console",
                recorded=tuple(line for line in gone if old[line] == step),
                replayed=tuple(line for line in come if new[line] == step),
            )

    def _changed(self, old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
        gone, come = [], []
        shapes = [[volatile.shape(line) for line in lines] for lines in (old, new)]
        for tag, a, b, c, d in SequenceMatcher(None, shapes[0], shapes[1]).get_opcodes():
            if tag != "equal":
                gone += old[a:b]
                come += new[c:d]
                continue
            for before, after in zip(old[a:b], new[c:d], strict=True):
                if not self._alike(before, after):
                    gone.append(before)
                    come.append(after)
        return gone, come

    def _alike(self, old: str, new: str) -> bool:
        renamed = volatile.substitute(old, self._renamed)
        return old == new or volatile.alike(renamed, new, self._given)


def judge(
    recorded: Sequence[Step],
    replayed: Sequence[Step],
    differences: Sequence[Difference],
    refused: Sequence[Note],
) -> Verdict:
    failed = next((step.step for step in recorded if step.status == "failed"), None)
    if failed and failed <= len(replayed) and replayed[failed - 1].status == "passed":
        left = any((note.step or 0) >= failed for note in refused)
        return Verdict.LEFT if left else Verdict.PASSED
    if differences:
        return Verdict.DIFFERS
    tried = sum(step.status != "skipped" for step in recorded)
    return Verdict.REPRODUCED if len(replayed) >= tried else Verdict.PAUSED


def _outcome(step: Step) -> str:
    """The action or expectation that failed. What the page showed then is compared as its text."""
    what = re.sub(r" within \d+ ms.*", "", step.error or "", flags=re.DOTALL)
    return f"{step.status}: {what}" if what else step.status


def _address(step: Step) -> list[str]:
    return [step.url or ""]


def _text(step: Step) -> list[str]:
    return ["(the page could not be read)"] if step.text is None else step.text.splitlines()


def _form(step: Step) -> list[str]:
    fields = sorted(step.form.items())
    return [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in fields]


def _errors(messages: Iterable[ConsoleMessage]) -> dict[str, int]:
    """Each distinct error, without its stack, and the step in which it first came."""
    errors: dict[str, int] = {}
    for message in messages:
        if message.level == "error":
            text = re.split(r"\n\s+at ", message.text)[0]
            if text.startswith("Failed to load resource"):
                # The words after a status are the server's, and HTTP/2 has none.
                text = re.sub(r"(status of \d+) \(.*\)", r"\1", text) + f" {message.url}"
            errors.setdefault(text, message.step or 0)
    return errors
