// Calls to our services, with a time limit and one retry for reads.

import { KIND, startSpan } from "./tracer.js";

const TIMEOUT_MS = 5000;
const RETRY_DELAY_MS = 300;
const TRANSIENT = [0, 502, 503];

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.name = "ApiError";
    this.status = status;
  }
}

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

async function exchange(url, options, span) {
  let response, text;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    span.attributes["http.response.status_code"] = response.status;
    text = await response.text();
  } catch (error) {
    if (error.name !== "TypeError") throw new ApiError("This is taking too long.", 408);
    throw new ApiError("We could not reach the shop. Please check your connection.", 0);
  }
  if (response.ok) return JSON.parse(text);
  const isJson = response.headers.get("content-type")?.includes("json");
  const message = isJson ? JSON.parse(text).message : null;
  throw new ApiError(message ?? "Something went wrong. Please try again.", response.status);
}

export async function send(method, url, data) {
  const [path] = url.split("?");
  const attributes = { "http.request.method": method, "url.path": path };
  const span = startSpan(`${method} ${path}`, KIND.client, attributes);
  const headers = { traceparent: span.traceparent };
  if (data) headers["content-type"] = "application/json";
  try {
    const result = await exchange(url, { method, headers, body: JSON.stringify(data) }, span);
    span.end();
    return result;
  } catch (error) {
    span.end(error);
    throw error;
  }
}

export async function get(path, query) {
  const url = query ? `${path}?${new URLSearchParams(query)}` : path;
  try {
    return await send("GET", url);
  } catch (error) {
    if (!TRANSIENT.includes(error.status)) throw error;
    console.warn(`Retrying ${path}: ${error.message}`);
    await pause(RETRY_DELAY_MS);
    return send("GET", url);
  }
}
