// Numbers and times as people read them. Times are UTC, as in the snapshot.

const MISSING = "–";
const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });

export function duration(ms) {
  if (typeof ms !== "number") return MISSING;
  const units = [
    [7_200_000, 3_600_000, "h"],
    [120_000, 60_000, "min"],
    [1000, 1000, "s"],
    [0, 1, "ms"],
  ];
  const [, size, unit] = units.find(([from]) => Math.abs(ms) >= from);
  return `${digits.format(Math.round((ms / size) * 100) / 100)} ${unit}`;
}

function number(value) {
  if (typeof value !== "number") return value ?? MISSING;
  return (Math.abs(value) < 1e4 ? digits : compact).format(value);
}

/** A metric's value: as a duration, where that is what it is. */
export function reading(value, unit, measure) {
  const ms = measure !== "per second" && { s: 1000, ms: 1 }[unit];
  return typeof ms === "number" && typeof value === "number" ? duration(value * ms) : number(value);
}

export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function percent(share) {
  if (typeof share !== "number") return MISSING;
  return `${share < 0.01 ? Number((share * 100).toPrecision(1)) : Math.round(share * 100)}%`;
}

export function clock(ts) {
  return ts ? new Date(ts).toISOString().slice(11, 23) : MISSING;
}

export function moment(ts) {
  return ts ? `${new Date(ts).toISOString().slice(0, 10)} ${clock(ts)} UTC` : null;
}

/** Round values from 0 up to `extent`, at most `most` steps apart. */
export function ticks(extent, most) {
  if (!(extent > 0)) return [0];
  const power = 10 ** Math.floor(Math.log10(extent / most));
  const step = [1, 2, 5, 10].map((m) => m * power).find((size) => extent / size <= most);
  return Array.from({ length: Math.floor(extent / step) + 1 }, (_, n) => n * step);
}

/** JSON text, indented token by token so that no number or key is altered; other text as it is. */
export function indented(text) {
  if (!text) return "";
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const line = () => `\n${"  ".repeat(Math.min(depth, 40))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return (depth++, token + line());
    if (token === "}" || token === "]") return (depth--, line() + token);
    return { ",": `,${line()}`, ":": ": " }[token] ?? token.trim();
  });
}
