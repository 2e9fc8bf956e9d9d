// figures.js: numbers and places as the other reports print them, whatever the reader's locale.

const GROUPED = new Intl.NumberFormat("en-US");
const SIGNED = new Intl.NumberFormat("en-US", { signDisplay: "exceptZero" });
const LUMENS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 7 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** "1,234,567" @param {number | bigint} number */
export const count = (number) => GROUPED.format(number);

/** "1 entry", "2 entries" @param {number} number @param {string} units In the plural. */
export function counted(number, units) {
  return `${count(number)} ${number === 1 ? units.replace(/ies$/, "y").replace(/s$/, "") : units}`;
}

/** "0.0013514 XLM" @param {number} stroops */
export const lumens = (stroops) => `${LUMENS.format(stroops / 1e7)} XLM`;

/** What goes before a figure that may leave work out. @param {string[] | undefined} lowerBounds @param {string} metric */
export const atLeast = (lowerBounds, metric) => (lowerBounds?.includes(metric) ? "at least " : "");

/** "+1,234" @param {number} number */
export const signed = (number) => SIGNED.format(number);

/** "1.235M" @param {number} number */
export const compact = (number) => COMPACT.format(number);

/** "12.3%", or "<0.1%" for a part that is not nothing, or ">100%". @param {number} part @param {number} whole */
export function share(part, whole) {
  const tenths = whole ? Math.round((1000 * part) / whole) : 0;
  if (part > whole && tenths === 1000) return ">100%";
  return part && !tenths ? "<0.1%" : `${(tenths / 10).toFixed(1)}%`;
}

/** "+12.3%", or a word where that says more. @param {number} before @param {number} after */
export function relativeChange(before, after) {
  if (before === after) return "unchanged";
  if (!before || !after) return before ? "gone" : "new";
  return (after > before ? "+" : "-") + share(Math.abs(after - before), before);
}

/** "FILE:LINE", or "FILE", or nothing. @param {import("./data.js").Place} place */
export function placeText({ file, line }) {
  return file && line ? `${file}:${line}` : (file ?? "");
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Round whole numbers in a range, at most about `most`. @param {number} from @param {number} to @param {number} most */
export function ticks(from, to, most) {
  const least = Math.max(1, (to - from) / Math.max(1, most));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, i) => (first + i) * step || 0);
}
