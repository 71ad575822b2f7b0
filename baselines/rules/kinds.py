"""From a status code or an error's wording to a type of fault."""

import re

_STATUSES = {
    400: "contract",
    401: "auth",
    403: "auth",
    405: "contract",
    408: "latency",
    410: "contract",
    415: "contract",
    422: "contract",
    429: "rate_limit",
    504: "latency",
}
# In the taxonomy's order, where the first type that fits is the answer.
_WORDINGS = {
    "auth": r"unauthori[sz]ed|unauthenticated|forbidden|signature|credential|permission denied",
    "rate_limit": r"rate.?limit|too many requests|throttl|quota",
    "latency": r"timed? ?out|deadline|too long",
    "contract": r"KeyError|AttributeError|TypeError|undefined|unknown field|missing field|schema",
    "data": r"ValueError|NaN|mismatch|stale|corrupt|duplicate|not valid JSON|end of JSON",
}


def kind_of(status: int | None = None, text: str = "", default: str = "availability") -> str:
    if status in _STATUSES:
        return _STATUSES[status]
    worded = (kind for kind, words in _WORDINGS.items() if re.search(words, text, re.IGNORECASE))
    return next(worded, default)
