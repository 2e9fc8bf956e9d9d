// report.js: the report of one call, which is a view of its JSON profile.
import { Activity } from "./activity.js";
import { answerOf } from "./answer.js";
import { PAGE, amount } from "./data.js";
import { html, link } from "./dom.js";
import { Flame } from "./flame.js";
import { Inspector } from "./inspector.js";
import { showPage } from "./layout.js";
import { Neighbours } from "./neighbours.js";
import { assumptionList, panel } from "./parts.js";
import { rankings } from "./rankings.js";
import { Subjects } from "./subjects.js";
import { Tree } from "./tree.js";

/** @import { Callable, Profile } from "./data.js" */

/** @param {Profile} profile @param {Element} [back] */
export function showReport(profile, back) {
  const tree = new Tree(profile);
  /** @type {(callable: Callable, label?: string) => Element} */
  const linkTo = (callable, label = callable.name) =>
    link(
      "name",
      () => inspector.enter(() => subjects.ofFunction(callable)),
      html("i", { class: callable.kind }),
      label,
    );
  const neighbours = new Neighbours(tree, linkTo);

  /** @type {Subjects} */
  const subjects = new Subjects(profile, tree, {
    frame: (frame) => flame.goTo(frame),
    steps: (steps, of) => activity.goToSteps(steps, of),
    entries: (entries, of) => activity.goToEntries(entries, of),
    callers: (callable) => neighbours.show(callable),
  });
  const inspector = new Inspector({
    sources: profile.sources,
    lines: profile.lines,
    ofLine: (place) => subjects.ofLine(place),
    atFirst: () => subjects.first(),
    panes: [{ name: "callers", label: "Callers", element: neighbours.element }],
  });
  const flame = new Flame(tree, (box) => {
    // A stretch of the timeline exists in one metric only. In another, its whole frame stands in.
    const chosenIn = tree.metric;
    inspector.show((metric) => subjects.ofBox(metric === chosenIn ? box : { ...box, segments: undefined }));
  });
  const activity = new Activity(profile, tree, {
    step: (step) => inspector.show(() => subjects.ofStep(step)),
    entry: (entry) => inspector.enter(() => subjects.ofEntry(entry)),
  });
  const tables = rankings(profile, tree, inspector, linkTo);

  showPage({
    title: profile.title,
    back,
    answer: answerOf(profile, inspector),
    metrics: profile.metrics,
    metric: PAGE.metric,
    isEmpty: (metric) => !amount(profile.totals, metric),
    measure: (metric) => {
      tree.measure(metric);
      for (const view of [flame, activity, tables]) view.update();
      inspector.measure(metric);
    },
    details: [panel(null, flame.element), activity.element, tables.element, assumptionList(profile.assumptions)],
    inspector,
    onKey: (event) => flame.onPageKey(event),
  });
}
