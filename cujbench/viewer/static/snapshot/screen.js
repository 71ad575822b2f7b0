// The page after a step: its screenshot, its DOM drawn without scripts, and that DOM's HTML.

import { h } from "../lib/dom.js";
import { evidenceLink } from "../lib/label.js";
import { code, segments } from "../lib/parts.js";
import { filmStrip } from "./film.js";
import { stepName } from "./marks.js";

function content(s, { step, html }, mode) {
  if (mode === "screenshot")
    return h("img", { src: s.api.screenshot(step), alt: `The page after step ${step}` });
  if (mode === "html") return code(html);
  const style = { width: `${s.viewport?.width ?? 1280}px` };
  return h("iframe", {
    sandbox: "",
    src: s.api.dom(step),
    title: `The DOM after step ${step}`,
    style,
  });
}

export async function screenView(s, { as }, item) {
  if (!item) {
    const [kind, steps] = s.screenshots.length ? ["screenshot", s.screenshots] : ["dom", s.doms];
    const step = steps.includes(s.failed?.step) ? s.failed.step : steps.at(-1);
    item = { ...(await s.api.evidence(`${kind}:${stepName(step)}`)), is: kind };
  }
  const mode = item.is === "dom" && as === "html" ? "html" : item.is;
  const address = (step, wanted) => {
    if (!(wanted === "screenshot" ? s.screenshots : s.doms).includes(step)) return undefined;
    const kind = wanted === "screenshot" ? wanted : "dom";
    return s.to(`${kind}:${stepName(step)}`, { as: wanted === "html" && wanted });
  };
  const film = filmStrip(
    s,
    (n) => address(n, mode) ?? address(n, "screenshot") ?? address(n, "dom"),
  );
  const modes = Object.entries({ screenshot: "Screenshot", dom: "DOM", html: "HTML" })
    .map(([name, text]) => [text, address(item.step, name), name === mode])
    .filter(([, to]) => to);
  const note = mode === "dom" ? "Drawn from the archive. It runs no script and loads nothing." : "";
  const url = s.steps.find(({ step }) => step === item.step)?.url;
  const toolbar = h(
    "div.toolbar",
    {},
    segments(modes),
    h("span.text", {}, url),
    h("span.muted.push", {}, note),
    evidenceLink(s.id, item.id),
  );
  return {
    node: h(
      "div.screen",
      {},
      film.node,
      h("div.stack", {}, toolbar, h("div.stage", {}, content(s, item, mode))),
    ),
    select: () => film.select(item.step),
  };
}

screenView.parameters = ({ as }, item) => ({ as, id: item?.id });
