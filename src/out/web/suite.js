// suite.js: the page of `test`. A function's row opens the report of its dearest call, as a step in the browser's history.
import { PAGE, amount, greatest, samePlace } from "./data.js";
import { html, link } from "./dom.js";
import { count, counted, placeText } from "./figures.js";
import { Inspector } from "./inspector.js";
import { showPage } from "./layout.js";
import { assumptionList, commandBlock, noteList, panel, prose } from "./parts.js";
import { showReport } from "./report.js";
import { deploymentsPanel, suiteAnswer, withoutPrice } from "./suite_answer.js";
import { exportName, holdsProfile, unpackProfile } from "./suite_data.js";
import { suiteTables } from "./suite_tables.js";

/** @import { Metric, Place } from "./data.js" */
/** @import { Subject } from "./inspector.js" */
/** @import { Call, Suite, SuiteFunction } from "./suite_data.js" */

/** A word that a shell takes as it is. @param {string} word */
const shellWord = (word) => (/^[\w:./@+=-][\w:./@+=#-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

class SuitePage {
  #suite;
  #inspector;
  #tables;
  metric = PAGE.metrics[0];
  /** Set while a call is shown. @type {(() => void) | undefined} */
  comeBack;

  /** @param {Suite} suite */
  constructor(suite) {
    this.#suite = suite;
    this.calls = new Map(suite.calls.map((call) => [call.id, call]));
    this.#inspector = new Inspector({
      sources: suite.sources,
      lines: suite.lines.map((row) => ({ ...row, total: row.max })),
      ofLine: (place, metric) => this.#ofLine(place, metric),
      atFirst: (metric) => this.#ofLine(greatest(suite.lines, (row) => amount(row.max, metric)) ?? {}, metric),
    });
    this.#tables = suiteTables(suite, this.#inspector, this);
  }

  show() {
    const suite = this.#suite;
    showPage({
      title: `The tests of ${suite.title}`,
      answer: suiteAnswer(suite, this.#inspector, this),
      metrics: PAGE.metrics,
      metric: PAGE.metric,
      isEmpty: (metric) => !suite.functions.some((row) => amount(row.max, metric)),
      measure: (metric) => {
        this.metric = metric;
        this.#tables.update();
        this.#inspector.measure(metric);
      },
      details: [
        this.#tables.element,
        withoutPrice(suite),
        deploymentsPanel(suite),
        this.#omissions(),
        assumptionList(suite.notes.map((note) => note.replace(">=", "≥"))),
      ],
      inspector: this.#inspector,
    });
  }

  /** @param {SuiteFunction} row */
  linkTo = (row) => link("name", () => this.choose(this.calls.get(row.dearest)), exportName(row));

  /** @param {Call | undefined} call */
  choose(call) {
    if (call && holdsProfile(this.#suite, call.id)) this.#open(call.id);
    else if (call) this.#inspector.enter((metric) => this.#ofCall(call, metric));
  }

  /** @param {string} id */
  async #open(id) {
    history.pushState({ call: id, metric: this.metric.name }, "");
    await this.showCall(id);
    scrollTo(0, 0);
  }

  /** The suite's own elements are kept, so that Back finds its tables and the keyboard as they were. @param {string} id */
  async showCall(id) {
    const profile = await unpackProfile(this.#suite, id);
    if (history.state?.call !== id) return;
    const holder = /** @type {Element} */ (document.getElementById("page"));
    const left = {
      elements: [...holder.children],
      focus: document.activeElement,
      title: document.title,
      onkeydown,
      scrollY,
    };
    showReport(profile, html("button", { class: "back", click: () => history.back() }, "← Suite"));
    /** @type {HTMLElement} */ (holder.querySelector("h1")).focus({ preventScroll: true });
    this.comeBack = () => {
      holder.replaceChildren(...left.elements);
      [document.title, onkeydown] = [left.title, left.onkeydown];
      this.#inspector.measure(this.metric);
      if (left.focus instanceof HTMLElement) left.focus.focus({ preventScroll: true });
      scrollTo(0, left.scrollY);
    };
  }

  /** @param {string} id */
  #command(id) {
    return `${this.#suite.command ?? "soroban-cost-profiler test"} --only ${shellWord(id)} -o call.html`;
  }

  /** @param {string} label @param {string | undefined} id */
  #callLead(label, id) {
    return id !== undefined && this.calls.has(id) && { label, go: () => this.choose(this.calls.get(id)) };
  }

  /** @param {Place} place @param {Metric} metric @returns {Subject} */
  #ofLine(place, metric) {
    const row = this.#suite.lines.find((each) => samePlace(each, place));
    return {
      kind: "Line",
      card: {
        title: placeText(place) || "No call has source lines.",
        notes: [],
        facts: row
          ? [
              ["Most in a call", counted(amount(row.max, metric), metric.unit)],
              ["Calls that reach it", count(row.calls)],
            ]
          : [],
      },
      place,
      leads: [this.#callLead("Its dearest call", row?.dearest)],
    };
  }

  /** @param {Call} call @param {Metric} metric @returns {Subject} */
  #ofCall(call, metric) {
    const dearest = this.#suite.functions.find((row) => exportName(row) === exportName(call))?.dearest ?? "";
    const bound = call.complete ? "" : "at least ";
    return {
      kind: call.ok ? "Call" : "Call that failed",
      card: {
        title: exportName(call),
        notes: [call.test, placeText(call)],
        facts: [
          [metric.label, bound + counted(amount(call.totals, metric), metric.unit)],
          metric.name !== "fee" && ["Fee", bound + counted(call.totals.fee ?? 0, "stroops")],
        ],
      },
      place: call,
      more: [
        html("p", { class: "faint aside" }, "This page has only its totals. For its report, run:"),
        commandBlock([this.#command(call.id)]),
        html(
          "details",
          {},
          html("summary", {}, counted(call.assumptions.length, "assumptions")),
          noteList(call.assumptions),
        ),
      ],
      leads: [holdsProfile(this.#suite, dearest) && this.#callLead("This function's dearest call", dearest)],
    };
  }

  #omissions() {
    const { functions, profiles } = this.#suite;
    const held = functions.filter((row) => holdsProfile(this.#suite, row.dearest)).length;
    const by = PAGE.metrics.find(({ name }) => name === PAGE.metric)?.label;
    const which =
      held === functions.length
        ? "each function"
        : `the ${count(held)} dearest of its ${count(functions.length)} functions`;
    const kept = profiles
      ? `It has a whole report only of the dearest call, by ${by}, of ${which}.`
      : "A suite's JSON has no call's whole report.";
    const words = `This page has every call's totals. ${kept} For any other, run \`${this.#command("ID")}\`.`;
    return panel("What is left out", html("p", { class: "faint omissions" }, prose(words)));
  }
}

/** @param {Suite} suite */
export function showSuite(suite) {
  const page = new SuitePage(suite);
  const followHistory = () => {
    const id = history.state?.call;
    page.comeBack?.();
    page.comeBack = undefined;
    if (holdsProfile(suite, id)) page.showCall(id);
  };
  page.show();
  onpopstate = followHistory;
  followHistory();
}
