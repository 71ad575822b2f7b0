// One piece of evidence as a link to the next: what the inspector's lists are made of.

import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { badge } from "../lib/parts.js";
import { service, severity, shortUrl, status, toneOf } from "./marks.js";

function lead(to, head, detail) {
  return h(
    "a.lead",
    { href: to },
    h("span.line", {}, head),
    detail && h("span.detail", {}, detail),
  );
}

const text = (words) => h("span.text", {}, words);
const repeats = ({ times }) => times > 1 && h("span.muted", {}, `${times} like it`);

export function requestLead(s, r) {
  const took = h("span.muted", {}, duration(r.duration_ms));
  const body = r.body_state === "truncated" && "The body was cut short.";
  return lead(
    s.to(r.id),
    [status(r), text(`${r.method} ${shortUrl(s, r.url)}`), took],
    r.error ?? body,
  );
}

export function consoleLead(s, message) {
  const kind = badge(message.kind === "pageerror" ? "uncaught" : "console", toneOf(message.level));
  return h("a.lead", { href: s.to(message.id) }, h("span.detail", {}, kind, " ", message.text));
}

export function spanLead(s, span) {
  const why = span.status_message ?? (span.http_status && `HTTP ${span.http_status}`);
  return lead(
    s.to(span.id),
    [badge("span", "bad"), service(s, span.service), text(span.name), repeats(span)],
    why,
  );
}

export function logLead(s, log) {
  return lead(
    s.to(log.id),
    [severity(log.severity), service(s, log.service), repeats(log)],
    log.body,
  );
}

export function changeLead(s, change) {
  return lead(s.to(change.id), [badge(change.kind, "accent"), text(change.summary)]);
}

/** Where errors began in the traces that an item leads to, and what was logged about them. */
export function backendLeads(s, item) {
  return [
    ...(item.failed_spans ?? []).map((span) => spanLead(s, span)),
    ...(item.failed_logs ?? []).map((log) => logLead(s, log)),
  ];
}
