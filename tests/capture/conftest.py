import pytest

from tests.capture.support import Site


@pytest.fixture(scope="session")
def site():
    """An app that is already running."""
    with Site() as running:
        yield running
