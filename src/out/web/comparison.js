// comparison.js: the page of `compare`: the totals before and after, a differential flame graph, and what changed.
import { PAGE, amount } from "./data.js";
import { html } from "./dom.js";
import { atLeast, capitalised, count, counted, placeText, relativeChange, signed } from "./figures.js";
import { Flame } from "./flame.js";
import { showPage } from "./layout.js";
import { assumptionList, banner, headline, panel, prose } from "./parts.js";
import { Table } from "./table.js";
import { Tree } from "./tree.js";

/** @import { Cost, Graph, Metric, Place } from "./data.js" */
/** @typedef {Place & {kind: string, name: string, before: Cost, after: Cost}} Change */

/** @param {number} before @param {number} after @param {string} text */
function tinted(before, after, text) {
  return html("span", { class: after > before ? "bad" : after < before ? "good" : "faint" }, text);
}

/** @param {Graph} graph @param {Metric} metric */
function totalsOf({ stacks }, metric) {
  const before = stacks.reduce((sum, stack) => sum + amount(stack.before, metric), 0);
  const after = stacks.reduce((sum, stack) => sum + amount(stack.self, metric), 0);
  return { metric, before, after };
}

/** After a failure, less cost is no gain. @param {Graph} graph @param {{metric: Metric, before: number, after: number}} totals */
function totalCard(graph, { metric, before, after }) {
  const difference = signed(after - before);
  const from = before === after ? "" : `${atLeast(graph.lower_bounds_before, metric.name)}${count(before)} → `;
  return panel(
    metric.label,
    graph.alerts?.length
      ? headline(difference, "")
      : headline(tinted(before, after, difference), relativeChange(before, after)),
    html("p", { class: "faint" }, from + atLeast(graph.lower_bounds, metric.name) + counted(after, metric.unit)),
  );
}

/** @param {string} kind @param {Change[]} changes */
function changeTable(kind, changes) {
  /** @type {import("./table.js").Column<Place & {name: string, before: number, after: number}>[]} */
  const columns = [
    {
      title: capitalised(kind),
      isText: true,
      value: (row) => `${placeText(row)} ${row.name}`,
      cell: (row) => [html("code", {}, row.name), html("span", { class: "place" }, placeText(row))],
    },
    { title: "Before", value: (row) => row.before },
    { title: "After", value: (row) => row.after },
    {
      title: "Change",
      value: (row) => Math.abs(row.after - row.before),
      cell: ({ before, after }) => tinted(before, after, signed(after - before)),
    },
    {
      title: "Relative",
      value: (row) => row.after / (row.before || Number.EPSILON),
      cell: (row) => relativeChange(row.before, row.after),
    },
  ];
  const table = new Table(`Changes by ${kind}`, columns, columns.length - 2);
  const measure = (/** @type {Metric} */ metric) => {
    const rows = changes.map((row) => ({
      ...row,
      before: amount(row.before, metric),
      after: amount(row.after, metric),
    }));
    table.show(rows.filter((row) => row.before !== row.after));
  };
  return { measure, element: panel(`Changes by ${kind}`, table.element) };
}

/** @param {{graph: Graph, changes: Change[]}} data */
export function showComparison({ graph, changes }) {
  const tree = new Tree(graph);
  const flame = new Flame(tree);
  const used = graph.metrics.map((each) => totalsOf(graph, each)).filter(({ before, after }) => before || after);
  const tables = [...Map.groupBy(changes, (change) => change.kind)].map(([kind, rows]) => changeTable(kind, rows));
  showPage({
    title: graph.title,
    answer: [
      ...(graph.alerts ?? []).map((alert) => banner("bad", prose(alert))),
      html(
        "div",
        { class: "cards" },
        used.map((totals) => totalCard(graph, totals)),
      ),
    ],
    metrics: graph.metrics,
    metric: PAGE.metric,
    isEmpty: (each) => !used.some((totals) => totals.metric.name === each.name),
    measure: (chosen) => {
      tree.measure(chosen);
      flame.update();
      for (const table of tables) table.measure(chosen);
    },
    details: [panel(null, flame.element), ...tables.map((table) => table.element), assumptionList(graph.assumptions)],
    onKey: (event) => flame.onPageKey(event),
  });
}
