"""The entry point: it loads only the command that was asked for, and turns errors into messages."""

import os
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from cujbench.errors import CujbenchError
from cujbench.startup import long_lived

# Each module has a `command`: a function, or a Typer of subcommands.
COMMANDS = {
    "list": "list",
    "show": "show",
    "verify": "verify",
    "export": "export",
    "call": "call",
    "sql": "sql",
    "audit": "audit",
    "diagnose": "diagnose",
    "run": "run",
    "report": "report",
    "compare": "compare",
    "grade": "grade",
    "replay": "replay",
    "view": "view",
    "capture": "capture",
    "real": "real",
    "record": "record",
    "import": "import_",
    "label": "label",
    "generate": "generate",
    "review": "review",
    "serve": "serve",
    "mcp": "mcp",
    "distdebug": "distdebug",
}


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cujbench {version('cujbench')}")
        raise typer.Exit


_Version = Annotated[
    bool,
    typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True),
]


def build(names: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def cujbench(version: _Version = False) -> None:
        """Freeze a failed user journey, serve it to any agent, and grade the diagnosis."""

    for name in names:
        command = import_module(f"cujbench.cli.{COMMANDS[name]}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    needed = asked if asked or sys.argv[1:] == ["--version"] else list(COMMANDS)
    try:
        with long_lived():
            app = build(needed)
        app(prog_name="cujbench")
    except CujbenchError as error:
        _fail(str(error))
    except OSError as error:
        where = f": {os.fsdecode(error.filename2 or error.filename)}" if error.filename else ""
        _fail(f"{error.strerror or error}{where}")


def _fail(message: str) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    raise SystemExit(1)
