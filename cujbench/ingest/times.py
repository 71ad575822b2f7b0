"""The ways in which other programs, and people, write a time."""

import re
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST = 100
_SLASHED_DATE = re.compile(r"^(\d{4})/(\d\d)/(\d\d)")
_EITHER = re.compile(r"\d\d?/\d\d?/")
# As milliseconds, 20260301120000 would be in the year 2612.
_COMPACT = re.compile(r"(20\d\d[01]\d[0-3]\d)([0-2]\d[0-5]\d(?:[0-5]\d)?)")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_WEEKDAY = r"(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?"
_DAY, _YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4})"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[A-Z]*"
_CLOCK = r"(?P<clock>\d\d?:[\d:.,]+)"
_ZONE = r" ?(?P<zone>[+-]\d\d:?\d\d)?"
# Only spellings that cannot be another day: a spreadsheet's, HTTP's, and that of `git log`.
_SPELLINGS = (
    rf"{_YEAR}-(?P<month>\d\d?)-{_DAY}(?:[ T]{_CLOCK}{_ZONE})?",
    rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}(?:,? {_CLOCK}{_ZONE})?",
    rf"{_WEEKDAY}{_DAY}[ -]{_MONTH}[ -]{_YEAR}(?:,? {_CLOCK}{_ZONE})?",
    rf"{_WEEKDAY}{_MONTH} {_DAY},? {_YEAR}(?:,? {_CLOCK}{_ZONE})?",
    rf"{_WEEKDAY}{_MONTH} {_DAY} {_CLOCK} {_YEAR}{_ZONE}",
)
# Hours ahead of UTC. None is a name that several zones go by.
ZONES: dict[str, int | None] = {
    **{"WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **dict.fromkeys(("AST", "BST", "CST", "IST")),
}


class AmbiguousZone(ValueError):
    """A time whose zone's name could mean several offsets."""


def from_micros(micros: int | float) -> datetime:
    return _EPOCH + timedelta(0, 0, micros)


def parse_time(value: str | int | float) -> datetime:
    """ISO 8601 or a date such as 1 Mar 2026, in UTC unless it names a zone, or a Unix time.

    Raises ValueError for anything else, such as 01/02/2024, which could be either of two days.
    """
    text = str(value).strip().upper()
    if (zone := text.rpartition(" "))[2] in ZONES:
        if (hours := ZONES[zone[2]]) is None:
            raise AmbiguousZone(
                f"in {value!r}, {zone[2]} may be one of several zones: write an offset such as "
                "+05:30 in its place"
            )
        text = f"{zone[0]} {hours:+03}:00"
    try:
        if len(text) > _LONGEST:
            raise ValueError
        if compact := _COMPACT.fullmatch(text):
            text = "T".join(compact.groups())
        elif re.fullmatch(r"\d{9,19}(\.\d*)?", text):
            digits = len(text.partition(".")[0])
            scale = 1e6 if digits <= 11 else 1e3 if digits <= 14 else 1 if digits <= 17 else 1e-3
            return from_micros(round(float(text) * scale))
        text = _SLASHED_DATE.sub(r"\1-\2-\3", re.sub(r"\s*(UTC|GMT|Z)$", "", text))
        try:
            time = datetime.fromisoformat(re.sub(r"\s+(?=[+-]\d\d:?\d\d$)", "", text))
        except ValueError:
            time = datetime.fromisoformat(_as_iso(" ".join(text.split())))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        why = ": with slashes, day and month could be either way round" * bool(_EITHER.match(text))
        raise ValueError(f"{value!r} is not a time such as 2025-03-01T14:05:00Z{why}") from None


def parse_offset(text: str) -> timedelta:
    """A signed length of time such as `2.5`, `-300ms` or `1h`. A bare number is seconds."""
    found = re.fullmatch(r"([+-]?\d{0,9}\.?\d{1,9})\s*(ms|s|m|h|)", text.strip().lower())
    if not found:
        raise ValueError(f"{text!r} is not a length of time such as 2.5s, -300ms or 1h")
    return timedelta(seconds=float(found[1]) * {"ms": 0.001, "m": 60, "h": 3600}.get(found[2], 1))


def _as_iso(text: str) -> str:
    for spelling in _SPELLINGS:
        if found := re.fullmatch(spelling, text):
            month = (
                _MONTHS.index(found["month"]) + 1 if found["month"].isalpha() else found["month"]
            )
            hour, _, rest = (found["clock"] or "0:00").partition(":")
            day = f"{found['year']}-{month:0>2}-{found['day']:0>2}"
            return f"{day}T{hour:0>2}:{rest}{found['zone'] or ''}"
    return text
