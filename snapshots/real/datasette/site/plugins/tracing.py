"""Trace every request."""

from collections.abc import Callable
from functools import partial
from typing import Any

from datasette import hookimpl
from opentelemetry.instrumentation.asgi import OpenTelemetryMiddleware


@hookimpl
def asgi_wrapper() -> Callable[[Any], Any]:
    return partial(OpenTelemetryMiddleware, exclude_spans=["receive", "send"])
