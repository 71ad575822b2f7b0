"""Whether a real bug's snapshot names its scenario, or the release that fixed it.

The source is large and was written by others, so any short run of words turns up in it somewhere.
"""

import re
from collections.abc import Iterator, Sequence

from cujbench.curation.audit.leaks import places, telling_names
from cujbench.episode import Call
from cujbench.grading.labels import Label, Release
from cujbench.snapshot import Snapshot
from cujbench.snapshot.manifest import SOURCE

_CHANGELOG = re.compile(r"(?i)(^|/)(change(s|log)|history|news|release(s|.?notes)|docs?)\b")
# As in "deprecated since app 2.1", which speaks of a version without being it.
_OF_ANOTHER = "".join(
    rf"(?<!\b{word} )" for word in ("in", "since", "until", "before", "after", "from", "to", "than")
)
_VERSION_ENDS = r"(?![.+-]?\w)"


def words(snapshot: Snapshot, label: Label, calls: Sequence[Call]) -> Iterator[str]:
    names = sorted({"cujbench", *telling_names(label)})
    # What these tools return is the source, which is read whole.
    others = [call for call in calls if not call.tool.endswith("_source")]
    for place, text in places(snapshot, others):
        text, path = text.lower(), place.removeprefix(SOURCE) if place.startswith(SOURCE) else None
        for name in names:
            if _holds(text, name.lower(), in_any_spelling=path is None):
                yield f"{snapshot.id}: {place} holds {name!r}"
        if label.release and _states_fix(text, label.release, path):
            yield f"{snapshot.id}: {place} states the fixed release, {label.release.fixed}"


def _holds(text: str, name: str, in_any_spelling: bool) -> bool:
    """As a whole word. Source may well have a `page_search` though a scenario is page-search."""
    if in_any_spelling:
        text, name = text.replace("_", "-"), name.replace("_", "-")
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def _states_fix(text: str, release: Release, path: str | None) -> bool:
    """`path` is that of a source file, and None for any other text."""
    fixed = (release.fixed or "").lower()
    if not (fixed and release.package):
        return bool(re.fullmatch("[0-9a-f]{7,}", fixed)) and fixed[:12] in text
    if path and _CHANGELOG.search(path):
        return False
    package = "[-_. ]".join(map(re.escape, re.split(r"[-_.]+", release.package.lower())))
    version = re.escape(fixed) + _VERSION_ENDS
    patterns = [rf"(?<![\w-]){package}\s*==\s*{version}"]
    if path is None:
        patterns += [
            rf"{_OF_ANOTHER}(?<![\w-]){package}(?: version)?[ /@-]v?{version}",
            rf"""service\.version\W+{version}""",
        ]
    elif path.removeprefix("src/").count("/") <= 1:  # Deeper down are vendored packages' versions.
        assigned = r"""(?m)^[ \t"]*_*version_*"?\s*(?::\s*\w+\s*)?[:=]\s*"""
        patterns.append(rf"""{assigned}["']?{version}""")
        as_tuple = _as_tuple(fixed, release.buggy or "")
        if as_tuple and "version" in text and re.search(assigned + as_tuple, text):
            return True
    return fixed in text and any(re.search(pattern, text) for pattern in patterns)


def _as_tuple(fixed: str, buggy: str) -> str | None:
    """As in `(5, 2, 0, "final")`. None where that would fit a buggy pre-release too."""
    if not re.fullmatch(r"[\d.]+", fixed) or re.match(rf"{re.escape(fixed)}(\.0)?\.?[a-z]", buggy):
        return None
    return r"\(\s*" + r",\s*".join(fixed.split(".")) + r"""(,\s*0)?\s*(\)|,\s*["'])"""
