import signal

import pytest
from hypothesis import settings

from cujbench.snapshot import freeze, open_snapshot
from tests.incident import evidence

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores SIGINT, and the processes that we interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def incident_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("incident") / "incident.cuj"
    freeze(evidence(), path)
    return path


@pytest.fixture(scope="session")
def incident(incident_path):
    with open_snapshot(incident_path) as snapshot:
        yield snapshot


@pytest.fixture
def frozen(tmp_path):
    """Freeze evidence and open it."""
    opened = []

    def freeze_and_open(observed):
        path = tmp_path / f"frozen-{len(opened)}.cuj"
        freeze(observed, path)
        opened.append(open_snapshot(path))
        return opened[-1]

    yield freeze_and_open
    for snapshot in opened:
        snapshot.close()
