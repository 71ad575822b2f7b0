// The source as it ran, and the report's attachments: a list or a search, beside one file.

import { fill, h, markSelected } from "../lib/dom.js";
import { evidenceLink } from "../lib/label.js";
import { empty, filters, pager, searchBox } from "../lib/parts.js";
import { virtualList } from "../lib/virtual.js";

const pathOf = (id) => id.replace(/^source:/, "");

function fileList(s, ids) {
  const list = virtualList(24, ({ id, to }) => {
    const path = pathOf(id);
    const cut = path.lastIndexOf("/") + 1;
    return h(
      "a.file",
      { href: to(), "data-id": id, title: path },
      h("span.text.muted", {}, path.slice(0, cut)),
      path.slice(cut),
    );
  });
  const show = (part) =>
    list.show(
      ids
        .filter((id) => id.toLowerCase().includes(part.toLowerCase()))
        .map((id) => ({ id, to: () => s.to(id) })),
    );
  show("");
  const filter = h(
    "div.toolbar",
    {},
    searchBox("path", "Filter by path", "", (event) => show(event.target.value)),
  );
  return { node: [filter, list.node], select: list.select };
}

async function hitList(s, query) {
  const load = (offset) => s.api.tool("search_source", { query, offset });
  const hit = ({ id, line, text }) =>
    h(
      "a.lead",
      { href: s.to(id, { query, lines: line }), "data-id": `${id}:${line}` },
      h("span.muted", {}, `${pathOf(id)}:${line}`),
      h("span.detail", {}, text.trim()),
    );
  const hits = h("div.hits");
  const footer = await pager(hits, await load(0), "hits", load, (rows) => rows.map(hit));
  return {
    node: h("div.scroll", {}, hits, footer),
    select: (id, _, line) => markSelected(hits, `${id}:${line}`),
  };
}

/** `lines` is one number or a range, such as 12-15. */
function listing(s, file, query) {
  if (file.text === null) return { node: empty("This file is binary."), mark() {} };
  const rows = file.text
    .replace(/\n$/, "")
    .split("\n")
    .map((text, n) => ({ id: `${n + 1}`, text }));
  let [first, last] = [];
  const list = virtualList(20, ({ id, text }) =>
    h(
      "div.code-line",
      { class: id >= first && id <= last && "marked" },
      h("a", { href: s.to(file.id, { query, lines: id }) }, id),
      text,
    ),
  );
  return {
    node: list.node,
    mark(lines = "") {
      [first, last = first] = lines.split("-").map(Number);
      list.show(rows);
      list.select(`${first}`);
    },
  };
}

export async function sourceView(s, { query }) {
  const side = query ? await hitList(s, query) : fileList(s, s.files);
  const search = filters(
    (values) => s.to("source", values),
    searchBox("query", "Search in the source", query),
  );
  const reader = h("div.stack", {}, empty("Choose a file, or search in the source."));
  let open;
  return {
    node: h("div.source", {}, h("div.stack.files", {}, search, side.node), reader),
    select(file, { lines }) {
      side.select(file?.id, undefined, lines);
      if (!file) return;
      if (open?.id !== file.id) {
        open = { id: file.id, ...listing(s, file, query) };
        fill(
          reader,
          h(
            "div.toolbar",
            {},
            h("strong.text", {}, file.path),
            h("span.push"),
            evidenceLink(s.id, file.id),
          ),
          open.node,
        );
      }
      open.mark(lines);
    },
  };
}

sourceView.parameters = ({ query }) => ({ query });
