// The source lines that an agent submitted, against the causal ones.

import { snapshotApi } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { blockLink, causalLines, causesOf } from "../lib/label.js";
import { facts } from "../lib/parts.js";

const CONTEXT = 2;
const MOST_FILES = 12;
// A longer block is shown by its two ends.
const EDGE = 10;

function excerpt(text, submitted, causal) {
  const holds = (blocks, n) => blocks.some(({ first, last }) => n >= first && n <= last);
  const edges = [...submitted, ...causal].flatMap(({ first, last }) => [
    { first: first - CONTEXT, last: Math.min(first + EDGE, last) },
    { first: Math.max(last - EDGE, first), last: last + CONTEXT },
  ]);
  let previous;
  const lines = text
    .replace(/\n$/, "")
    .split("\n")
    .flatMap((line, index) => {
      const n = index + 1;
      if (!holds(edges, n)) return [];
      const gap = previous < n - 1 && h("div.code-line.muted", {}, h("span", {}, "⋮"));
      previous = n;
      const marks = [holds(submitted, n) && "submitted", holds(causal, n) && "causal"].filter(
        Boolean,
      );
      return [
        gap,
        h(
          "div.code-line",
          { class: marks.join(" "), title: marks.join(" and ") },
          h("span", {}, n),
          line,
        ),
      ];
    });
  return h("div.excerpt", {}, lines);
}

async function fileBlocks(snapshot, file, submitted, causal) {
  const source = await snapshotApi(snapshot)
    .evidence(`source:${file}`)
    .catch((error) => ({ error }));
  const links = (blocks) =>
    blocks.length
      ? h(
          "div.ids",
          {},
          blocks.map((block) => blockLink(snapshot, block)),
        )
      : null;
  const lines = source.text
    ? excerpt(source.text, submitted, causal)
    : h("p.muted", {}, source.error?.message);
  const named = facts({
    submitted: links(submitted),
    causal: links(causal),
    "or within": links(causal.flatMap((block) => block.places)),
  });
  return h("section", {}, named, lines);
}

export async function blocksCard({ episode, blocks, grade, label }) {
  const causal = grade?.code
    ? causesOf(label).flatMap((cause) => cause.blocks.map(causalLines))
    : [];
  // As in grading, a submitted path may have more leading folders than the label's.
  const spelled = (file) =>
    causal.find((block) => `/${file}`.endsWith(`/${block.file}`))?.file ?? file;
  const submitted = blocks.map((b) => ({
    file: spelled(b.file),
    first: b.start_line,
    last: b.end_line,
  }));
  const files = [...new Set([...causal, ...submitted].map((block) => block.file))];
  if (!files.length) return null;
  const of = (list, file) => list.filter((block) => block.file === file);
  const sections = files
    .slice(0, MOST_FILES)
    .map((file) =>
      fileBlocks(episode.record.snapshot, file, of(submitted, file), of(causal, file)),
    );
  const scores = ["localization", "block_coverage", "line_precision"].map((name) =>
    h(
      "div",
      {},
      h("span.muted", {}, name.replace("_", " ")),
      h("strong", {}, percent(grade?.code?.[name])),
    ),
  );
  const legend = h(
    "span.legend.push",
    {},
    h("span.submitted", {}, "submitted"),
    grade?.code && h("span.causal", {}, "causal"),
  );
  return h(
    "div.card",
    {},
    h("div.line", {}, h("h2", {}, "Code blocks"), legend),
    grade?.code && h("div.figures", {}, scores),
    await Promise.all(sections),
    files.length > MOST_FILES &&
      h("p.muted", {}, `And ${files.length - MOST_FILES} more files, in the submission's call.`),
  );
}
