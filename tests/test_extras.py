import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest

from cujbench.extras import EXTRAS
from tests.incident import cujbench

ROOT = Path(__file__).parents[1]


def test_every_extra_but_dev_can_be_asked_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"].keys() - {"dev"} == EXTRAS.keys()


def test_every_command_loads_without_any_extra():
    absent = {name for _, modules in EXTRAS.values() for name in modules}
    absent -= {"cryptography", "h11"}  # The server's libraries bring these too.
    script = f"import sys; sys.modules |= dict.fromkeys({absent}); import cujbench.__main__"
    assert "distdebug" in subprocess.check_output(
        [sys.executable, "-c", script, "--help"], text=True
    )


def test_version():
    assert cujbench("--version").stdout == f"cujbench {version('cujbench')}\n"


@pytest.mark.parametrize("module", ["cujbench", "cujbench.cli.call", "cujbench.cli.run"])
def test_starting_loads_nothing_heavy(module):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {name for _, modules in EXTRAS.values() for name in modules}
    assert loaded.isdisjoint({*heavy, "fastapi", "mcp", "numpy", "PIL"})
