"""Quotes for one train that arrive close together share a single timetable lookup."""

import threading
from concurrent.futures import Future
from contextvars import copy_context
from urllib.parse import quote

from ..kit.config import option
from ..kit.observe import span
from ..kit.peers import ask
from ..kit.web import Json

_open: dict[str, Future[Json]] = {}
_guard = threading.Lock()


def train(train_id: str) -> Json:
    with span("join batch", "internal", {"train": train_id}):
        with _guard:
            if train_id not in _open:
                _open[train_id] = Future()
                window = option("batch_window_ms") / 1000
                timer = threading.Timer(window, copy_context().run, [_close, train_id])
                timer.daemon = True
                timer.start()
            batch = _open[train_id]
        batch.exception()
    return batch.result()


def _close(train_id: str) -> None:
    with _guard:
        batch = _open.pop(train_id)
    try:
        batch.set_result(ask("timetable", "GET", f"/internal/trains/{quote(train_id)}"))
    except Exception as error:
        batch.set_exception(error)
