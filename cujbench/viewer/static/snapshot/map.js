// The service map: callers on the left, what they call on the right.

import { svg } from "../lib/dom.js";
import { count, duration, percent } from "../lib/format.js";

const [BOX_WIDTH, BOX_HEIGHT, COLUMN, ROW, MARGIN] = [156, 42, 232, 54, 20];
const LONGEST_NAME = 19;

/** bad where errors rose after the onset, warn where the slow calls took twice as long. */
export function health({ before, after } = {}) {
  if (!after) return undefined;
  if (after.error_rate > (before?.error_rate ?? 0)) return "bad";
  if (before && after.p95_ms > 2 * before.p95_ms && after.p95_ms - before.p95_ms > 100) return "warn";
}

/** Each name's column: its longest path from an entry. A call that closes a loop is ignored. */
function columnsOf(names, edges) {
  const callers = Map.groupBy(edges, (edge) => edge.callee);
  const columns = new Map();
  const depth = (name) => {
    if (!columns.has(name)) {
      columns.set(name, -1);
      columns.set(name, Math.max(0, ...(callers.get(name) ?? []).map((edge) => depth(edge.caller) + 1)));
    }
    return columns.get(name);
  };
  return [...Map.groupBy(names, depth)].sort(([a], [b]) => a - b).map(([, column]) => column);
}

/** Each box sits as near to the height of its callers as its column allows. */
function layOut(names, edges) {
  const columns = columnsOf(names, edges);
  const rows = Math.max(...columns.map((column) => column.length));
  const places = new Map();
  columns.forEach((column, n) => {
    const wish = (name) => {
      const known = edges.filter((e) => e.callee === name && places.has(e.caller));
      return known.length ? known.reduce((sum, e) => sum + places.get(e.caller).row, 0) / known.length : (rows - 1) / 2;
    };
    const wishes = column.map((name) => [name, wish(name)]).sort((a, b) => a[1] - b[1]);
    let free = 0;
    wishes.forEach(([name, wished], position) => {
      const rivals = wishes.slice(position).filter(([, other]) => other === wished).length;
      const row = Math.min(Math.max(wished - (rivals - 1) / 2, free), rows - (column.length - position));
      places.set(name, { row, x: MARGIN + n * COLUMN, y: MARGIN + row * ROW });
      free = row + 1;
    });
  });
  return { places, width: 2 * MARGIN + (columns.length - 1) * COLUMN + BOX_WIDTH, height: 2 * MARGIN + (rows - 1) * ROW + BOX_HEIGHT };
}

function summary({ before, after }) {
  const period = after ?? before;
  const middle = period.errors ? `${percent(period.error_rate)} errors` : count(period.calls, "call");
  return `${middle} · ${duration(period.p95_ms)}`;
}

/** `rates` maps a service to its figures; a datastore has only those of the calls to it. */
export function serviceMap(s, edges, rates, selected) {
  const names = [...new Set([...edges.flatMap((e) => [e.caller, e.callee]), ...rates.keys()])];
  const { places, width, height } = layOut(names, edges);
  const lines = edges.toSorted((a, b) => Boolean(health(a)) - Boolean(health(b))).map((edge) => {
    const [from, to] = [places.get(edge.caller), places.get(edge.callee)];
    const [x1, y1, x2, y2] = [from.x + BOX_WIDTH, from.y + BOX_HEIGHT / 2, to.x, to.y + BOX_HEIGHT / 2];
    const d = `M${x1} ${y1}C${x1 + 44} ${y1} ${x2 - 50} ${y2} ${x2 - 6} ${y2}h5m-5 -3l5 3l-5 3`;
    const faint = selected && ![edge.caller, edge.callee].includes(selected) ? "faint" : "";
    return svg("path.call", { d, class: `${health(edge) ?? ""} ${faint}` }, svg("title", {}, `${edge.caller} → ${edge.callee}: ${summary(edge)}`));
  });
  const boxes = names.map((name) => {
    const { x, y } = places.get(name);
    const incoming = edges.filter((edge) => edge.callee === name);
    const figures = rates.get(name) ?? incoming.find(health) ?? incoming[0];
    const known = s.services.includes(name);
    const classes = [health(figures), name === selected && "selected", !known && "outside"];
    return svg(
      "a.box",
      { href: known && s.to("services", { service: name }), class: classes.filter(Boolean).join(" "), style: s.colour(name) },
      svg("title", {}, name),
      svg("rect", { x, y, width: BOX_WIDTH, height: BOX_HEIGHT, rx: 8 }),
      svg("text.name", { x: x + 10, y: y + (figures ? 17 : 25) }, name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name),
      figures && svg("text", { x: x + 10, y: y + 33 }, summary(figures)),
    );
  });
  const style = { "max-width": `${width}px`, "min-width": `${width * 0.7}px` };
  return svg("svg.map", { viewBox: `0 0 ${width} ${height}`, style }, lines, boxes);
}
