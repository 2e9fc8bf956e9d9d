// flame.js: the flame graph and the timeline, with their search, legend and tooltip. Every page that has one uses this.
import { Chart } from "./chart.js";
import { PAGE, limitOf } from "./data.js";
import { fill, html, legend, searchBox } from "./dom.js";
import { atLeast, count, counted, placeText, relativeChange, share, signed } from "./figures.js";
import { Switcher } from "./switcher.js";
import { Tooltip } from "./tooltip.js";

/** @import { Callable } from "./data.js" */
/** @import { Box, Frame, Tree } from "./tree.js" */

const GRAPH_VIEWS = [
  { name: "flame", label: "Flame graph" },
  { name: "timeline", label: "Timeline" },
];

/** @param {Frame} frame */
function changeColour({ total, totalBefore, width }) {
  if (total === totalBefore) return "same";
  const depth = PAGE.flame.shades.filter((shade) => 10 * Math.abs(total - totalBefore) >= shade * width).length;
  return `${total > totalBefore ? "dearer" : "cheaper"}${1 + depth}`;
}

/**
 * Plain text in any case, since names are full of brackets; or a regular expression between slashes.
 * @param {string} query @returns {(name: string) => boolean}
 */
function matcher(query) {
  const source = /^\/(.+)\/$/.exec(query)?.[1];
  if (!source) return (name) => name.toLowerCase().includes(query.toLowerCase());
  const pattern = new RegExp(source);
  return (name) => pattern.test(name);
}

/** @param {Tree} tree @param {{total: number, totalBefore: number}} costs */
function formerCost({ graph, metric, isComparison }, { total, totalBefore }) {
  if (!isComparison) return "";
  return `, was ${atLeast(graph.lower_bounds_before, metric.name)}${count(totalBefore)} (${relativeChange(totalBefore, total)})`;
}

/** @param {Tree} tree */
function caption(tree) {
  const { graph, metric, root } = tree;
  const limit = limitOf(graph, metric);
  const ofLimit = limit ? `, ${atLeast(graph.lower_bounds, metric.name)}${share(root.total, limit)} of the limit` : "";
  const total = atLeast(graph.lower_bounds, metric.name) + counted(root.total, metric.unit);
  return `${metric.label}: ${total}${formerCost(tree, root)}${ofLimit}`;
}

/** @param {Tree} tree @param {Box} box @returns {import("./tooltip.js").Card} */
export function describeBox(tree, box) {
  const { frame, start, end, segments } = box;
  const { graph, metric, isComparison } = tree;
  const cost = segments ? end - start : frame.total;
  const limit = limitOf(graph, metric);
  const stack = tree.stackOf(box);
  const [place, ownLine] = [graph.stacks[stack], tree.ownLineOf(stack)];
  const change = `${signed(cost - frame.totalBefore)} (${relativeChange(frame.totalBefore, cost)})`;
  return {
    title: frame.callable.name,
    notes: [placeText(place), ownLine && ownLine !== place ? `called at ${placeText(ownLine)}` : ""],
    facts: [
      [segments ? "This stretch" : "Total", atLeast(graph.lower_bounds, metric.name) + counted(cost, metric.unit)],
      segments ? ["Starts at", count(start)] : ["Self", count(frame.self)],
      isComparison && ["Total before", atLeast(graph.lower_bounds_before, metric.name) + count(frame.totalBefore)],
      isComparison && ["Change", change],
      isComparison && ["Change in self", signed(frame.self - frame.selfBefore)],
      ["Share of the transaction", share(cost, tree.root.total)],
      limit > 0 && ["Share of the limit", share(cost, limit)],
    ],
  };
}

export class Flame {
  #tree;
  #chart;
  #views;
  /** @type {Set<Callable>} */
  #hits = new Set();
  #tooltip = new Tooltip();
  #matched = html("output", { class: "matched" });
  #caption = html("p", { class: "caption" });
  #reset = html("button", { class: "reset", click: () => this.#resetZoom() }, "Reset Zoom");
  #search = searchBox("Search frames", () => {
    this.#findHits();
    this.#chart.draw();
  });

  /** @param {Tree} tree @param {(box: Box) => void} [inspect] Shows the details of a box that is chosen. */
  constructor(tree, inspect) {
    this.#tree = tree;
    /** @param {Box | null} box @param {number} x @param {number} y */
    const point = (box, x, y) => (box ? this.#tooltip.show(describeBox(tree, box), x, y) : this.#tooltip.hide());
    this.#chart = new Chart({
      colour: (frame) => this.#colour(frame),
      point,
      choose: (box, tap) => {
        this.#tooltip.hide();
        if (inspect) inspect(box);
        else if (tap) point(box, tap.clientX, tap.clientY);
      },
      drawn: (zoomed) => (this.#reset.disabled = !zoomed),
    });
    const views = GRAPH_VIEWS.slice(0, tree.graph.timeline?.length ? 2 : 1);
    this.#views = new Switcher("view", "View", views, () => this.update());
    this.#search.classList.add("search");
    this.element = html(
      "div",
      { class: "flame" },
      html(
        "div",
        { class: "toolbar" },
        views.length > 1 && this.#views.element,
        html("div", { class: "tools" }, this.#matched, this.#search, this.#reset),
      ),
      html(
        "div",
        { class: "key" },
        this.#caption,
        legend(Object.entries(tree.isComparison ? PAGE.flame.changes : PAGE.flame.kinds)),
      ),
      this.#chart.element,
      this.#tooltip.element,
    );
  }

  /** Draws the tree as it was last measured. The element must be in the document. */
  update() {
    const tree = this.#tree;
    const inTime = this.#views.chosen.name === "timeline";
    fill(this.#caption, caption(tree));
    this.#findHits();
    this.#chart.show(inTime ? tree.timelineRows() : tree.flameRows(), inTime);
  }

  /** @param {Frame} frame */
  goTo(frame) {
    this.#chart.goTo(frame);
  }

  /** The keys that work anywhere on a page. A second Ctrl-F is left to the browser. @param {KeyboardEvent} event */
  onPageKey(event) {
    const searching = document.activeElement === this.#search;
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "f" && !searching) {
      event.preventDefault();
      this.#search.focus();
      this.#search.select();
    } else if (event.key === "Escape" && !(searching && this.#search.value)) {
      this.#tooltip.hide();
      this.#chart.zoomTo(null);
    }
  }

  #resetZoom() {
    this.#chart.element.focus({ preventScroll: true });
    this.#chart.zoomTo(null);
  }

  /** @param {Frame} frame */
  #colour(frame) {
    if (this.#hits.has(frame.callable)) return "hit";
    return this.#tree.isComparison ? changeColour(frame) : frame.callable.kind;
  }

  #findHits() {
    const { graph, metric, root } = this.#tree;
    const query = this.#search.value.trim();
    this.#hits.clear();
    if (!query) return fill(this.#matched);
    let matches;
    try {
      matches = matcher(query);
    } catch {
      return fill(this.#matched, "Not a valid regular expression");
    }
    for (const callable of graph.functions) if (matches(callable.name)) this.#hits.add(callable);
    const sum = this.#tree.totalUnder(this.#hits);
    const now = `${counted(sum.total, metric.unit)} (${share(sum.total, root.total)})`;
    fill(this.#matched, this.#hits.size ? `Matched: ${now}${formerCost(this.#tree, sum)}` : "No match");
  }
}
