import json
import shutil

import pytest
from typer.testing import CliRunner

from cujbench.cli.main import build
from tests.runs.scenarios import make_corpus


@pytest.fixture(scope="session")
def pristine_corpus(tmp_path_factory):
    return make_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def corpus(pristine_corpus, tmp_path, monkeypatch):
    """A copy of the tests' corpus, as the default one, in a working folder of its own."""
    shutil.copytree(pristine_corpus, tmp_path / "corpus")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUJBENCH_CORPUS", str(tmp_path / "corpus"))
    monkeypatch.setenv("AGENT_NOTES", str(tmp_path / "notes"))
    return tmp_path / "corpus"


@pytest.fixture
def cli(corpus):
    """Run a command in this process. Returns what it printed, parsed where that is JSON."""

    def invoke(*arguments):
        words = list(map(str, arguments))
        result = CliRunner().invoke(build(words[:1]), words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in words else result.stdout

    return invoke
