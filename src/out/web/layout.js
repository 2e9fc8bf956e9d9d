// layout.js: what the HTML pages share: the bar with the title, the metric switch and the theme, and the panels.
import { fill, html, switcher } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Metric } from "./data.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {Metric[]} metrics
 * @property {string} metric The name of the one to show first.
 * @property {(metric: Metric) => boolean} isEmpty
 * @property {(metric: Metric) => void} measure Called at first, and whenever the metric is switched.
 * @property {Child} [tool] A button for the bar.
 * @property {Child[]} content
 */

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @param {string | null} title @param {...(Child | Child[])} children */
export function panel(title, ...children) {
  return html("section", { class: "panel" }, title && html("h2", {}, title), ...children);
}

/** @param {Page} page */
export function showPage({ title, metrics, metric, isEmpty, measure, tool, content }) {
  const first = metrics.find(({ name }) => name === metric) ?? metrics[0];
  const options = metrics.map((option) => ({ ...option, faint: isEmpty(option) }));
  const theme = html("button", { class: "theme", "aria-label": "Light or dark", click: switchTheme }, "◐");
  const bar = html(
    "header",
    { class: "bar" },
    html("h1", { title }, title),
    switcher("metric", "Metric", options, metrics.indexOf(first), (index) => measure(metrics[index])),
    html("div", { class: "tools" }, tool, theme),
  );
  document.title = title;
  fill(/** @type {Element} */ (document.getElementById("page")), bar, html("main", {}, content));
  measure(first);
}
