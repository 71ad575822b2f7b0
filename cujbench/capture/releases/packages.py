"""Releases of Python packages, and the environments that they run in, installed by pip.

A release is kept apart from its dependencies, so that neighbouring releases share one environment.
"""

import os
import re
import sys
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from cujbench.capture.app.programs import Program
from cujbench.capture.releases.cache import cached, key_of
from cujbench.capture.stage import Progress
from cujbench.corpus.folders import cache_folder
from cujbench.files import read_text

SCRIPTS = "bin"


async def package_files(package: str, version: str, say: Progress) -> Path:
    """The folder that holds one release as it was published, and none of its dependencies."""

    async def make(folder: Path) -> None:
        bare = await environment((), None, say)
        say(f"installing {package} {version}")
        alone = ("--no-deps", "--no-compile", "--target", str(folder))
        await _pip(bare, f"{package} {version}", *alone, f"{package}=={version}")
        # The scripts must run in whichever environment is first on the PATH.
        for script in (folder / SCRIPTS).glob("*"):
            if (data := script.read_bytes()).startswith(b"#!") and bytes(bare) in data:
                script.write_bytes(b"#!/usr/bin/env python\n" + data.partition(b"\n")[2])

    return await cached("releases", f"{package.lower()}-{version}", make)


def dependencies(files: Path) -> list[str]:
    """What the release in this folder requires, without its extras."""
    required = (line for found in distributions(path=[str(files)]) for line in found.requires or ())
    return [line for line in required if not re.search(r";.*\bextra\s*==", line)]


def licence_of(files: Path) -> str | None:
    """The licence that the release states, if it does so by name."""
    for found in distributions(path=[str(files)]):
        for field in ("License-Expression", "License"):
            for stated in found.metadata.get_all(field) or ():
                if "\n" not in stated:
                    return str(stated)
    return None


async def environment(requirements: Iterable[str], constraints: Path | None, say: Progress) -> Path:
    """A virtual environment with these requirements, within the limits of a constraints file."""
    # pip builds a candidate as soon as it meets a requirement, so exact versions must come first.
    wanted = sorted(set(requirements), key=lambda line: ("==" not in line, line))
    limits = read_text(constraints) if constraints else ""

    async def make(folder: Path) -> None:
        await _run("venv", [sys.executable, "-m", "venv", str(folder)]).finish()
        if wanted:
            say(f"installing {len(wanted)} requirements")
            (folder / "constraints.txt").write_text(limits, encoding="utf-8")
            limited = ("--constraint", str(folder / "constraints.txt"))
            await _pip(folder, "the requirements", *limited, "--", *wanted)

    return await cached("environments", key_of(sys.version, sys.base_prefix, wanted, limits), make)


async def _pip(environment: Path, what: str, *arguments: str) -> None:
    pip = [str(environment / "bin" / "python"), "-m", "pip", "--disable-pip-version-check"]
    command = [*pip, "install", "--no-input", "--quiet", *arguments]
    await _run("pip", command).finish(f"could not install {what}")


def _run(name: str, command: list[str]) -> Program:
    # pip would take what PYTHONPATH holds for installed.
    env = {variable: value for variable, value in os.environ.items() if variable != "PYTHONPATH"}
    return Program(name, command, cache_folder(), env)
