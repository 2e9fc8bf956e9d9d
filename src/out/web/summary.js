// summary.js: the parts of the report that no metric changes: the outcome, the limits, the fee, findings and notes.
import { html } from "./dom.js";
import { capitalised, count, share } from "./figures.js";
import { panel } from "./layout.js";
import { gauge } from "./table.js";

/** @import { Labels, Profile } from "./data.js" */
/** @import { SourceDrawer } from "./source.js" */

const STROOPS_PER_XLM = 1e7;
const SHOWN_LEVELS = 6;
const SHOWN_FINDINGS = 3;

/** A message, with what it has between backticks as code. @param {string} text */
function prose(text) {
  return text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));
}

/** A list whose later items are folded away. @param {string} kind @param {Element[]} items @param {number} shown */
function foldedList(kind, items, shown) {
  const rest = items.length > shown + 1 ? items.splice(shown) : [];
  const summary = html("summary", {}, `${count(rest.length)} more`);
  return [
    html("ul", { class: kind }, items),
    rest.length > 0 && html("details", {}, summary, html("ul", { class: kind }, rest)),
  ];
}

/** @param {Profile} profile @param {SourceDrawer} source */
function failureStack({ stack }, source) {
  const levels = stack.map((level) => html("li", {}, html("code", {}, level.name), " ", source.link(level)));
  return levels.length ? foldedList("levels", levels, SHOWN_LEVELS) : [];
}

/** @param {Profile} profile @param {Labels} labels @param {SourceDrawer} source */
export function outcome(profile, labels, source) {
  const excesses = profile.limits_exceeded.map((excess) => {
    const least = profile.ok ? "" : "at least ";
    const use = `${labels.resource_labels[excess.resource]}, ${least}${count(excess.used)} of ${count(excess.limit)} `;
    return html("p", {}, html("b", { class: "badge bad" }, "Over a network limit"), use, source.link(excess));
  });
  const result = html("code", { class: "result" }, profile.result_text ?? "nothing");
  return html(
    "section",
    { class: "outcome" },
    profile.verdict && html("p", {}, html("strong", {}, profile.verdict)),
    profile.ok
      ? html("p", {}, html("b", { class: "badge good" }, "Returned"), result)
      : html("p", {}, html("b", { class: "badge bad" }, "Failed"), profile.cause),
    failureStack(profile, source),
    profile.hints.map((hint) => html("div", { class: "warn" }, prose(hint))),
    excesses,
  );
}

/** @param {number} used @param {number} limit */
function limitGauge(used, limit) {
  return gauge(used, limit, used > limit ? "bad" : used > 0.75 * limit ? "warn" : "");
}

/** @param {number} number @param {string} unit */
function headline(number, unit) {
  return html("p", { class: "headline" }, html("strong", {}, count(number)), ` ${unit}`);
}

/** @param {number} used @param {number | undefined} limit @param {string} unit @param {string | false} note */
function meter(used, limit, unit, note) {
  return html(
    "div",
    { class: "meter" },
    headline(used, unit),
    limit ? [limitGauge(used, limit), html("p", {}, `${share(used, limit)} of the limit of ${count(limit)}`)] : [],
    note && html("p", { class: "faint" }, note),
  );
}

/** @param {string} label @param {Element} bar @param {number} number @param {number} whole @param {string} note */
function gaugeRow(label, bar, number, whole, note) {
  const figures = [count(number), note, share(number, whole)].map((figure) => html("span", {}, figure));
  return html("li", {}, html("span", {}, capitalised(label)), bar, figures);
}

/** @param {Profile} profile @param {Labels} labels */
function otherLimits({ resources, limits }, labels) {
  const rows = Object.entries(labels.resource_labels).map(([key, label]) => {
    const [used, limit] = [resources[key], limits[key]];
    // The sizes of single items matter only near their limits.
    if (!limit || key === "instructions" || key === "mem_bytes" || (key.startsWith("max_") && used <= limit / 2))
      return null;
    return gaugeRow(label, limitGauge(used, limit), used, limit, `of ${count(limit)}`);
  });
  return html("ul", { class: "gauges" }, rows);
}

/** @param {Profile} profile @param {Labels} labels */
function feeParts({ fee }, labels) {
  const parts = Object.entries(labels.fee_labels).filter(([key]) => fee[key]);
  parts.sort(([a], [b]) => fee[b] - fee[a]);
  const rows = parts.map(([key, label]) => gaugeRow(label, gauge(fee[key], fee.total), fee[key], fee.total, ""));
  return html("ul", { class: "gauges" }, rows);
}

/** @param {Profile} profile @param {Labels} labels */
export function totals(profile, labels) {
  const { cpu, mem, fee, limits } = profile;
  const simulated = profile.ok && `An RPC simulation pads this to ${count(profile.cpu_simulated)}`;
  const allocated = `${count(profile.mem_allocated)} allocated in all, which the graph shows`;
  return html(
    "div",
    { class: "totals" },
    panel(
      "CPU and memory",
      meter(cpu, limits.instructions, "instructions", simulated),
      meter(mem, limits.mem_bytes, "bytes at the peak", profile.mem_allocated !== mem && allocated),
    ),
    panel(
      "Resource fee",
      headline(fee.total, `stroops, or ${(fee.total / STROOPS_PER_XLM).toFixed(7)} XLM`),
      feeParts(profile, labels),
    ),
    panel("Other limits", otherLimits(profile, labels)),
  );
}

/** @param {Profile} profile @param {SourceDrawer} source */
export function findings(profile, source) {
  const items = profile.findings.map((finding) =>
    html(
      "li",
      {},
      html("b", { class: "badge warn" }, finding.kind),
      html(
        "p",
        {},
        html("strong", {}, `${share(finding.cpu, profile.cpu)} of the CPU`),
        html("span", { class: "faint" }, `${count(finding.cpu)} instructions`),
        source.link(finding),
      ),
      html("div", {}, prose(finding.message)),
    ),
  );
  return items.length > 0 && panel("Findings", foldedList("findings", items, SHOWN_FINDINGS));
}

/** @param {Profile} profile */
export function notes(profile) {
  const lines = [
    !profile.findings.length && "No findings: none of the wasteful patterns holds a large share of the cost.",
    ...profile.assumptions,
  ];
  const items = lines.map((line) => line && html("li", {}, prose(line)));
  return panel("Notes", html("ul", { class: "notes" }, items));
}
