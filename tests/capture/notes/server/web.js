const fs = require("node:fs");
const http = require("node:http");

const FILES = {
  "/": ["dist/index.html.gz", "text/html; charset=utf-8", "gzip"],
  "/app.js": ["dist/app.js.br", "text/javascript", "br"],
};

http
  .createServer((request, response) => {
    const [file, type, encoding] = FILES[request.url] ?? [];
    if (!file) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": type, "content-encoding": encoding });
    response.end(fs.readFileSync(file));
  })
  .listen(process.env.PORT, "127.0.0.1");
