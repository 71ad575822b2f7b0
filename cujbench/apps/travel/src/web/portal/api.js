// Traced calls to the services. A read that fails is tried once more.

const PATIENCE_MS = 4500;
const SORRY = "Sorry, we could not do that just now.";
const spans = [];

export function cookie(name) {
  const pair = document.cookie.split("; ").find((each) => each.startsWith(`${name}=`));
  return pair?.slice(name.length + 1);
}

export async function api(method, url, body) {
  try {
    return await traced(method, url, body);
  } catch (error) {
    if (method !== "GET" || error.final) throw error;
    console.warn(`[portal] second try for ${url.split("?")[0]}`);
    return traced(method, url, body);
  }
}

async function traced(method, url, body) {
  const path = url.split("?")[0];
  const span = { traceId: hex(16), spanId: hex(8), name: `fetch ${path}`, kind: 3 };
  const facts = { "http.request.method": method, "url.path": path };
  const headers = { traceparent: `00-${span.traceId}-${span.spanId}-01` };
  if (method !== "GET") {
    headers["content-type"] = "application/json";
    headers["x-xsrf-token"] = cookie("xsrf") ?? "";
  }
  span.startTimeUnixNano = nanos();
  let response, answer;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) });
    facts["http.response.status_code"] = response.status;
    answer = await response.json();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return answer;
  } catch (cause) {
    span.status = { code: 2, message: `${cause.name}: ${cause.message}` };
    const final = cause.name === "TimeoutError" || (response?.status >= 400 && response.status < 500);
    throw Object.assign(new Error(answer?.detail ?? SORRY, { cause }), { final });
  } finally {
    spans.push({ ...span, endTimeUnixNano: nanos(), attributes: pairs(facts) });
    setTimeout(report, 150);
  }
}

function hex(length) {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function nanos() {
  return String(BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n);
}

function pairs(facts) {
  const typed = (value) => (typeof value === "number" ? { intValue: value } : { stringValue: value });
  return Object.entries(facts).map(([key, value]) => ({ key, value: typed(value) }));
}

function report() {
  if (!spans.length) return;
  const attributes = pairs({ "service.name": "browser", "telemetry.sdk.language": "webjs" });
  const batch = { resource: { attributes }, scopeSpans: [{ spans: spans.splice(0) }] };
  fetch("/otlp/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ resourceSpans: [batch] }),
    keepalive: true,
  }).catch(() => {});
}

addEventListener("pagehide", report);
