// One metric series as a line, with the onset, the journey and each change marked on it.

import { fill, svg } from "../lib/dom.js";
import { clock } from "../lib/format.js";

const [WIDTH, HEIGHT] = [400, 140];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, 392, 18, 120];

function landmarks(s, x) {
  const inside = (at) => at >= LEFT && at <= RIGHT;
  const timed = s.steps.filter((step) => step.ts);
  const from = Math.max(x(Date.parse(timed[0]?.ts)), LEFT);
  const to = Math.min(x(Date.parse(timed.at(-1)?.ts) + timed.at(-1)?.duration_ms), RIGHT);
  const onset = x(Date.parse(s.window.onset));
  return [
    to > from && svg("rect.journey", { x: from, y: TOP, width: to - from, height: BOTTOM - TOP }),
    inside(onset) && svg("line.onset", { x1: onset, x2: onset, y1: TOP, y2: BOTTOM }),
    s.changes
      .map((change) => [change, x(Date.parse(change.ts))])
      .filter(([, at]) => inside(at))
      .map(([change, at]) =>
        svg(
          "a",
          { href: s.to(change.id) },
          svg("title", {}, change.summary),
          svg("path.change", { d: `M${at - 4} ${BOTTOM + 8}l4 -7l4 7z` }),
        ),
      ),
  ];
}

/** `show` puts a reading into words, and `to` gives a point's address. */
export function chart(s, points, show, to) {
  const [start, end] = [s.window.start, s.window.end].map(Date.parse);
  const readings = points.map((point) => point.reading);
  const low = Math.min(0, ...readings);
  const high = Math.max(0, ...readings) || (low ? 0 : 1);
  const x = (ms) => LEFT + ((ms - start) / (end - start || 1)) * (RIGHT - LEFT);
  const y = (reading) => BOTTOM - ((reading - low) / (high - low)) * (BOTTOM - TOP);
  const dot = (point, radius) => ({ cx: x(point.ms), cy: y(point.reading), r: radius });
  const [hovered, chosen] = [svg("g"), svg("g")];

  function nearest(event) {
    const box = node.getBoundingClientRect();
    const at = ((event.clientX - box.left) / box.width) * WIDTH;
    return points.reduce((a, b) => (Math.abs(x(b.ms) - at) < Math.abs(x(a.ms) - at) ? b : a));
  }
  function hover(event) {
    const point = nearest(event);
    const words = `${show(point.reading)} at ${clock(point.ms).slice(0, 8)}`;
    fill(
      hovered,
      svg("circle.dot", dot(point, 4)),
      svg("text.end.strong", { x: RIGHT, y: 11 }, words),
    );
  }
  const node = svg(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" },
    [low, (low + high) / 2, high].map((level) => [
      svg("line.grid", { x1: LEFT, x2: RIGHT, y1: y(level), y2: y(level) }),
      svg("text.end", { x: LEFT - 6, y: y(level) + 4 }, level ? show(level) : "0"),
    ]),
    svg("text", { x: LEFT, y: HEIGHT - 1 }, clock(start).slice(0, 8)),
    svg("text.end", { x: RIGHT, y: HEIGHT - 1 }, clock(end).slice(0, 8)),
    landmarks(s, x),
    svg("polyline.line", {
      points: points.map((point) => `${x(point.ms)},${y(point.reading)}`).join(" "),
    }),
    points.length < 40 && points.map((point) => svg("circle.dot", dot(point, 2.5))),
    chosen,
    hovered,
    svg("rect.touch", {
      x: LEFT,
      y: 0,
      width: RIGHT - LEFT,
      height: BOTTOM,
      onpointermove: hover,
      onpointerleave: () => fill(hovered),
      onclick: (event) => (location.hash = to(nearest(event))),
    }),
  );
  return {
    node,
    /** Ring the point with this id, and say whether it is here. */
    select(id) {
      const point = points.find((other) => other.id === id);
      fill(chosen, point && svg("circle.ring", dot(point, 6)));
      return Boolean(point);
    },
  };
}
