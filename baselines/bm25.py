"""The floor for code-level diagnosis: BM25 from the report to files, and then to functions.

It needs no model. The source is too large to read, so each word of the report is one search,
whose hits per file are that word's postings. A failed journey has leads that come before its words.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean
from typing import Any

from baselines.leads.evidence import Leads, read_leads
from baselines.leads.source import Place, own_frames, places_of, view_of
from baselines.prompt import blocks_only
from baselines.ranking import rank
from cujbench.episode import Episode, Usage
from cujbench.snapshot import Taxonomy
from cujbench.tools import SUBMIT

_K1, _B = 1.5, 0.75
_FILES_READ = 5
_BLOCKS_SUBMITTED = 3
_LINES_SUBMITTED = 5
_PASSAGE_LINES = 60
_CODE = re.compile(r"^source:.*\.(py|[cm]?jsx?|tsx?|java|scala|kt|go|rs|c|cc|cpp|h|hpp|css|html)$")
_NOT_THE_PRODUCT = re.compile(
    r"[:/](tests?|vendor|third_party|node_modules|examples?|docs?)/"
    r"|[:/]test_|(_test|Test|\.test|\.pb|\.min)\.\w+$"
)


@dataclass(frozen=True)
class Passage:
    """A function, or a part of a long one. `text` has line numbers; both ends are included."""

    id: str
    file: str
    function: str
    start_line: int
    end_line: int
    text: str


def diagnose(episode: Episode) -> None:
    """Submit the lines that a failed journey's leads point to, or that best match the report."""
    episode.report(Usage(input_tokens=0, output_tokens=0, cost_usd=0))
    leads = None if blocks_only(episode) else read_leads(episode)
    if leads:
        query, (best, reasoning) = f"{episode.alert}\n{leads.error}", _follow(episode, leads)
    else:
        query, reasoning = episode.alert, "These passages share the most words with the report."
        best = locate(episode, query, episode.calls_left - 1)[:_BLOCKS_SUBMITTED]
    episode.call(
        SUBMIT,
        **({} if blocks_only(episode) else _fields(episode, query, best)),
        reasoning=reasoning,
        evidence=list(dict.fromkeys(passage.id for passage in best)),
        blocks=[
            {
                "file": p.file,
                "function": p.function,
                "start_line": p.start_line,
                "end_line": p.end_line,
            }
            for p in best
        ],
    )


def locate(episode: Episode, query: str, calls: int, first: Sequence[str] = ()) -> list[Passage]:
    """Passages of the source that match the query, best first, found in at most `calls` calls.

    The files in `first` are read before those that match.
    """
    if calls < 4 or all(tool["name"] != "search_source" for tool in episode.tools):
        return []
    file_count = episode.call("list_source").get("files")
    if not file_count:
        return []
    terms = _terms(query)[: (calls - 1) // 2]
    calls -= 1 + len(terms)
    passages: list[Passage] = []
    files = dict.fromkeys([*first, *_rank_files(episode, terms, file_count)])
    for file in list(files)[:_FILES_READ]:
        if calls < 2:
            break
        outline = episode.call("list_source", path=file).get("outline", [])
        text, spent = _read(episode, file, calls - 1)
        calls -= 1 + spent
        passages += _passages(file, text, outline)
    ranked = rank(query, [f"{p.file} {p.function} {p.text}" for p in passages])
    return [passages[index] for index, score in ranked if score > 0]


def _follow(episode: Episode, leads: Leads) -> tuple[list[Passage], str]:
    """A few lines, from the strongest lead that reaches the source, and the reason for them."""
    if frames := list(islice(own_frames(episode, leads.frames), _BLOCKS_SUBMITTED)):
        lines = [
            Passage(f.id, f.id.removeprefix("source:"), f.function, max(f.line - 2, 1), f.line, "")
            for f in frames
        ]
        return lines, "These are the stack trace's innermost frames in the source."
    texts = [place for text in leads.expected for place in places_of(episode, text)]
    view = view_of(episode, leads.route)
    first = [place.id for place in [*texts[:2], *filter(None, [view])]]
    found = locate(episode, leads.words, episode.calls_left, first)
    by_lead = {
        "hold the text that the step expected": [p for p in found if _holds(p, texts)],
        f"are in the view of {leads.route}": [p for p in found if view and _is_in(p, view)],
        "share the most words with the failed step": found,
    }
    for reason, passages in by_lead.items():
        if passages:
            return [_narrowed(passages[0], leads.words)], f"These lines {reason}."
    return [], "No lead reaches the source."


def _holds(passage: Passage, places: list[Place]) -> bool:
    lines = range(passage.start_line, passage.end_line + 1)
    return any(place.id == passage.id and place.line in lines for place in places)


def _is_in(passage: Passage, view: Place) -> bool:
    return passage.id == view.id and f"{passage.function}.".startswith(f"{view.function}.")


def _narrowed(passage: Passage, query: str) -> Passage:
    """Its few lines that match best."""
    lines = passage.text.split("\n")
    starts = range(max(len(lines) - _LINES_SUBMITTED, 0) + 1)
    windows = ["\n".join(lines[start : start + _LINES_SUBMITTED]) for start in starts]
    best, _ = rank(query, windows)[0]
    start = passage.start_line + best
    end = min(start + _LINES_SUBMITTED - 1, passage.end_line)
    return replace(passage, start_line=start, end_line=end, text=windows[best])


def _terms(query: str) -> list[str]:
    """The query's words, most telling first: identifiers, then the title's, then frequent ones."""
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    title = query.partition("\n")[0]
    weights: Counter[str] = Counter()
    for word, count in Counter(re.findall(r"\b[A-Za-z][A-Za-z_]{3,60}\b", query)).items():
        if word.lower() not in STOPWORDS_EN_PLUS:
            identifier = bool(re.search(r"[a-z][A-Z_]", word))
            # A search matches parts of words, so a stem finds every form.
            term = word if identifier else re.sub(r"(?<=\w{4})(ing|ed|s)$", "", word)
            weights[term.lower()] += 4 * identifier + 3 * (word in title) + min(count, 3)
    return [term for term, _ in weights.most_common()]


def _rank_files(episode: Episode, terms: list[str], file_count: int) -> list[str]:
    postings = []
    for term in terms:
        found = episode.call("search_source", query=term, files_only=True)
        holders = found.get("total", 0)
        rarity = math.log(1 + (file_count - holders + 0.5) / (holders + 0.5))
        postings += [
            (file, rarity)
            for file in found.get("files", [])
            if _CODE.search(file["id"]) and not _NOT_THE_PRODUCT.search(file["id"])
        ]
    if not postings:
        return []
    usual_lines = fmean({file["id"]: file["lines"] for file, _ in postings}.values())
    scores: dict[str, float] = defaultdict(float)
    for file, rarity in postings:
        damping = _K1 * (1 - _B + _B * file["lines"] / usual_lines)
        scores[file["id"]] += rarity * file["hits"] / (file["hits"] + damping)
    return sorted(scores, key=lambda file: -scores[file])


def _read(episode: Episode, file: str, calls: int) -> tuple[str, int]:
    """As much of a file as the calls reach, and how many of them it took."""
    pages: list[str] = []
    offset: int | None = 0
    while offset is not None and len(pages) < calls:
        result = episode.call("read_source", path=file, offset=offset)
        pages.append(result.get("text", ""))
        offset = result.get("next_offset")
    return "".join(pages), len(pages)


def _passages(file: str, text: str, outline: list[dict[str, Any]]) -> list[Passage]:
    lines = text.split("\n")[:-1]
    functions = [
        (s["name"], s["start_line"], s["end_line"]) for s in outline if s["kind"] != "class"
    ]
    passages = []
    for name, first, last in functions or [("", 1, len(lines))]:
        for start in range(first, min(last, len(lines)) + 1, _PASSAGE_LINES):
            end = min(start + _PASSAGE_LINES - 1, last, len(lines))
            shown = "\n".join(lines[start - 1 : end])
            passages.append(Passage(file, file.removeprefix("source:"), name, start, end, shown))
    return passages


def _fields(episode: Episode, query: str, best: list[Passage]) -> dict[str, str]:
    """The owner of the best passage, and otherwise the terms whose definitions match best."""
    taxonomy = Taxonomy.model_validate(episode.taxonomy)
    fields = {}
    for field in ("component", "layer", "type"):
        terms = taxonomy.terms(field)
        ranked = rank(query, [f"{term.name} {term.description}" for term in terms])
        fields[field] = terms[ranked[0][0]].name if ranked else "none"
    owner = taxonomy.code_owner(best[0].file) if best else None
    return fields | ({"component": owner} if owner else {})
