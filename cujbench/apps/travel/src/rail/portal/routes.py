"""The page, and every team's files."""

import secrets
from pathlib import Path

from ..kit.config import option
from ..kit.web import App, Json, RefusalError, Reply, Request

WEB = Path(__file__).parents[2] / "web"
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICIES = {
    "basic": "frame-ancestors 'none'",
    "standard": "frame-ancestors 'none'; object-src 'none'",
    "strict": "frame-ancestors 'none'; object-src 'none'; script-src-attr 'none'",
}
NOTICES = {
    "bikes": "Bikes travel free on regional trains.",
    "quiet": "Every express has a quiet coach.",
    "works": "Platform works in Cologne: allow five more minutes.",
}

# Read once, so that a release is served whole.
FILES = {path.relative_to(WEB).as_posix(): path.read_bytes() for path in WEB.rglob("*.*")}

app = App()


@app.on("GET", "/")
@app.on("GET", "/account")
@app.on("GET", "/checkout")
def page(request: Request) -> Reply:
    headers = {"Content-Security-Policy": POLICIES[option("content_policy")]}
    if not request.cookie("xsrf"):
        headers["Set-Cookie"] = f"xsrf={secrets.token_hex(8)}; Path=/; SameSite=Strict"
    return Reply(FILES["index.html"], "text/html; charset=utf-8", headers=headers)


@app.on("GET", "/ui/{team}/{file}")
def asset(request: Request) -> Reply:
    name = f"{request['team']}/{request['file']}"
    if name not in FILES:
        raise RefusalError(404, f"There is no file {name}.")
    return Reply(FILES[name], TYPES[Path(name).suffix])


@app.on("GET", "/api/notice")
def notice(_: Request) -> Json:
    return {"text": NOTICES[option("notice")]}
