// flame.js: the flame graph and the timeline, with their search, legend and tooltip. Every page that has one uses this.
import { Chart } from "./chart.js";
import { limitOf } from "./data.js";
import { fill, html, legend, switcher } from "./dom.js";
import { count, placeText, relativeChange, share, signed } from "./figures.js";
import { Tooltip } from "./tooltip.js";

/** @import { Callable } from "./data.js" */
/** @import { Box, Frame, Tree } from "./tree.js" */

/** @type {[string, string][]} */
const KIND_KEYS = [
  ["own", "Own code"],
  ["sdk", "SDK and libraries"],
  ["host", "Host functions"],
  ["builtin", "Built-in work"],
];
/** @type {[string, string][]} */
const CHANGE_KEYS = [
  ["dearer3", "Dearer"],
  ["same", "Unchanged"],
  ["cheaper3", "Cheaper"],
];
const VIEWS = [
  { name: "flame", label: "Flame graph" },
  { name: "timeline", label: "Timeline" },
];

/** A change is shaded by how much of the box it is. The still picture in svg.c does the same. @param {Frame} frame */
function changeColour({ total, totalBefore, width }) {
  if (total === totalBefore) return "same";
  const part = Math.abs(total - totalBefore) / width;
  return `${total > totalBefore ? "dearer" : "cheaper"}${1 + Number(part >= 0.1) + Number(part >= 0.5)}`;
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

/** @param {Tree} tree */
function caption({ graph, metric, root, isComparison }) {
  const limit = limitOf(graph, metric);
  const parts = [
    `${metric.label}: ${count(root.total)} ${metric.unit}`,
    isComparison && `was ${count(root.totalBefore)} (${relativeChange(root.totalBefore, root.total)})`,
    limit && `${share(root.total, limit)} of the limit`,
  ];
  return parts.filter(Boolean).join(", ");
}

export class Flame {
  #tree;
  #chart;
  #inTime = false;
  /** @type {Set<Callable>} */
  #hits = new Set();
  #tooltip = new Tooltip();
  #matched = html("output", { class: "matched" });
  #caption = html("p", { class: "caption" });
  #reset = html("button", { class: "reset", click: () => this.#resetZoom() }, "Reset Zoom");
  #search = html("input", {
    type: "search",
    class: "search",
    placeholder: `Search (${navigator.platform.startsWith("Mac") ? "⌘F" : "Ctrl-F"})`,
    "aria-label": "Search the frames",
    spellcheck: "false",
    input: () => {
      this.#findHits();
      this.#chart.draw();
    },
  });

  /** @param {Tree} tree @param {(frame: Frame) => void} [choose] Called for a frame that is clicked. */
  constructor(tree, choose) {
    this.#tree = tree;
    this.#chart = new Chart({
      colour: (frame) => this.#colour(frame),
      point: (box, x, y) => (box ? this.#tooltip.show(this.#describe(box), x, y) : this.#tooltip.hide()),
      choose: (box) => {
        this.#tooltip.hide();
        choose?.(box.frame);
      },
      drawn: (zoomed) => (this.#reset.disabled = !zoomed),
    });
    const views = switcher("view", "View", VIEWS, 0, (index) => {
      this.#inTime = index === 1;
      this.update();
    });
    this.element = html(
      "div",
      { class: "flame" },
      html(
        "div",
        { class: "toolbar" },
        Boolean(tree.graph.timeline?.length) && views,
        legend(tree.isComparison ? CHANGE_KEYS : KIND_KEYS),
        html("div", { class: "tools" }, this.#matched, this.#search, this.#reset),
      ),
      this.#caption,
      this.#chart.element,
      this.#tooltip.element,
    );
  }

  /** Draws the tree as it was last measured. The element must be in the document. */
  update() {
    const tree = this.#tree;
    fill(this.#caption, caption(tree));
    this.#findHits();
    this.#chart.show(this.#inTime ? tree.timelineRows() : tree.flameRows(), this.#inTime);
  }

  /** For when something has opened over the chosen frame. */
  reveal() {
    this.#chart.reveal();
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
    this.#chart.zoomTo(null);
    this.#chart.element.focus({ preventScroll: true });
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
    const total = this.#tree.totalUnder(this.#hits);
    const summary = `Matched: ${count(total)} ${metric.unit} (${share(total, root.total)})`;
    fill(this.#matched, this.#hits.size ? summary : "No match");
  }

  /** @param {Box} box */
  #describe({ frame, start, end }) {
    const tree = this.#tree;
    const cost = this.#inTime ? end - start : frame.total;
    const limit = limitOf(tree.graph, tree.metric);
    const place = tree.stackOf(frame);
    const ownLine = tree.ownLineOf(frame);
    const change = `${signed(cost - frame.totalBefore)} (${relativeChange(frame.totalBefore, cost)})`;
    return {
      title: frame.callable.name,
      notes: [placeText(place), ownLine && ownLine !== place ? `called at ${placeText(ownLine)}` : ""],
      facts: [
        [this.#inTime ? "This stretch" : "Total", `${count(cost)} ${tree.metric.unit}`],
        this.#inTime ? ["Starts at", count(start)] : ["Self", count(frame.self)],
        tree.isComparison && ["Total before", count(frame.totalBefore)],
        tree.isComparison && ["Change", change],
        tree.isComparison && ["Change in self", signed(frame.self - frame.selfBefore)],
        ["Share of the transaction", share(cost, tree.root.total)],
        limit > 0 && ["Share of the limit", share(cost, limit)],
      ].filter((fact) => fact !== false),
    };
  }
}
