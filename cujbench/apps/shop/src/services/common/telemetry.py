"""Traces, logs and metrics, exported over OTLP/HTTP."""

import logging
import os
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from opentelemetry import metrics, trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.logs import SeverityNumber
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.metrics import AlwaysOffExemplarFilter, MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

ROOT = Path(__file__).parents[2]
EXPORT_INTERVAL_MS = 2000

tracer = trace.get_tracer("hearth")
meter = metrics.get_meter("hearth")


def describe(error: BaseException) -> dict[str, str]:
    """Exception attributes, with our own frames only and paths relative to the repository."""
    frames = [
        f'  File "{Path(frame.filename).relative_to(ROOT)}", line {frame.lineno}, '
        f"in {frame.name}\n    {frame.line}\n"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(ROOT)
    ]
    name = type(error).__name__
    return {
        "exception.type": name,
        "exception.message": str(error),
        "exception.stacktrace": f"Traceback:\n{''.join(frames)}{name}: {error}",
    }


class OtlpHandler(logging.Handler):
    def __init__(self, provider: LoggerProvider) -> None:
        super().__init__()
        self._provider = provider

    def emit(self, record: logging.LogRecord) -> None:
        level = {"WARNING": "WARN", "CRITICAL": "FATAL"}.get(record.levelname, record.levelname)
        error = record.exc_info[1] if record.exc_info else None
        self._provider.get_logger(record.name).emit(
            timestamp=int(record.created * 1e9),
            severity_number=SeverityNumber[level],
            severity_text=level,
            body=record.getMessage(),
            attributes=describe(error) if error else None,
        )


def configure(service: str) -> None:
    """Start the exporters. The SDK flushes them when the process exits."""
    resource = Resource({"service.name": service, "telemetry.sdk.language": "python"})
    if version := os.environ.get("SERVICE_VERSION"):
        resource = resource.merge(Resource({"service.version": version}))

    traces = TracerProvider(resource=resource)
    traces.add_span_processor(
        BatchSpanProcessor(OTLPSpanExporter(), schedule_delay_millis=EXPORT_INTERVAL_MS)
    )
    trace.set_tracer_provider(traces)

    reader = PeriodicExportingMetricReader(OTLPMetricExporter(), EXPORT_INTERVAL_MS)
    metrics.set_meter_provider(
        MeterProvider([reader], resource, exemplar_filter=AlwaysOffExemplarFilter())
    )

    logs = LoggerProvider(resource=resource)
    logs.add_log_record_processor(
        BatchLogRecordProcessor(OTLPLogExporter(), schedule_delay_millis=EXPORT_INTERVAL_MS)
    )
    logger = logging.getLogger("services")
    logger.setLevel(logging.INFO)
    logger.addHandler(OtlpHandler(logs))


@contextmanager
def span(
    name: str,
    attributes: Mapping[str, str | int | float | bool] | None = None,
    kind: trace.SpanKind = trace.SpanKind.INTERNAL,
    parent: Context | None = None,
) -> Iterator[trace.Span]:
    """The current span for a block. An exception that leaves the block marks it failed."""
    with tracer.start_as_current_span(
        name, parent, kind, attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            current.set_attribute("error.type", type(error).__name__)
            current.set_status(trace.StatusCode.ERROR, str(error))
            raise


def gauge(name: str, unit: str, read: Callable[[], float], labels: Mapping[str, str]) -> None:
    """Report `read()` at every export."""
    meter.create_observable_gauge(name, [lambda _: [metrics.Observation(read(), labels)]], unit)
