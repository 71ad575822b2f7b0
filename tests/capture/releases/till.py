"""A small app with a bug, its fix, and a scenario that shows it."""

import subprocess

from tests.capture.support import write

SERVER = """import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from till import sums


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        prices = [int(word) for word in Path(os.environ["DATA"], "prices").read_text().split()]
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"{sums.greeting()} {os.environ['SIGN']}{sums.total(prices)}.".encode())


def main():
    HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""
BUGGY = {
    "till/__init__.py": "",
    "till/server.py": SERVER,
    "till/sums.py": (
        'def greeting():\n    return "Hello"\n\n\ndef total(prices):\n    return sum(prices[1:])\n'
    ),
}
FIXED = BUGGY | {
    "till/sums.py": (
        'import math\n\n\ndef greeting():\n    return "Welcome"\n\n\n'
        "def total(prices):\n    return int(math.fsum(prices))\n"
    ),
    "till/test_sums.py": "def test_first_price_counts(): ...\n",
}
SEED = "import os, pathlib; pathlib.Path(os.environ['DATA'], 'prices').write_text('1 2 4')"
APP = {
    "url": "https://till.example",
    "source": "app",
    "seed": ["${python}", "-c", SEED],
    "env": {"DATA": "${data}", "PORT": "${port:till}"},
    "exclude": ["notes.txt"],
    "settle_s": 0,
    "origins": {"https://till.example": "http://127.0.0.1:${port:till}"},
}
JOURNEY = {
    "name": "Pay",
    "timeout_ms": 300,
    "steps": ["open", {"name": "Read the total", "expect": [{"text": "£7."}]}],
}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def git(folder, *words):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    return subprocess.check_output(["git", *who, *words], cwd=folder, text=True)


def scenario(folder, command='${python} -c "from till.server import main; main()"', **release):
    write(folder, "open", steps=[{"name": "Open the till", "goto": "/", "timeout_ms": 30_000}])
    process = {"command": command, "ready": "http://127.0.0.1:${port:till}/"}
    return write(
        folder,
        app=APP | {"processes": {"till": process}},
        journey=JOURNEY,
        env={"SIGN": "£"},
        faults=[{"release": release, "type": "data"}],
        expect={"fails_at": "Read the total"},
    )


def make_repository(folder):
    """Its app is in a folder, at the commit `new`, which fixed the bug of `old`."""
    git(folder, "init", "-q")
    for tag, files in (("old", BUGGY), ("new", FIXED)):
        put(folder, {"CHANGES": tag})
        put(folder / "app", files | {"notes.txt": "Not for agents"})
        git(folder, "add", ".")
        git(folder, "commit", "-qm", tag)
        git(folder, "tag", tag)
    return folder
