// search.js: the page of `--search`: how the call grows as others are repeated, against the limits, and its dearest
// arguments. Several searches open on their ranking.
import { resourceLabel } from "./answer.js";
import { PAGE } from "./data.js";
import { fill, html, link } from "./dom.js";
import { atLeast, capitalised, count, counted, placeText, share } from "./figures.js";
import { showPage } from "./layout.js";
import { assumptionList, banner, commandBlock, panel, prose, shareCell } from "./parts.js";
import { Plot } from "./plot.js";
import { Table } from "./table.js";
import { Tooltip } from "./tooltip.js";

/** @import { Cost, Metric } from "./data.js" */
/** @import { Column } from "./table.js" */

/**
 * @typedef {{ok: boolean, failure: string | null, totals: Cost, resources: Record<string, number>}} Reading
 * @typedef {Reading & {args: Record<string, string>, limits_exceeded: {resource: string}[]}} Input
 * @typedef {{name: string, file: string | null, line: number | null, source: string | null, before: number, after: number}} Grown
 */

/**
 * @typedef {object} Growth A function whose repetition makes the call dearer.
 * @property {string} contract
 * @property {string} function
 * @property {string} verdict
 * @property {string} ending
 * @property {string} end "breaks", "fails", or a reason for stopping short of that.
 * @property {{value: number, resource: string} | null} breaks_at
 * @property {(Reading & {calls: number})[]} points
 * @property {string[]} steps The repeated calls, as lines of a scenario.
 * @property {string | null} scenario
 * @property {string | null} replay
 */

/**
 * @typedef {object} Search
 * @property {string} title
 * @property {string} metric
 * @property {number} runs
 * @property {{reached: number, instructions: number}} coverage
 * @property {string[]} [lower_bounds]
 * @property {boolean} [interrupted]
 * @property {Record<string, number>} limits
 * @property {Input} start
 * @property {Input & {verdict: string | null, repeat: string | null, replay: string | null, grown?: Grown[]}} worst
 * @property {Growth[]} grows_with The gravest first.
 * @property {string[]} assumptions
 */

/** @param {string} metric */
const metricLabel = (metric) => PAGE.metrics.find(({ name }) => name === metric)?.label ?? metric;

/** @param {Growth} growth */
const endsBadly = ({ end }) => end === "breaks" || end === "fails";

/** @param {Reading} reading @param {{name: string}} measure A resource, or the fee. */
const useOf = ({ totals, resources }, { name }) => resources[name] ?? totals[name] ?? 0;

/** The limits are on resources, so those take the place of the metrics: each that changed, and the fee. @param {Search} search @returns {Metric[]} */
function measuresOf({ limits, start, worst, grows_with }) {
  const readings = [worst, ...grows_with.flatMap((growth) => growth.points)];
  const changed = (/** @type {string} */ name) =>
    readings.some((each) => each.resources[name] !== start.resources[name]);
  const names = Object.keys(limits).filter((name) => name === "instructions" || changed(name));
  return [
    ...names.map((name) => ({ name, label: capitalised(resourceLabel(name)), unit: "", resource: name })),
    { name: "fee", label: "Fee in stroops", unit: "", resource: null },
  ];
}

/** @param {Input} start @param {Input} worst */
const changedArguments = (start, worst) =>
  Object.keys(worst.args).filter((name) => worst.args[name] !== start.args[name]);

/** @param {Search} search @param {Growth} growth */
function growthPanel({ limits, lower_bounds }, growth) {
  const { points } = growth;
  const xLabel = `further calls of ${growth.function}`;
  const hasBroken = (/** @type {number} */ i) => growth.end === "breaks" && i === points.length - 1;
  const caption = html("p", { class: "caption" });
  const tooltip = new Tooltip();
  /** @type {(index: number) => import("./tooltip.js").Card} */
  let describe;
  const plot = new Plot((index, x, y) => (index < 0 ? tooltip.hide() : tooltip.show(describe(index), x, y)));

  const measure = (/** @type {Metric} */ chosen) => {
    const ys = points.map((point) => useOf(point, chosen));
    const limit = limits[chosen.name] ?? 0;
    const bound = atLeast(lower_bounds, chosen.resource ? "cpu" : "fee");
    const last = ys[ys.length - 1];
    describe = (i) => ({
      title: `After ${counted(points[i].calls, "calls")}`,
      notes: [hasBroken(i) ? growth.ending : ""],
      facts: [[chosen.label, bound + count(ys[i])], limit > 0 && ["Share of the limit", share(ys[i], limit)]],
    });
    fill(
      caption,
      `From ${bound}${count(ys[0])} to ${bound}${count(last)}`,
      limit > 0 && `, which is ${share(last, limit)} of the limit`,
    );
    plot.show({
      xLabel,
      yLabel: chosen.label,
      xs: points.map((point) => point.calls),
      failed: points.map((_, i) => hasBroken(i)),
      curves: [{ colour: "series2", ys }],
      limit,
      breaksAt: growth.breaks_at?.value ?? null,
    });
  };
  const commands = [commandBlock(growth.steps), commandBlock([growth.scenario, growth.replay])];
  const title = `Repeating ${growth.contract}::${growth.function}`;
  return { measure, element: panel(null, html("h3", {}, title), caption, plot.element, tooltip.element, commands) };
}

/** @param {Search} search @param {Metric[]} measures */
function argumentsPanel({ start, worst, limits }, measures) {
  const changed = changedArguments(start, worst);
  if (!changed.length) return null;
  const values = changed.map((name) =>
    html(
      "li",
      {},
      html(
        "code",
        {},
        html("b", {}, `--${name} `),
        html("span", { class: "faint" }, `${start.args[name]} → `),
        worst.args[name],
      ),
    ),
  );
  /** @type {Column<Metric>[]} */
  const columns = [
    { title: "Resource", isText: true, value: (row) => row.label },
    { title: "Start", value: (row) => useOf(start, row) },
    { title: "Worst", value: (row) => useOf(worst, row) },
    {
      title: "Of the limit",
      value: (row) => useOf(worst, row) / (limits[row.name] ?? Infinity),
      cell: (row) => row.name in limits && shareCell(useOf(worst, row), limits[row.name]),
    },
  ];
  const table = new Table("The dearest arguments", columns, 3);
  table.show(measures.filter((row) => useOf(worst, row) !== useOf(start, row)));
  return panel(
    "The dearest arguments",
    html("ul", { class: "findings arguments" }, values),
    table.element,
    commandBlock([worst.repeat, worst.replay]),
  );
}

/** @param {Search} search */
function linesPanel({ worst: { grown }, metric }) {
  if (!Array.isArray(grown) || !grown.length) return null;
  /** @type {Column<Grown>[]} */
  const columns = [
    {
      title: grown[0].file ? "Line" : "Function",
      isText: true,
      value: (row) => placeText(row) || row.name,
      cell: (row) => [placeText(row), " ", html("code", {}, row.source ?? row.name)],
    },
    { title: "Start", value: (row) => row.before },
    { title: "Worst", value: (row) => row.after },
    { title: "Growth", value: (row) => row.after - row.before },
  ];
  const title = `Where they add ${metricLabel(metric)}`;
  const table = new Table(title, columns, 3);
  table.show(grown);
  return panel(title, table.element);
}

/** The gravest first. @param {Search} search */
function searchVerdicts({ title, start, worst, grows_with, runs, coverage, interrupted }) {
  const isNews = changedArguments(start, worst).length > 0 || worst.limits_exceeded.length > 0;
  const verdicts = [
    ...grows_with.map((growth) => ({ isGrave: endsBadly(growth), words: growth.verdict, more: growth.ending })),
    ...(worst.verdict && isNews ? [{ isGrave: worst.limits_exceeded.length > 0, words: worst.verdict, more: "" }] : []),
    ...(start.failure ? [{ isGrave: true, words: "The call that it started from fails", more: start.failure }] : []),
  ];
  const reach = `It reached ${count(coverage.reached)} of the function's ${count(coverage.instructions)} WASM instructions.`;
  const effort = `The search ${interrupted ? "was interrupted after" : "made"} ${counted(runs, "runs")}. ${reach}`;
  const none = grows_with.length ? "" : `No other call was found that makes ${title} dearer each time. `;
  return [
    ...verdicts
      .sort((a, b) => Number(b.isGrave) - Number(a.isGrave))
      .map(({ isGrave, words, more }) =>
        banner(isGrave ? "bad" : "warn", html("p", { class: "verdict" }, words), prose(more)),
      ),
    html(
      "p",
      { class: "faint" },
      `${worst.verdict && !isNews ? `${worst.verdict}. ` : ""}${none}${effort} What it did not find may still be there.`,
    ),
  ];
}

/** @param {Search} search @param {Element} [back] */
export function showSearch(search, back) {
  const measures = measuresOf(search);
  const growths = search.grows_with.map((growth) => growthPanel(search, growth));
  const sought = PAGE.metrics.find(({ name }) => name === search.metric);
  showPage({
    title: `What makes ${search.title} dearer`,
    back,
    answer: [...searchVerdicts(search), argumentsPanel(search, measures), linesPanel(search)],
    metrics: growths.length ? measures : [],
    metric: search.grows_with[0]?.breaks_at?.resource ?? sought?.resource ?? search.metric,
    isEmpty: () => false,
    measure: (chosen) => growths.forEach((growth) => growth.measure(chosen)),
    details: [...growths.map((growth) => growth.element), assumptionList(search.assumptions)],
  });
}

/** @typedef {Search & {name: string, summary: string}} Ranked */
/** @typedef {{searches: Ranked[], runs: number, interrupted: boolean}} Searches The gravest first. */

/** @param {Searches} all @param {(search: Ranked) => void} open */
function showRanking({ searches, runs, interrupted }, open) {
  const { metric } = searches[0];
  const cost = (/** @type {Input} */ input) => input.totals[metric] ?? 0;
  /** @type {Column<Ranked>[]} */
  const columns = [
    {
      title: "Call",
      isText: true,
      value: (row) => row.name,
      cell: (row) => [link("name", () => open(row), row.name), " ", row.summary],
    },
    { title: "Rank", value: (row) => searches.indexOf(row) + 1 },
    { title: `${metricLabel(metric)} at start`, value: (row) => cost(row.start) },
    { title: "Worst arguments", value: (row) => cost(row.worst) },
    {
      title: "Reached",
      value: ({ coverage }) => coverage.reached / (coverage.instructions || 1),
      cell: ({ coverage }) => coverage.instructions > 0 && share(coverage.reached, coverage.instructions),
    },
  ];
  const table = new Table("Searches", columns, 1, { descending: false, firstRows: 50 });
  table.show(searches);
  const broken = searches.filter((each) => each.grows_with[0]?.breaks_at || each.worst.limits_exceeded.length).length;
  const effort = `The search ${interrupted ? "was interrupted after" : "made"} ${counted(runs, "runs")}.`;
  showPage({
    title: `The search broke ${broken} of ${counted(searches.length, "calls")}`,
    answer: [
      panel(null, table.element),
      html("p", { class: "faint" }, `${effort} What it did not find may still be there.`),
    ],
    metrics: [],
    metric,
    isEmpty: () => false,
    measure: () => {},
    details: [],
  });
}

/** A search is a step in the browser's history. @param {Searches} all */
export function showSearches(all) {
  const followHistory = () => {
    const search = all.searches[history.state?.search];
    const back = html("button", { class: "back", click: () => history.back() }, "← Ranking");
    if (search) showSearch({ ...search, interrupted: all.interrupted }, back);
    else showRanking(all, open);
    document.querySelector("h1")?.focus();
  };
  const open = (/** @type {Ranked} */ search) => {
    history.pushState({ search: all.searches.indexOf(search) }, "");
    followHistory();
  };
  onpopstate = followHistory;
  followHistory();
}
