"""Starting from what the browser saw: the first lead that explains the failure is followed."""

import json
import re
from urllib.parse import urlsplit

from baselines.rules.case import HEALTHY, Case, Item, Verdict
from baselines.rules.follow import Trace, follow
from baselines.rules.kinds import kind_of
from baselines.rules.ranking import most_changed

_URL = re.compile(r"https?://[^\s)'\"]+?(?=(?::\d+){0,2}(?:[\s)'\"]|$))")
_REFUSED = re.compile(r"MIME type|Content Security Policy|Refused to|SyntaxError", re.IGNORECASE)
_CALLS = ("fetch", "xhr", "document")
_ASSETS = ("script", "stylesheet")
_MAX_INSPECTED = 8
_SLOW_MS = 1000
_CLEAR_SHIFT = 0.4


def from_journey(case: Case) -> Verdict | None:
    """None if the browser has nothing to say: no journey, and no request that failed."""
    steps = case.report.get("steps", [])
    failed = next((step for step in steps if step["status"] == "failed"), None)
    requests = case.rows("get_network_requests", "requests")
    errors = case.rows("get_browser_console", "messages", level="error")
    calls = [request for request in requests if _is_call(request)]
    if steps and not failed:
        return _failed_call(case, calls) or HEALTHY
    verdict = (
        _broken_asset(case, requests, errors)
        or _failed_call(case, calls)
        or _slow_call(case, calls, failed)
        or _altered_response(case, calls)
        or _exception(case, errors)
    )
    return verdict or (failed and _silent_failure(case, requests, calls, failed))


def _is_call(request: Item) -> bool:
    if "resource_type" in request:
        return request["resource_type"] in _CALLS
    return not re.search(r"image|font|css|javascript", request.get("mime_type", ""))


def _went_wrong(request: Item) -> bool:
    return bool(not 0 < request["status"] < 400 or request.get("error"))


def _unrecovered(requests: list[Item]) -> list[Item]:
    """The failed requests that no later try made good, latest first."""
    last = {(request["method"], request["url"]): request for request in requests}
    return [r for r in reversed(requests) if _went_wrong(r) and last[r["method"], r["url"]] is r]


def _broken_asset(case: Case, requests: list[Item], errors: list[Item]) -> Verdict | None:
    assets = [request for request in requests if request.get("resource_type") in _ASSETS]
    refusals = [message for message in errors if _REFUSED.search(message["text"])]
    for asset in [*_unrecovered(assets), *assets]:
        told = [m["id"] for m in refusals if asset["url"] in m["text"] + m.get("url", "")]
        if told or asset in _unrecovered(assets):
            case.get("get_network_requests", id=asset["id"])
            sent = Trace(case, asset).entry
            layer = "backend" if sent and sent.get("http_status", 200) >= 400 else "edge"
            why = f"The page could not use {asset['url']}."
            return Verdict(case.url_owner(asset["url"]), layer, "asset", why, (asset["id"], *told))
    return None


def _failed_call(case: Case, calls: list[Item]) -> Verdict | None:
    failures = _unrecovered(calls)
    if not failures:
        return None
    # A user's action counts for more than what the page fetched beside it.
    latest = [r for r in failures if r.get("step") == failures[0].get("step")]
    return follow(case, next((r for r in latest if r["method"] != "GET"), latest[0]))


def _slow_call(case: Case, calls: list[Item], failed: Item | None) -> Verdict | None:
    step = failed or {}
    during = [call for call in calls if call.get("step") == step.get("step")]
    slowest = max(during, key=lambda call: call.get("duration_ms", 0), default={})
    if slowest.get("duration_ms", 0) < max(_SLOW_MS, step.get("duration_ms", 0) / 2):
        return None
    return follow(case, slowest)


def _altered_response(case: Case, calls: list[Item]) -> Verdict | None:
    """A success whose body is unusable, or is not the one that the service sent."""
    answered = [c for c in calls if "json" in c.get("mime_type", "") and not _went_wrong(c)]
    for call in list({c["url"]: c for c in answered}.values())[::-1][:_MAX_INSPECTED]:
        received = case.get("get_network_requests", id=call["id"])
        trace = Trace(case, call)
        unusable = call["status"] == 200 and _is_unusable(received)
        if unusable or trace.altered(received):
            layer = "backend" if trace.entry and not trace.altered(received) else "edge"
            fault = "cannot be used" if unusable else "is not the one that the service sent"
            return Verdict(
                case.url_owner(call["url"]),
                layer,
                "data" if unusable else "contract",
                f"The answer to {call['url']} {fault}.",
                (call["id"], *([trace.entry["id"]] if trace.entry else [])),
            )
    return None


def _is_unusable(received: Item) -> bool:
    if "response_body" not in received or "next_offset" in received:
        return False
    try:
        return json.loads(received["response_body"]) is None
    except ValueError:
        return True


def _exception(case: Case, errors: list[Item]) -> Verdict | None:
    for message in reversed(errors):
        if not message["text"].startswith("Failed to load resource"):
            whole = case.get("get_browser_console", id=message["id"])
            trail = " ".join(whole.get(part, "") for part in ("stack", "text", "url"))
            if script := _URL.search(trail):
                return Verdict(
                    case.url_owner(script.group()),
                    "frontend",
                    kind_of(text=message["text"], default="data"),
                    f"The page's code threw: {message['text']}",
                    (message["id"],),
                )
    return None


def _silent_failure(case: Case, requests: list[Item], calls: list[Item], failed: Item) -> Verdict:
    """Every request succeeded and nothing threw, yet the page is wrong."""
    during = [call for call in calls if call.get("step") == failed["step"]]
    involved = {span["service"] for call in during[-3:] for span in Trace(case, call).spans}
    if verdict := most_changed(case, among=involved, at_least=_CLEAR_SHIFT):
        return verdict.after("No request failed.", failed["id"])
    if during:
        call = next((c for c in during if c["method"] != "GET"), during[-1])
        why = f"No request failed, so the answer to {urlsplit(call['url']).path} is the suspect."
        return Verdict(
            case.url_owner(call["url"]), "backend", "data", why, (failed["id"], call["id"])
        )
    scripts = [r["url"] for r in requests if r.get("resource_type") == "script"]
    why = "The step failed without a request, so the page's own parts disagree."
    return Verdict(
        case.url_owner(scripts[-1] if scripts else "/"),
        "frontend",
        "contract",
        why,
        (failed["id"],),
    )
