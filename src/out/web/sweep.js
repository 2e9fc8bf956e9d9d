// sweep.js: the page of `--sweep`: cost against the swept value, and how each line grows.
import { amount, pageData } from "./data.js";
import { fill, html, legend } from "./dom.js";
import { capitalised, count, share, signed } from "./figures.js";
import { panel, showPage } from "./layout.js";
import { Plot } from "./plot.js";
import { Table, shareCell } from "./table.js";
import { Tooltip } from "./tooltip.js";

/** @import { Cost, Metric } from "./data.js" */
/** @import { Column } from "./table.js" */

/**
 * @typedef {{value: string, total: Cost, failure: string | null}} Point
 * @typedef {{name: string, source: string, growth: string, ys: number[], first: number, last: number}} Curve
 */

/**
 * @typedef {object} Sweep
 * @property {string} metric
 * @property {string} title
 * @property {string} variable
 * @property {string | null} verdict
 * @property {string | null} breaks_at
 * @property {Metric[]} metrics
 * @property {Cost} limits
 * @property {Point[]} points
 * @property {{name: string, source: string, growth: Record<string, string | undefined>, costs: Cost[]}[]} series
 */

const PLOTTED_LINES = 5;

/** The indexes of the first and the last point that passed: one that failed has only a part of its cost.
 * @param {Point[]} points */
function ends(points) {
  const passed = points.map((point) => point.failure === null);
  return passed.includes(true) ? [passed.indexOf(true), passed.lastIndexOf(true)] : [0, points.length - 1];
}

/** The lines that have a cost, those that grew most first. @param {Sweep} sweep @param {Metric} metric */
function curvesOf({ series, points }, metric) {
  const [first, last] = ends(points);
  const curves = series.map(({ name, source, growth, costs }) => {
    const ys = costs.map((cost) => amount(cost, metric));
    return { name, source, growth: growth[metric.name] ?? "", ys, first: ys[first], last: ys[last] };
  });
  return curves.filter(({ ys }) => ys.some(Boolean)).sort((a, b) => b.last - b.first - (a.last - a.first));
}

/** @param {Sweep} sweep */
function growthTable({ variable, points }) {
  const [first, last] = ends(points);
  /** @type {Column<Curve>[]} */
  const columns = [
    { title: "Place", isText: true, value: (row) => row.name },
    { title: "Line", isText: true, value: (row) => row.source, cell: (row) => html("code", {}, row.source) },
    { title: "Growth", value: (row) => row.growth },
    { title: `${variable} = ${points[first].value}`, value: (row) => row.first },
    { title: `${variable} = ${points[last].value}`, value: (row) => row.last },
    { title: "Change", value: (row) => row.last - row.first, cell: (row) => signed(row.last - row.first) },
  ];
  return new Table("Growth", columns, 5);
}

/** @param {Sweep} sweep */
function pointTable({ variable }) {
  /** @type {Column<Point & {cost: number, limit: number}>[]} */
  const columns = [
    { title: variable, value: (row) => Number(row.value), cell: (row) => row.value },
    { title: "Total", value: (row) => row.cost },
    { title: "Of the limit", value: (row) => row.cost, cell: (row) => row.limit > 0 && shareCell(row.cost, row.limit) },
    { title: "Outcome", isText: true, value: (row) => row.failure ?? "passed" },
  ];
  return new Table("Points", columns, 0, false);
}

/** @param {Sweep} sweep @param {Metric} metric @param {Curve[]} plotted @param {number} index */
function describePoint({ variable, points, limits }, metric, plotted, index) {
  const { value, total, failure } = points[index];
  const [cost, limit] = [amount(total, metric), amount(limits, metric)];
  const facts = [["Total", `${count(cost)} ${metric.unit}`]];
  if (limit) facts.push(["Share of the limit", share(cost, limit)]);
  facts.push(...plotted.map(({ name, ys }) => [name, count(ys[index])]));
  return { title: `${variable} = ${value}`, notes: [failure ?? ""], facts };
}

/** @param {Sweep} sweep */
function showSweep(sweep) {
  const { points, verdict } = sweep;
  let metric = sweep.metrics[0];
  /** @type {Curve[]} */
  let plotted = [];
  const tooltip = new Tooltip();
  const plot = new Plot((index, x, y) =>
    index < 0 ? tooltip.hide() : tooltip.show(describePoint(sweep, metric, plotted, index), x, y),
  );
  const keys = html("div", { class: "toolbar" });
  const [growth, values] = [growthTable(sweep), pointTable(sweep)];

  const measure = (/** @type {Metric} */ chosen) => {
    metric = chosen;
    const curves = curvesOf(sweep, metric);
    const limit = amount(sweep.limits, metric);
    plotted = curves.filter((curve) => curve.last !== curve.first).slice(0, PLOTTED_LINES);
    const total = { name: "Total", ys: points.map((point) => amount(point.total, metric)) };
    const drawn = [total, ...plotted].map((curve, i) => ({ ...curve, colour: `series${i}` }));
    fill(keys, legend(drawn.map(({ colour, name }) => [colour, name])));
    plot.show({
      xLabel: sweep.variable,
      yLabel: `${metric.label}, in ${metric.unit}`,
      xs: points.map((point) => Number(point.value)),
      failed: points.map((point) => point.failure !== null),
      curves: drawn,
      limit,
      breaksAt: sweep.breaks_at === null ? null : Number(sweep.breaks_at),
    });
    growth.show(curves);
    values.show(points.map((point, i) => ({ ...point, cost: total.ys[i], limit })));
  };

  showPage({
    ...sweep,
    isEmpty: (each) => !points.some((point) => amount(point.total, each)),
    measure,
    content: [
      verdict && html("p", { class: sweep.breaks_at === null ? "verdict" : "verdict bad" }, capitalised(verdict)),
      panel(null, keys, plot.element, tooltip.element),
      panel("Growth", growth.element),
      panel("Points", values.element),
    ],
  });
}

showSweep(pageData());
