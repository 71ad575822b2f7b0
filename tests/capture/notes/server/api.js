const crypto = require("node:crypto");
const fs = require("node:fs");
const http = require("node:http");
const { text } = require("node:stream/consumers");
const zlib = require("node:zlib");

const sessions = new Map();
const notes = [{ title: "Water the plants" }];
const random = (bytes) => crypto.randomBytes(bytes).toString("hex");

function flag(name) {
  const { variants, defaultVariant } = JSON.parse(fs.readFileSync("flags.json")).flags[name];
  return variants[defaultVariant];
}

function login(body, response) {
  if (body.password !== process.env.PASSWORD) return [401, { error: "wrong password" }];
  const [sid, token] = [random(16), random(20)];
  sessions.set(`sid=${sid}`, `Bearer ${token}`);
  response.setHeader("set-cookie", `sid=${sid}; HttpOnly; Secure`);
  console.log(`INFO ${body.user} signed in, token=${token}`);
  return [200, { token, notes }];
}

function add(body, { cookie, authorization }) {
  if (!authorization || sessions.get(cookie) !== authorization) return [401, { error: "sign in" }];
  if (flag("readOnly")) {
    console.error(`ERROR could not save\n${new Error("the store is read-only").stack}`);
    return [500, { error: "could not save" }];
  }
  notes.push({ title: body.title });
  return [200, { notes }];
}

function exportSpan(request, status, started) {
  const span = {
    traceId: random(16),
    spanId: random(8),
    name: `${request.method} ${request.url}`,
    kind: 2,
    startTimeUnixNano: `${started}000000`,
    endTimeUnixNano: `${Date.now()}000000`,
    attributes: [{ key: "http.response.status_code", value: { intValue: status } }],
    status: { code: status >= 500 ? 2 : 0 },
  };
  const service = { key: "service.name", value: { stringValue: process.env.OTEL_SERVICE_NAME } };
  const spans = { resource: { attributes: [service] }, scopeSpans: [{ spans: [span] }] };
  fetch(`${process.env.OTEL_EXPORTER_OTLP_ENDPOINT}/v1/traces`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ resourceSpans: [spans] }),
  }).catch(() => {});
}

http
  .createServer(async (request, response) => {
    response.setHeader("access-control-allow-origin", "https://notes.example");
    response.setHeader("access-control-allow-credentials", "true");
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method !== "POST") return response.writeHead(204).end();
    const [started, body] = [Date.now(), JSON.parse(await text(request))];
    const [status, answer] =
      request.url === "/login" ? login(body, response) : add(body, request.headers);
    response.writeHead(status, { "content-type": "application/json", "content-encoding": "gzip" });
    response.end(zlib.gzipSync(JSON.stringify(answer)));
    exportSpan(request, status, started);
  })
  .listen(process.env.PORT, "127.0.0.1");
