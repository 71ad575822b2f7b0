// Laying out a graph of calls in columns, so that no line runs behind a box.

export const BOX = { width: 148, height: 42 };
const [COLUMN, GAP, MARGIN] = [200, 12, 20];

/** Each name's column: its longest path from an entry. A call that closes a loop is ignored. */
function columnsOf(names, edges) {
  const calls = Map.groupBy(edges, (edge) => edge.caller);
  const entries = names.filter((name) => !edges.some((edge) => edge.callee === name));
  const [seen, finished] = [new Set(), []];
  const visit = (name) => {
    if (seen.has(name)) return;
    seen.add(name);
    calls.get(name)?.forEach((edge) => visit(edge.callee));
    finished.push(name);
  };
  [...entries, ...names].forEach(visit);
  const columns = new Map(names.map((name) => [name, 0]));
  const placed = new Set();
  for (const name of finished.reverse()) {
    placed.add(name);
    for (const { callee } of calls.get(name) ?? []) {
      if (!placed.has(callee))
        columns.set(callee, Math.max(columns.get(callee), columns.get(name) + 1));
    }
  }
  return columns;
}

/** Give each slot a `y` as near to its `wish` as the others allow, by merging those that collide. */
function settle(slots) {
  const piles = [];
  for (const slot of slots.toSorted((a, b) => a.wish - b.wish)) {
    let pile = { slots: [slot], top: slot.wish - slot.height / 2, height: slot.height + GAP };
    while (piles.length && piles.at(-1).top + piles.at(-1).height > pile.top) {
      const above = piles.pop();
      const merged = [...above.slots, ...pile.slots];
      const tops = above.top * above.slots.length + (pile.top - above.height) * pile.slots.length;
      pile = { slots: merged, top: tops / merged.length, height: above.height + pile.height };
    }
    piles.push(pile);
  }
  for (let { slots: piled, top } of piles) {
    for (const slot of piled) {
      slot.y = top + slot.height / 2;
      top += slot.height + GAP;
    }
  }
}

/**
 * `boxes` maps a name to the middle {x, y} of its box's left side. `routes` has each edge's stops:
 * its caller, a passage in each column that it crosses, and its callee.
 */
export function layOut(names, edges) {
  const columns = columnsOf(names, edges);
  const slots = [];
  const add = (column, height) => slots[slots.push({ column, height, before: new Set() }) - 1];
  const boxes = new Map(names.map((name) => [name, add(columns.get(name), BOX.height)]));
  const routes = edges.map(({ caller, callee }) => {
    const [stops, end] = [[boxes.get(caller)], boxes.get(callee)];
    // One caller's long calls share their passages.
    for (let at = stops[0]; at.column + 1 < end.column; stops.push(at))
      at = at.passage ??= add(at.column + 1, 0);
    stops.push(end);
    if (end.column > stops[0].column)
      stops.slice(1).forEach((stop, n) => stop.before.add(stops[n]));
    return stops;
  });
  for (const [column, group] of [...Map.groupBy(slots, (slot) => slot.column)].sort(
    ([a], [b]) => a - b,
  )) {
    for (const slot of group) {
      slot.x = MARGIN + column * COLUMN;
      slot.wish =
        [...slot.before].reduce((sum, other) => sum + other.y, 0) / (slot.before.size || 1);
    }
    settle(group);
  }
  const top = Math.min(...slots.map((slot) => slot.y - slot.height / 2)) - MARGIN;
  for (const slot of slots) slot.y -= top;
  const width = Math.max(...slots.map((slot) => slot.x)) + BOX.width + MARGIN;
  return {
    boxes,
    routes,
    width,
    height: Math.max(...slots.map((slot) => slot.y + slot.height / 2)) + MARGIN,
  };
}
