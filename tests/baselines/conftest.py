import pytest

from tests.baselines.scripted import KEY, MODELS, Scripted


@pytest.fixture
def keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, KEY)


@pytest.fixture(params=MODELS)
def provider(request, keys):
    """A scripted model, in each wire format in turn."""
    with Scripted(request.param) as server:
        yield server


@pytest.fixture
def chat(keys):
    """A scripted model in one format, for what does not depend on it."""
    with Scripted("chat") as server:
        yield server
