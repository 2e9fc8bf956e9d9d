// suite_tables.js: a suite's tables of functions, calls and lines.
import { amount } from "./data.js";
import { html, link } from "./dom.js";
import { count, counted, placeText } from "./figures.js";
import { exportName } from "./suite_data.js";
import { Table } from "./table.js";
import { Tabs } from "./tabs.js";

/** @import { Cost, Metric } from "./data.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { Call, Suite, SuiteFunction, SuiteLine } from "./suite_data.js" */
/** @import { Column } from "./table.js" */

/** A band from the least to the most, with a mark at the median. @param {number[]} costs @param {number} scale */
function spreadBar(costs, scale) {
  const [min, median, max] = costs.map((cost) => `${(100 * cost) / (scale || 1)}%`);
  return html("span", { class: "spread", style: `--min: ${min}; --median: ${median}; --max: ${max}` });
}

/** @param {number} cost @param {boolean} complete */
const bounded = (cost, complete) => (complete ? "" : "≥ ") + count(cost);

/**
 * @param {Suite} suite @param {Inspector} inspector
 * @param {{metric: Metric, linkTo: (row: SuiteFunction) => Element, choose: (call: Call) => void}} page
 */
export function suiteTables(suite, inspector, page) {
  const measured = (/** @type {Cost | null} */ cost) => amount(cost, page.metric);
  let scale = 0;

  /** @param {string} title @param {"min" | "median" | "max"} key @returns {Column<SuiteFunction>} */
  const spreadColumn = (title, key) => ({
    title,
    value: (row) => measured(row[key]),
    cell: (row) => (row[key] ? bounded(measured(row[key]), row.complete) : "–"),
  });
  /** @type {Column<SuiteFunction>[]} */
  const functions = [
    {
      title: "Function",
      isText: true,
      value: exportName,
      cell: (row) => [
        page.linkTo(row),
        row.failed > 0 && html("span", { class: "note" }, `${counted(row.failed, "calls")} failed`),
      ],
    },
    { title: "Calls", value: (row) => row.calls },
    spreadColumn("Least", "min"),
    spreadColumn("Median", "median"),
    spreadColumn("Most", "max"),
    {
      title: "Spread",
      value: (row) => measured(row.max) - measured(row.min),
      cell: (row) => row.max && spreadBar([row.min, row.median, row.max].map(measured), scale),
    },
  ];

  /** @type {Column<Call>[]} */
  const calls = [
    {
      title: "Call",
      isText: true,
      value: (row) => `${exportName(row)} ${row.id}`,
      cell: (row) => [
        link("name", () => page.choose(row), exportName(row)),
        html("span", { class: "note" }, row.id, !row.ok && html("span", { class: "bad" }, " failed")),
      ],
    },
    { title: "Cost", value: (row) => measured(row.totals), cell: (row) => bounded(measured(row.totals), row.complete) },
  ];

  const code = (/** @type {SuiteLine} */ row) => inspector.source.textOf(row) ?? "";
  /** @type {Column<SuiteLine>[]} */
  const lines = [
    {
      title: "Line",
      isText: true,
      value: (row) => `${placeText(row)} ${code(row)}`,
      cell: (row) => [html("code", {}, code(row)), inspector.link(row)],
    },
    { title: "Most in a call", value: (row) => measured(row.max) },
    { title: "Calls", value: (row) => row.calls },
  ];

  /** @template Row @param {string} label @param {Column<Row>[]} columns @param {Row[]} rows @param {number} sorted */
  function tab(label, columns, rows, sorted) {
    const table = new Table(label, columns, sorted, { firstRows: 30 });
    const draw = (/** @type {string} */ filter) => {
      scale = suite.functions.reduce((most, row) => Math.max(most, measured(row.max)), 0);
      table.show(rows, filter);
      return table.element;
    };
    return { name: label.toLowerCase(), label, draw };
  }

  return new Tabs("suite", [
    tab("Functions", functions, suite.functions, 4),
    tab("Calls", calls, suite.calls, 1),
    tab("Lines", lines, suite.lines, 1),
  ]);
}
