// parts.js: small pieces of a page that several views use.
import { html } from "./dom.js";
import { count, share } from "./figures.js";

/** @import { Child } from "./dom.js" */

/** @param {string | null} title @param {...(Child | Child[])} children */
export function panel(title, ...children) {
  return html("section", { class: "panel" }, title && html("h2", {}, title), ...children);
}

/** A message, with what it has between backticks as code. @param {string} text */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));
}

/** @param {string} mood "good", "warn", "bad" or "faint". @param {string} text */
export const badge = (mood, text) => html("b", { class: `badge ${mood}` }, text);

/** What a reader must see before any figure. @param {string} mood @param {...(Child | Child[])} children */
export const banner = (mood, ...children) => html("div", { class: `banner ${mood}` }, ...children);

/** The one large figure of a panel. @param {Child} figure @param {string} words @param {string} [bound] "at least " */
export function headline(figure, words, bound) {
  return html("p", { class: "headline" }, bound, html("strong", {}, figure), ` ${words}`);
}

/** A list whose later items are folded away. @param {string} kind @param {Element[]} items @param {number} shown */
export function foldedList(kind, items, shown) {
  const cut = items.length > shown + 1 ? shown : items.length;
  const rest = html("ul", { class: kind }, items.slice(cut));
  return [
    html("ul", { class: kind }, items.slice(0, cut)),
    cut < items.length && html("details", {}, html("summary", {}, `${count(items.length - cut)} more`), rest),
  ];
}

/** @param {string[]} lines */
export function noteList(lines) {
  return html(
    "ul",
    { class: "notes" },
    lines.map((line) => html("li", {}, prose(line))),
  );
}

/** @param {string[]} lines */
export const assumptionList = (lines) => lines.length > 0 && panel("Assumptions", noteList(lines));

/** Text to copy. @param {(string | null)[]} lines */
export function commandBlock(lines) {
  return lines.some(Boolean) && html("pre", { class: "commands" }, lines.filter(Boolean).join("\n"));
}

/** A bar that is filled to a share. @param {number} part @param {number} whole @param {string} [mood] */
export function gauge(part, whole, mood = "") {
  const width = part && whole ? `max(2px, ${Math.min(100, (100 * part) / whole)}%)` : 0;
  return html("span", { class: `gauge ${mood}` }, html("span", { style: `width: ${width}` }));
}

/** @param {number} used @param {number} limit */
export function limitGauge(used, limit) {
  return gauge(used, limit, used > limit ? "bad" : used > 0.75 * limit ? "warn" : "");
}

/** @param {number} part @param {number} whole */
export function shareCell(part, whole) {
  return html("span", { class: "share" }, gauge(part, whole), share(part, whole));
}

/** A row of a list of "gauges". @param {Child} label @param {Child} note @param {Element} bar @param {string} figure */
export function gaugeRow(label, note, bar, figure) {
  const words = html("span", {}, label, " ", html("span", { class: "faint" }, note));
  return html("li", {}, words, bar, html("span", {}, figure));
}
