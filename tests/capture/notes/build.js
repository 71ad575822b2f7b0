// Bundles the page's scripts into dist/, compressed ahead of time.
const fs = require("node:fs");
const zlib = require("node:zlib");

const bundle = ["page/note-list.js", "page/main.js"].map((file) => fs.readFileSync(file, "utf8"));
fs.mkdirSync("dist", { recursive: true });
fs.writeFileSync("dist/app.js.br", zlib.brotliCompressSync(bundle.join("\n")));
fs.writeFileSync("dist/index.html.gz", zlib.gzipSync(fs.readFileSync("page/index.html")));
console.log(`INFO bundled ${bundle.length} scripts`);
