// rankings.js: the report's tables of lines, functions, host functions and cost types, each in the chosen metric.
import { amount } from "./data.js";
import { html } from "./dom.js";
import { placeText, share } from "./figures.js";
import { shareCell } from "./parts.js";
import { Table } from "./table.js";
import { Tabs } from "./tabs.js";

/** @import { Callable, Charge, Cost, HostRow, LineRow, Metric, Profile } from "./data.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { Column } from "./table.js" */
/** @import { Tree } from "./tree.js" */

/** The host charges in two of the metrics only. @param {Omit<Charge, "iterations">} charge @param {Metric} metric */
function charged({ cpu, mem }, { name }) {
  return name === "cpu" ? cpu : name === "memory" ? mem : null;
}

/** @param {HostRow} row @param {Metric} metric */
function dearestCharge(row, metric) {
  const costs = Object.entries(row.cost_types).map(([name, charge]) => ({ name, cost: charged(charge, metric) ?? 0 }));
  const [most] = costs.sort((a, b) => b.cost - a.cost);
  return most?.cost ? `mostly ${most.name} (${share(most.cost, charged(row, metric) ?? 0)})` : "";
}

/** @param {Profile} profile @param {Tree} tree @param {Inspector} inspector @param {(callable: Callable, label?: string) => Element} linkTo */
export function rankings(profile, tree, inspector, linkTo) {
  const measured = (/** @type {Cost | undefined} */ cost) => amount(cost, tree.metric);

  /**
   * @template Row
   * @param {string} name @param {string} label @param {Row[]} rows
   * @param {Omit<Column<Row>, "isText">} first
   * @param {{title: string, value: (row: Row) => number}[]} figures The first is the cost, which also gets a share.
   * @param {(row: Row) => number} listed
   */
  function tab(name, label, rows, first, [cost, ...rest], listed = cost.value) {
    /** @type {Column<Row>} */
    const shares = { ...cost, title: "Share", cell: (row) => shareCell(cost.value(row), tree.root.total) };
    const table = new Table(label, [{ ...first, isText: true }, cost, shares, ...rest], 1);
    const draw = (/** @type {string} */ filter) => {
      const none = `${label} have no cost in ${tree.metric.label}.`;
      table.show(rows.filter(listed), filter, none);
      return table.element;
    };
    return { name, label, draw };
  }

  const self = { title: "Self", value: (/** @type {{self: Cost}} */ row) => measured(row.self) };
  const total = { title: "Total", value: (/** @type {{total: Cost}} */ row) => measured(row.total) };
  const calls = { title: "Calls", value: (/** @type {{calls: number}} */ row) => row.calls };
  const code = (/** @type {LineRow} */ row) => inspector.source.textOf(row) ?? profile.functions[row.function].name;
  const hostFrames = new Map(profile.functions.filter((row) => row.kind === "host").map((row) => [row.name, row]));
  const frameOf = (/** @type {HostRow} */ row) => hostFrames.get(`[host] ${row.name}`);
  const hostName = (/** @type {HostRow} */ row) => {
    const callable = frameOf(row);
    const note = html("span", { class: "note" }, dearestCharge(row, tree.metric));
    return [callable ? linkTo(callable, row.name) : row.name, note];
  };

  const tabs = [
    tab(
      "lines",
      "Lines",
      profile.lines,
      {
        title: "Line",
        value: (row) => `${placeText(row)} ${code(row)}`,
        cell: (row) => [html("code", {}, code(row)), inspector.link(row)],
      },
      [self, total, { title: "Hits", value: (row) => row.hits }],
      total.value,
    ),
    tab(
      "functions",
      "Functions",
      profile.functions,
      { title: "Function", value: (row) => row.name, cell: (row) => linkTo(row) },
      [self, total, calls],
      total.value,
    ),
    tab(
      "host",
      "Host functions",
      profile.host_functions,
      { title: "Host function", value: (row) => row.name, cell: hostName },
      [{ title: "Cost", value: (row) => charged(row, tree.metric) ?? measured(frameOf(row)?.self) }, calls],
    ),
    tab(
      "types",
      "Cost types",
      Object.entries(profile.cost_types).map(([name, charge]) => ({ name, ...charge })),
      { title: "Cost type", value: (row) => row.name },
      [
        { title: "Cost", value: (row) => charged(row, tree.metric) ?? 0 },
        { title: "Iterations", value: (row) => row.iterations },
      ],
    ),
  ];
  return new Tabs("rankings", tabs.slice(profile.lines.length ? 0 : 1));
}
