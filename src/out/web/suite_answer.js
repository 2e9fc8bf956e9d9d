// suite_answer.js: what a suite's page opens on: what went wrong, the highest fees, the nearest limits and the
// findings; and the panels that follow its tables.
import { findingsPanel, resourceLabel } from "./answer.js";
import { html, link } from "./dom.js";
import { count, counted, lumens, placeText, share } from "./figures.js";
import { badge, banner, foldedList, gauge, gaugeRow, headline, limitGauge, panel, prose } from "./parts.js";
import { exportName } from "./suite_data.js";

/** @import { Call, Remark, Suite, SuiteFunction } from "./suite_data.js" */
/** @import { Inspector } from "./inspector.js" */
/** @typedef {(row: SuiteFunction) => Element} FunctionLink */

const SHOWN_FUNCTIONS = 5;
const SHOWN_REMARKS = 3;

/** One item for the calls that share a function and a reason. @param {Remark[]} remarks @param {number} all */
function remarkList(remarks, all) {
  const groups = Map.groupBy(remarks, (remark) => `${exportName(remark)} ${remark.reason}`);
  const items = [...groups.values()].map(([first, ...others]) => {
    const where = `${placeText(first) || first.test}${others.length ? ` and ${count(others.length)} more` : ""}`;
    const name = html("code", {}, exportName(first));
    return html("li", {}, name, " ", html("span", { class: "faint" }, where), html("div", {}, prose(first.reason)));
  });
  const cut = all > remarks.length && html("p", { class: "faint" }, `These are the first ${count(remarks.length)}.`);
  return [...foldedList("findings", items, SHOWN_REMARKS), cut];
}

/** @param {Suite} suite */
function suiteOutcome({ ok, tests_passed, calls, functions, bugs, bug_count = bugs.length, gate }) {
  const tests = new Set(calls.map((call) => call.test)).size;
  const size = `${counted(calls.length, "calls")} of ${counted(functions.length, "functions")}, in ${counted(tests, "tests")}`;
  const differing = `${counted(bug_count, "calls")} would not do on the network what the tests saw.`;
  const regressed = !ok && tests_passed && !bug_count;
  return html(
    "section",
    { class: "outcome" },
    html("p", {}, tests_passed ? badge("good", "Tests passed") : badge("bad", "Tests failed"), size),
    bug_count > 0 && banner("bad", html("p", { class: "verdict" }, differing), remarkList(bugs, bug_count)),
    regressed && banner("bad", html("p", { class: "verdict" }, "The costs do not hold to the baseline.")),
    gate && html("details", { open: regressed }, html("summary", {}, "Against the baseline"), html("pre", {}, gate)),
  );
}

/** @param {Suite} suite @param {(call: Call | undefined) => void} choose */
function highestFees({ functions, calls }, choose) {
  /** That need not be its dearest call by the page's metric. @param {SuiteFunction} row */
  const payer = (row) =>
    calls.find((call) => call.ok && call.totals.fee === fee(row) && exportName(call) === exportName(row));
  const linkTo = (/** @type {SuiteFunction} */ row) => link("name", () => choose(payer(row)), exportName(row));
  const fee = (/** @type {SuiteFunction} */ row) => row.max?.fee ?? 0;
  const bound = (/** @type {SuiteFunction} */ row) => (row.complete ? "" : "at least ");
  const ranked = functions.filter(fee).sort((a, b) => fee(b) - fee(a));
  const [first] = ranked;
  if (!first) return null;
  const rows = ranked.map((row) =>
    gaugeRow(linkTo(row), null, gauge(fee(row), fee(first)), bound(row) + count(fee(row))),
  );
  return panel(
    "Highest fee",
    headline(count(fee(first)), `stroops, for one call of ${first.function}`, bound(first)),
    html("ul", { class: "gauges" }, rows.slice(0, SHOWN_FUNCTIONS)),
  );
}

/** @param {Suite} suite @param {FunctionLink} linkTo */
function nearestLimits({ functions }, linkTo) {
  const uses = functions.flatMap((row) => (row.nearest_limit ? [{ row, ...row.nearest_limit }] : []));
  const [first] = uses.sort((a, b) => b.used / b.limit - a.used / a.limit);
  if (!first) return null;
  const rows = uses.map(({ row, resource, used, limit }) =>
    gaugeRow(linkTo(row), resourceLabel(resource), limitGauge(used, limit), share(used, limit)),
  );
  const words = `of the limit on ${resourceLabel(first.resource)}`;
  return panel(
    "Nearest limit",
    headline(share(first.used, first.limit), words, first.row.complete ? "" : "at least "),
    html("ul", { class: "gauges" }, rows.slice(0, SHOWN_FUNCTIONS)),
  );
}

/** @param {Suite} suite */
export function withoutPrice({ uncalled, unpriced, unpriced_count = unpriced.length }) {
  if (!uncalled.length && !unpriced_count) return null;
  const names = [...Map.groupBy(uncalled, (row) => row.contract)].map(([contract, rows]) =>
    html(
      "li",
      {},
      `No test calls these of ${contract}: `,
      html("code", {}, rows.map((row) => row.function).join(", ")),
    ),
  );
  return panel(
    "Not priced",
    foldedList("findings uncalled", names, SHOWN_REMARKS),
    unpriced_count > 0 && html("h3", {}, `${counted(unpriced_count, "calls")} without a trustworthy price`),
    remarkList(unpriced, unpriced_count),
  );
}

/** @param {Suite} suite */
export function deploymentsPanel({ deployments }) {
  const items = deployments.map(({ contract, bytes, upload_fee, rent_per_year }) => {
    const words = ` has ${counted(bytes, "bytes")}. It costs ${lumens(upload_fee)} to upload, and ${lumens(rent_per_year)} of rent a year.`;
    return html("li", {}, html("code", {}, contract), words);
  });
  return items.length > 0 && panel("Deploying", html("ul", { class: "findings deployments" }, items));
}

/**
 * @param {Suite} suite @param {Inspector} inspector
 * @param {{calls: Map<string, Call>, linkTo: FunctionLink, choose: (call: Call | undefined) => void}} page
 */
export function suiteAnswer(suite, inspector, page) {
  const figures = html(
    "div",
    { class: "totals" },
    highestFees(suite, (call) => page.choose(call)),
    nearestLimits(suite, page.linkTo),
  );
  const whose = (/** @type {Suite["findings"][0]} */ { id, calls }) => {
    const call = page.calls.get(id);
    const others = calls > 1 && ` and ${counted(calls - 1, "more calls")}`;
    return html(
      "span",
      { class: "faint" },
      call && ["in ", link("name", () => page.choose(call), exportName(call)), others],
    );
  };
  const findings = findingsPanel(suite.findings, ({ id }) => page.calls.get(id)?.totals ?? {}, inspector, whose);
  return [suiteOutcome(suite), figures, findings];
}
