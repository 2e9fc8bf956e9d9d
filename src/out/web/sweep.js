// sweep.js: the page of `--sweep`: cost against the swept value, and how each line grows.
import { PAGE, amount } from "./data.js";
import { fill, html, legend } from "./dom.js";
import { atLeast, capitalised, count, counted, share, signed } from "./figures.js";
import { showPage } from "./layout.js";
import { assumptionList, banner, panel, shareCell } from "./parts.js";
import { Plot } from "./plot.js";
import { Table } from "./table.js";
import { Tooltip } from "./tooltip.js";

/** @import { Cost, Metric } from "./data.js" */
/** @import { Column } from "./table.js" */

/**
 * @typedef {{value: string, total: Cost, peak: number, lower_bounds: string[], failure: string | null}} Point
 * @typedef {{name: string, source: string, growth: string, ys: number[], first: number, last: number}} Curve
 */

/**
 * @typedef {object} Sweep
 * @property {string} title
 * @property {string} variable
 * @property {string | null} verdict
 * @property {string | null} breaks_at
 * @property {number} peak_limit On memory, if that is the limit that broke; else 0.
 * @property {string[]} assumptions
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
    {
      title: "Line",
      isText: true,
      value: (row) => `${row.name} ${row.source}`,
      cell: (row) => [html("code", {}, row.source), html("span", { class: "place" }, row.name)],
    },
    { title: "Growth", value: (row) => row.growth },
    { title: `${variable} = ${points[first].value}`, value: (row) => row.first },
    { title: `${variable} = ${points[last].value}`, value: (row) => row.last },
    { title: "Change", value: (row) => row.last - row.first, cell: (row) => signed(row.last - row.first) },
  ];
  return new Table("Growth", columns, 4);
}

/** @param {Sweep} sweep */
function pointTable({ variable }) {
  /** @type {Column<Point & {cost: number, limit: number, bound: string}>[]} */
  const columns = [
    { title: variable, value: (row) => Number(row.value), cell: (row) => row.value },
    { title: "Total", value: (row) => row.cost, cell: (row) => row.bound + count(row.cost) },
    { title: "Of the limit", value: (row) => row.cost, cell: (row) => row.limit > 0 && shareCell(row.cost, row.limit) },
    { title: "Outcome", isText: true, value: (row) => row.failure ?? "passed" },
  ];
  return new Table("Points", columns, 0, { descending: false });
}

/** The curve that the limit is on. @param {Sweep} sweep @param {Metric} metric */
function totalOf({ points, limits, peak_limit }, metric) {
  const isPeak = metric.resource === "mem_bytes" && peak_limit > 0;
  const ys = points.map((point) => (isPeak ? point.peak : amount(point.total, metric)));
  return { name: isPeak ? "Peak" : "Total", ys, limit: isPeak ? peak_limit : amount(limits, metric), isPeak };
}

/** @param {Sweep} sweep @param {Metric} metric @param {Curve[]} plotted @param {number} index */
function describePoint(sweep, metric, plotted, index) {
  const { value, failure, lower_bounds } = sweep.points[index];
  const { name, ys, limit } = totalOf(sweep, metric);
  const facts = [[name, atLeast(lower_bounds, metric.name) + counted(ys[index], metric.unit)]];
  if (limit) facts.push(["Share of the limit", share(ys[index], limit)]);
  facts.push(...plotted.map(({ name, ys }) => [name, count(ys[index])]));
  return { title: `${sweep.variable} = ${value}`, notes: [failure ?? ""], facts };
}

/** @param {Sweep} sweep */
export function showSweep(sweep) {
  const { points, verdict } = sweep;
  let metric = PAGE.metrics[0];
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
    const total = totalOf(sweep, metric);
    const { limit } = total;
    // The lines share out all that was allocated, which can be far more than the peak.
    plotted = curves.filter((curve) => curve.last !== curve.first).slice(0, total.isPeak ? 0 : PLOTTED_LINES);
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
    values.show(
      points.map((point, i) => ({
        ...point,
        cost: total.ys[i],
        limit,
        bound: atLeast(point.lower_bounds, metric.name),
      })),
    );
  };

  showPage({
    title: sweep.title,
    answer: [
      verdict && banner(`verdict ${points.some((point) => point.failure) ? "bad" : "good"}`, capitalised(verdict)),
    ],
    metrics: PAGE.metrics,
    metric: PAGE.metric,
    isEmpty: (each) => !points.some((point) => amount(point.total, each)),
    measure,
    details: [
      panel(null, keys, plot.element, tooltip.element),
      panel("Growth", growth.element),
      panel("Points", values.element),
      assumptionList(sweep.assumptions),
    ],
  });
}
