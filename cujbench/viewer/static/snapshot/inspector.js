// The panel that shows the selected evidence in full.

import { h } from "../lib/dom.js";
import { evidenceLink } from "../lib/label.js";
import { change, log, metric, span } from "./inspect-backend.js";
import { har, message, step, storage } from "./inspect-browser.js";

const KINDS = { step, har, console: message, storage, span, log, metric, change };

/** Nothing for evidence that fills its tab, such as a screenshot or a source file. */
export function inspect(s, item) {
  if (!KINDS[item?.is]) return undefined;
  const { title, body } = KINDS[item.is](s, item);
  return [h("header", {}, h("h2", {}, title), evidenceLink(s.id, item.id)), body];
}
