// Stack traces whose frames lead to the frozen source.

import { h } from "../lib/dom.js";

// Python's `File "app.py", line 7`, and the `app.js:7` of most other languages.
const FRAME = /(File "[^"\n]{1,300}", line \d+|(?<![^\s(@])[^\s()@]{1,300}\.\w{1,4}:\d+(?![\d/]))/;
const PARTS = /^(?:File ")?(.*?)(?:", line |:)(\d+)$/;

/** The file whose path ends most like this path or URL, unless several do. */
function sourceOf(s, path) {
  const parts = path.split("/");
  for (let n = 0; n < parts.length; n++) {
    const tail = `/${parts.slice(n).join("/")}`;
    const found = s.files.filter((id) => id.replace(":", "/").endsWith(tail));
    // A library's file may well share its bare name with one of the app's.
    const bare = n > 0 && n === parts.length - 1 && !path.startsWith("http");
    if (found.length) return found.length === 1 && !bare ? found[0] : undefined;
  }
}

/** The text, in pieces of which some are links. */
export function stack(s, text) {
  return text.split(FRAME).map((piece, n) => {
    const [, path, lines] = n % 2 ? PARTS.exec(piece) : [];
    const file = path && sourceOf(s, path);
    return file ? h("a", { href: s.to(file, { lines }) }, piece) : piece;
  });
}
