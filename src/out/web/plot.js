// plot.js: draws curves of cost against a value, with a limit and the value at which it is passed.
import { fill, html, onResize, svg } from "./dom.js";
import { compact, count, ticks } from "./figures.js";

/**
 * @typedef {object} Curves
 * @property {string} xLabel
 * @property {string} yLabel
 * @property {number[]} xs Rising.
 * @property {boolean[]} failed For each x.
 * @property {{colour: string, ys: number[]}[]} curves The first is the total.
 * @property {number} limit Or 0.
 * @property {number | null} breaksAt
 */

// In pixels.
const PLOT = { height: 400, left: 56, right: 24, top: 44, bottom: 44 };

export class Plot {
  /** @type {Curves | null} */
  #data = null;
  #current = -1;
  #point;
  /** Where each value was drawn. @type {number[]} */
  #positions = [];
  #rule = svg("line", { class: "rule", y1: PLOT.top, y2: PLOT.height - PLOT.bottom, visibility: "hidden" });
  #drawing = svg("svg", { width: "100%", height: PLOT.height });

  element = html(
    "div",
    {
      class: "plot",
      tabindex: 0,
      role: "application",
      "aria-label": "Plot. The left and right arrows move from point to point.",
      pointermove: (event) => this.#moveTo(this.#nearest(event.clientX), event.clientY),
      click: (event) => this.#moveTo(this.#nearest(event.clientX), event.clientY),
      pointerleave: () => this.#moveTo(-1),
      blur: () => this.#moveTo(-1),
      keydown: (event) => this.#onKey(event),
    },
    this.#drawing,
  );

  /** @param {(index: number, x: number, y: number) => void} point The reader is on a point, or on -1 for none. */
  constructor(point) {
    this.#point = point;
    onResize(this.element, () => this.#data && this.show(this.#data));
  }

  /** @param {Curves} data */
  show(data) {
    this.#data = data;
    const { xs, curves, limit, breaksAt } = data;
    const right = this.element.clientWidth - PLOT.right;
    const bottom = PLOT.height - PLOT.bottom;
    const [low, high] = [Math.min(xs[0], breaksAt ?? Infinity), Math.max(xs[xs.length - 1], breaksAt ?? -Infinity)];
    const most = curves[0].ys.reduce((a, b) => Math.max(a, b), 1);
    // A limit that is far away would flatten the curves.
    const showsLimit = limit > 0 && limit < 4 * most;
    const ceiling = 1.05 * Math.max(most, showsLimit ? limit : 0);
    const x = (/** @type {number} */ value) =>
      PLOT.left + (high > low ? (value - low) / (high - low) : 0.5) * (right - PLOT.left);
    const y = (/** @type {number} */ cost) => bottom - (cost / ceiling) * (bottom - PLOT.top);
    /** @param {string} kind @param {number} cost @param {SVGElement} label */
    const across = (kind, cost, label) =>
      svg("g", { class: kind }, svg("line", { x1: PLOT.left, x2: right, y1: y(cost), y2: y(cost) }), label);
    /** @param {string} kind @param {number} value @param {SVGElement} label */
    const upright = (kind, value, label) =>
      svg("g", { class: kind }, svg("line", { x1: x(value), x2: x(value), y1: PLOT.top, y2: bottom }), label);
    /** @param {string} text @param {number} x @param {number} y @param {string} anchor */
    const label = (text, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, text);

    this.#positions = xs.map(x);
    fill(
      this.#drawing,
      ticks(0, ceiling, 7).map((cost) => across("tick", cost, label(compact(cost), PLOT.left - 8, y(cost) + 4, "end"))),
      ticks(low, high, right / 110).map((at) => upright("tick", at, label(count(at), x(at), bottom + 18, "middle"))),
      label(data.yLabel, 0, 12, "start"),
      label(data.xLabel, (PLOT.left + right) / 2, PLOT.height - 4, "middle"),
      showsLimit && across("limit", limit, label(`limit ${count(limit)}`, PLOT.left + 6, y(limit) - 6, "start")),
      breaksAt !== null &&
        upright(
          "limit",
          breaksAt,
          label(`breaks at ${count(breaksAt)}`, x(breaksAt), 36, x(breaksAt) < right / 2 ? "start" : "end"),
        ),
      curves.toReversed().map(({ colour, ys }) => {
        const points = ys.map((cost, i) => `${x(xs[i])},${y(cost)}`).join(" ");
        return svg("polyline", { class: colour, points });
      }),
      curves[0].ys.map((cost, i) =>
        svg("circle", { class: data.failed[i] && "failed", cx: x(xs[i]), cy: y(cost), r: 3.5 }),
      ),
      this.#rule,
    );
  }

  /** @param {number} clientX @returns {number} */
  #nearest(clientX) {
    const x = clientX - this.element.getBoundingClientRect().left;
    const distances = this.#positions.map((position) => Math.abs(position - x));
    return distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
  }

  /** @param {number} index @param {number} [clientY] */
  #moveTo(index, clientY) {
    const { left, top } = this.element.getBoundingClientRect();
    const x = this.#positions[index] ?? 0;
    this.#current = index;
    this.#rule.setAttribute("transform", `translate(${x})`);
    this.#rule.setAttribute("visibility", index < 0 ? "hidden" : "visible");
    this.#point(index, left + x, clientY ?? top + PLOT.top);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    if (!step) return;
    event.preventDefault();
    this.#moveTo(Math.min(Math.max(this.#current + step, 0), this.#positions.length - 1));
  }
}
