// answer.js: what a report opens on: the outcome, the fee and its causes, the nearest limit, and the findings.
import { PAGE } from "./data.js";
import { html } from "./dom.js";
import { atLeast, capitalised, count, counted, lumens, share } from "./figures.js";
import { badge, banner, foldedList, gauge, gaugeRow, headline, limitGauge, panel, prose } from "./parts.js";

/** @import { Cost, Deployment, Finding, Profile } from "./data.js" */
/** @import { Inspector } from "./inspector.js" */

const SHOWN = { levels: 6, parts: 4, lines: 3, limits: 4, findings: 3 };

/** The resource that each part of the fee prices, and its units. @type {Record<string, string[] | undefined>} */
const FEE_CAUSES = {
  instructions: ["instructions", "instructions"],
  disk_read_entries: ["disk_read_entries", "entries"],
  write_entries: ["write_entries", "entries"],
  disk_read_bytes: ["disk_read_bytes", "bytes"],
  write_bytes: ["write_bytes", "bytes"],
  history: ["transaction_size_bytes", "transaction bytes"],
  bandwidth: ["transaction_size_bytes", "transaction bytes"],
  contract_events: ["events_and_result_size_bytes", "bytes"],
};

/** A key does not grow as a contract is used, and nor does code that is deployed. @param {string} resource @param {Profile} profile */
function isFixedSize(resource, { deploy }) {
  return (
    resource === "max_contract_data_key_size_bytes" || (resource === "max_contract_code_entry_size_bytes" && !deploy)
  );
}

/** @param {string} resource */
export const resourceLabel = (resource) => PAGE.resource_labels[resource] ?? resource;

/** @param {Profile} profile @param {Inspector} inspector */
function failure({ cause, stack }, inspector) {
  const levels = stack.map((level) => html("li", {}, html("code", {}, level.name), " ", inspector.link(level)));
  return banner(
    "bad",
    html("p", {}, badge("bad", "Failed"), prose(cause ?? "")),
    levels.length ? foldedList("levels", levels, SHOWN.levels) : [],
  );
}

/** @param {Profile} profile @param {Inspector} inspector */
function outcome(profile, inspector) {
  const excesses = profile.limits_exceeded.map((excess) => {
    const used = `${profile.ok ? atLeast(profile.lower_bounds, "cpu") : "at least "}${count(excess.used)} of ${count(excess.limit)}`;
    const words = `${capitalised(resourceLabel(excess.resource))}, ${used} `;
    return banner("bad", html("p", {}, badge("bad", "Over a network limit"), words, inspector.link(excess)));
  });
  const hints = profile.hints.filter((hint) => hint !== `${profile.refusal}.`);
  const result =
    typeof profile.result_text === "string"
      ? [badge("good", "Returned"), html("code", { class: "result" }, profile.result_text)]
      : badge("good", "Succeeded");
  const lowerBounds = "Some work was not priced, so the network would charge more. The assumptions below say which.";
  return html(
    "section",
    { class: "outcome" },
    profile.verdict && html("p", { class: "verdict" }, profile.verdict),
    profile.refusal && banner("bad", html("p", {}, badge("bad", "Would not pass"), prose(profile.refusal))),
    profile.ok ? html("p", { class: "returned" }, result) : failure(profile, inspector),
    excesses,
    profile.complete === false && banner("warn", html("p", {}, badge("warn", "Lower bounds"), lowerBounds)),
    hints.map((hint) => banner("warn", prose(hint))),
  );
}

/** @param {Profile} profile */
function feeParts({ fee, resources, entries = [] }) {
  const renting = entries.filter(({ rent }) => rent);
  const rented = renting.length === 1 ? renting[0].key : renting.length > 0 && counted(renting.length, "entries");
  const parts = Object.entries(PAGE.fee_labels).filter(([key]) => fee[key]);
  const rows = parts
    .sort(([a], [b]) => fee[b] - fee[a])
    .map(([key, label]) => {
      const [resource, units] = FEE_CAUSES[key] ?? [];
      const cause = key === "rent" ? rented : resource && counted(resources[resource], units);
      return gaugeRow(capitalised(label), cause, gauge(fee[key], fee.total), count(fee[key]));
    });
  return foldedList("gauges", rows, SHOWN.parts);
}

/** @param {Profile} profile @param {Inspector} inspector */
function payingLines({ lines, fee }, inspector) {
  const paying = lines.map((row) => ({ row, paid: row.self.fee ?? 0 })).filter(({ paid }) => paid);
  const rows = paying
    .sort((a, b) => b.paid - a.paid)
    .slice(0, SHOWN.lines)
    .map(({ row, paid }) => {
      const label = `${row.file.split("/").at(-1)}:${row.line}`;
      return gaugeRow(inspector.link(row, label), inspector.source.textOf(row), gauge(paid, fee.total), count(paid));
    });
  return rows.length ? [html("h3", {}, "The lines that pay most"), html("ul", { class: "gauges paying" }, rows)] : [];
}

/** @param {Profile} profile @param {Inspector} inspector */
function feePanel(profile, inspector) {
  const { total } = profile.fee;
  return panel(
    "Resource fee",
    headline(count(total), `stroops, or ${lumens(total)}`, atLeast(profile.lower_bounds, "fee")),
    feeParts(profile),
    payingLines(profile, inspector),
  );
}

/** @param {Profile} profile @param {Deployment} deployment */
function deploymentPanel({ fee, lower_bounds }, { upload, create, rent_per_year, bytes, parts }) {
  /** @param {string} label @param {string | null} note @param {number} stroops */
  const row = (label, note, stroops) => gaugeRow(label, note, gauge(stroops, fee.total), count(stroops));
  const transactions = [
    row("Upload", `${counted(bytes, "bytes")} of code`, upload.total),
    row("Creation", null, create.total),
  ];
  const shares = parts.map((part) => row(part.name, counted(part.bytes, "bytes"), part.fee));
  return panel(
    "Deployment",
    headline(lumens(fee.total), `or ${counted(fee.total, "stroops")}`, atLeast(lower_bounds, "fee")),
    html("ul", { class: "gauges" }, transactions),
    shares.length ? [html("h3", {}, "What the upload pays for"), ...foldedList("gauges", shares, SHOWN.parts)] : [],
    html("p", { class: "aside" }, "Keeping it costs ", html("strong", {}, lumens(rent_per_year)), " of rent a year."),
  );
}

/** @param {Profile} profile */
function limitPanel(profile) {
  const { resources, limits, limits_exceeded } = profile;
  const bound = atLeast(profile.lower_bounds, "cpu");
  const uses = Object.entries(limits).map(([resource, limit = 0]) => {
    const used = limits_exceeded.find((excess) => excess.resource === resource)?.used ?? resources[resource];
    const comesLast = isFixedSize(resource, profile) && used < 0.9 * limit;
    return { label: resourceLabel(resource), used, limit, nearness: used / limit - Number(comesLast) };
  });
  const ranked = uses.filter(({ used, limit }) => used && limit).sort((a, b) => b.nearness - a.nearness);
  if (!ranked.length) return null;
  const rows = ranked.map(({ label, used, limit }) => {
    const note = `${bound}${count(used)} of ${count(limit)}`;
    return gaugeRow(capitalised(label), note, limitGauge(used, limit), share(used, limit));
  });
  const [{ label, used, limit }] = ranked;
  const cpu = `${bound}${counted(profile.cpu, "instructions")}`;
  const padded = profile.ok ? `, which an RPC simulation pads to ${count(profile.cpu_simulated)}` : "";
  return panel(
    "Nearest limit",
    headline(share(used, limit), `of the limit on ${label}`, bound),
    foldedList("gauges", rows, SHOWN.limits),
    html(
      "p",
      { class: "faint aside" },
      profile.deploy ? "Each is of the transaction that uses more." : `The CPU is ${cpu}${padded}.`,
    ),
  );
}

/** A profile that an earlier release stored has no savings. @param {Finding} finding @param {Cost} whole */
function worth({ saving, saves_at_most, cpu }, whole) {
  /** @param {number | undefined} part @param {string} units @param {number | undefined} of */
  const words = (part, units, of) => part && counted(part, units) + (of ? ` (${share(part, of)})` : "");
  const savings = [words(saving?.fee, "stroops", whole.fee), words(saving?.cpu, "instructions", whole.cpu)].filter(
    Boolean,
  );
  if (!savings.length) return words(cpu, "instructions", whole.cpu) || "";
  return `Save ${saves_at_most ? "up to " : ""}${savings.join(" and ")}`;
}

/**
 * @template {Finding} Row
 * @param {Row[]} findings @param {(finding: Row) => Cost} wholeOf The totals of its call. @param {Inspector} inspector
 * @param {(finding: Row) => Element} [whose] Which calls have it, in a suite.
 */
export function findingsPanel(findings, wholeOf, inspector, whose) {
  const items = findings.map((finding) => {
    const saving = html("strong", {}, worth(finding, wholeOf(finding)));
    const heading = html("p", {}, badge("warn", finding.kind), saving, inspector.link(finding), whose?.(finding));
    return html("li", {}, heading, html("div", {}, prose(finding.message)));
  });
  const none = html("p", { class: "faint" }, "None of the known wasteful patterns holds a large share of the cost.");
  return panel("Findings", items.length ? foldedList("findings", items, SHOWN.findings) : none);
}

/** @param {Profile} profile @param {Inspector} inspector */
export function answerOf(profile, inspector) {
  const fee = profile.deploy ? deploymentPanel(profile, profile.deploy) : feePanel(profile, inspector);
  return [
    outcome(profile, inspector),
    html("div", { class: "totals" }, fee, limitPanel(profile)),
    findingsPanel(profile.findings, () => profile.totals, inspector),
  ];
}
