import pytest

from cujbench.tools import Episode


@pytest.fixture
def call(incident):
    return Episode(incident, "full", budget=1000).call
