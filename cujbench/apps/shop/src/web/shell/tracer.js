// Spans for page views and API calls, sent as OTLP/JSON.

const ENDPOINT = "/otlp/v1/traces";
const FLUSH_DELAY_MS = 100;
const RESOURCE = { "service.name": "web", "telemetry.sdk.language": "webjs" };
export const KIND = { internal: 1, client: 3 };

let finished = [];

function randomId(bytes) {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}

function now() {
  return `${Math.round((performance.timeOrigin + performance.now()) * 1000)}000`;
}

function encode(attributes) {
  return Object.entries(attributes).map(([key, value]) => ({
    key,
    value: Number.isInteger(value) ? { intValue: value } : { stringValue: String(value) },
  }));
}

function flush() {
  if (finished.length === 0) return;
  const scopeSpans = [{ scope: { name: "hearth" }, spans: finished }];
  const resource = { attributes: encode(RESOURCE) };
  const body = JSON.stringify({ resourceSpans: [{ resource, scopeSpans }] });
  finished = [];
  const headers = { "content-type": "application/json" };
  // Losing telemetry must never disturb the shopper.
  fetch(ENDPOINT, { method: "POST", headers, body, keepalive: true }).catch(() => {});
}

export function startSpan(name, kind, attributes = {}) {
  const span = { traceId: randomId(16), spanId: randomId(8), name, kind, startTimeUnixNano: now() };
  return {
    attributes,
    traceparent: `00-${span.traceId}-${span.spanId}-01`,
    end(error) {
      const status = error ? { code: 2, message: error.message } : {};
      finished.push({ ...span, endTimeUnixNano: now(), attributes: encode(attributes), status });
      setTimeout(flush, FLUSH_DELAY_MS);
    },
  };
}

addEventListener("pagehide", flush);
