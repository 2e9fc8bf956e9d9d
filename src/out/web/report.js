// report.js: the HTML report, which is a view of one JSON profile.
import { amount, pageData } from "./data.js";
import { html } from "./dom.js";
import { Flame } from "./flame.js";
import { panel, showPage } from "./layout.js";
import { Rankings } from "./rankings.js";
import { SourceDrawer } from "./source.js";
import { findings, notes, outcome, totals } from "./summary.js";
import { Tree } from "./tree.js";

/** @import { Labels, Profile } from "./data.js" */

/** @type {Labels & {metric: string, profile: Profile}} */
export const REPORT = pageData();

/** @param {Profile} profile */
export function showReport(profile) {
  const tree = new Tree(profile);
  const source = new SourceDrawer(profile);
  const rankings = new Rankings(profile, tree, source);
  const flame = new Flame(tree, (frame) => {
    rankings.choose(frame.callable);
    source.open(tree.ownLineOf(frame) ?? /** @type {import("./data.js").FunctionRow} */ (frame.callable));
    flame.reveal();
  });
  onkeydown = (event) => (event.key === "Escape" && !source.element.hidden ? source.close() : flame.onPageKey(event));
  showPage({
    title: profile.title,
    metrics: profile.metrics,
    metric: REPORT.metric,
    isEmpty: (metric) => !amount(profile.totals, metric),
    measure: (metric) => {
      tree.measure(metric);
      flame.update();
      rankings.update();
      source.setMetric(metric);
    },
    tool: profile.sources.length > 0 && html("button", { click: () => source.toggle() }, "Source"),
    content: [
      outcome(profile, REPORT, source),
      totals(profile, REPORT),
      findings(profile, source),
      panel(null, flame.element),
      rankings.element,
      notes(profile),
      source.element,
    ],
  });
}

showReport(REPORT.profile);
