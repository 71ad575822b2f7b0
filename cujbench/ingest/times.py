"""The ways in which other programs, and people, write a time."""

import re
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SLASHED_DATE = re.compile(r"^(\d{4})/(\d\d)/(\d\d)")


def from_micros(micros: int | float) -> datetime:
    return _EPOCH + timedelta(0, 0, micros)


def parse_time(value: str | int | float) -> datetime:
    """ISO 8601, taken as UTC if it names no zone, or a Unix time in s, ms, µs or ns.

    Raises ValueError for anything else, such as 01/02/2024, which could be either of two days.
    """
    text = str(value).strip().upper()
    try:
        if re.fullmatch(r"\d{9,19}(\.\d*)?", text):
            digits = len(text.partition(".")[0])
            scale = 1e6 if digits <= 11 else 1e3 if digits <= 14 else 1 if digits <= 17 else 1e-3
            return from_micros(round(float(text) * scale))
        text = _SLASHED_DATE.sub(r"\1-\2-\3", re.sub(r"\s*(UTC|GMT|Z)$", "", text))
        time = datetime.fromisoformat(re.sub(r"\s+(?=[+-]\d\d:?\d\d$)", "", text))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"{value!r} is not a time such as 2025-03-01T14:05:00Z") from None


def parse_offset(text: str) -> timedelta:
    """A signed length of time such as `2.5`, `-300ms` or `1h`. A bare number is seconds."""
    found = re.fullmatch(r"([+-]?\d{0,9}\.?\d{1,9})\s*(ms|s|m|h|)", text.strip().lower())
    if not found:
        raise ValueError(f"{text!r} is not a length of time such as 2.5s, -300ms or 1h")
    return timedelta(seconds=float(found[1]) * {"ms": 0.001, "m": 60, "h": 3600}.get(found[2], 1))
