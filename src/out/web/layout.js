// layout.js: the frame of every HTML page: the title, then the answer, then a switch of the metric over the details.
import { fill, html } from "./dom.js";
import { Switcher } from "./switcher.js";

/** @import { Child } from "./dom.js" */
/** @import { Metric } from "./data.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {Child} [back] A way to the page that this one is part of.
 * @property {Child[]} answer What no metric changes.
 * @property {Metric[]} metrics
 * @property {string} metric The name of the one to show first.
 * @property {(metric: Metric) => boolean} isEmpty
 * @property {(metric: Metric) => void} measure Called at first, and whenever the metric is switched.
 * @property {Child[]} details
 * @property {import("./inspector.js").Inspector} [inspector]
 * @property {(event: KeyboardEvent) => void} [onKey]
 */

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {Page} page */
export function showPage({ title, back, answer, metrics, metric, isEmpty, measure, details, inspector, onKey }) {
  const options = metrics.map((each) => ({ ...each, faint: isEmpty(each) }));
  const switcher = new Switcher("metric", "Metric", options, measure, metric);
  const theme = html("button", { class: "theme", "aria-label": "Light or dark", click: switchTheme }, "◐");
  const main = html(
    "main",
    {},
    html("header", { class: "bar" }, back, html("h1", { tabindex: -1 }, title), theme),
    answer,
    metrics.length > 0 && html("div", { class: "metrics" }, switcher.element),
    details,
  );
  document.title = title;
  fill(/** @type {Element} */ (document.getElementById("page")), main, inspector?.element);
  onkeydown = (event) => (event.key === "Escape" && inspector?.isOverPage ? inspector.close() : onKey?.(event));
  measure(switcher.chosen);
  const { element } = switcher;
  element.scrollLeft = (element.querySelector(":checked")?.parentElement?.offsetLeft ?? 0) - element.clientWidth / 2;
}
