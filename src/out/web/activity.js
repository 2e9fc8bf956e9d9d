// activity.js: the panel of what a call did: its trace, and the entries of its footprint.
import { fill, html, link } from "./dom.js";
import { count, counted } from "./figures.js";
import { fromTo } from "./subjects.js";
import { Table } from "./table.js";
import { Tabs } from "./tabs.js";
import { Trace } from "./trace.js";

/** @import { Entry, Profile, Step } from "./data.js" */
/** @import { Tree } from "./tree.js" */

/** A list that a lead can narrow to some of its rows, and says so. @template Row */
class Narrowable {
  #all;
  #notice = html("p", { class: "narrowed", hidden: true });

  /** @param {Row[]} all @param {string} units @param {Element} list @param {() => void} widened */
  constructor(all, units, list, widened) {
    this.rows = this.#all = all;
    this.showAll = link(
      "",
      () => {
        this.rows = this.#all;
        this.#notice.hidden = true;
        widened();
      },
      `Show all ${counted(all.length, units)}`,
    );
    this.element = html("div", {}, this.#notice, list);
  }

  /** @param {Row[]} rows @param {string} of */
  narrow(rows, of) {
    this.rows = rows;
    this.#notice.hidden = rows.length === this.#all.length;
    fill(this.#notice, `The ${count(rows.length)} of `, html("code", {}, of), ". ", this.showAll);
  }
}

/** @param {(entry: Entry) => void} choose */
function entryTable(choose) {
  const about = (/** @type {Entry} */ row) => (row.lives ? `${row.action}, lives ${row.lives}` : row.action);
  /** @type {import("./table.js").Column<Entry>[]} */
  const columns = [
    {
      title: "Entry",
      isText: true,
      value: (row) => `${row.key} ${about(row)}`,
      cell: (row) => [link("name", () => choose(row), row.key), html("span", { class: "note" }, about(row))],
    },
    { title: "Bytes", value: (row) => row.bytes ?? 0, cell: (row) => fromTo(row.bytes_before, row.bytes) },
    { title: "Fee", value: (row) => row.fee },
    { title: "Rent", value: (row) => row.rent },
    { title: "Rent a year", value: (row) => row.rent_per_year ?? 0 },
  ];
  return new Table("Entries", columns, 2);
}

export class Activity {
  #steps;
  #entries;
  #tabs;

  /**
   * @param {Profile} profile @param {Tree} tree
   * @param {{step: (step: Step) => void, entry: (entry: Entry) => void}} choose
   */
  constructor({ trace: steps = [], entries = [], trace_omitted, trace_gap }, tree, choose) {
    const [trace, table] = [new Trace(steps, choose.step), entryTable(choose.entry)];
    if (trace_omitted) {
      const words = `This trace is too long to keep whole: ${counted(trace_omitted, "steps")} after its first ${count(trace_gap ?? 0)} are left out.`;
      trace.element.prepend(html("p", { class: "warn" }, words));
    }
    this.#steps = new Narrowable(steps, "steps", trace.element, () => this.#tabs.goTo("trace"));
    this.#entries = new Narrowable(entries, "entries", table.element, () => this.#tabs.goTo("entries"));
    /** @type {import("./tabs.js").Tab[]} */
    const tabs = [
      {
        name: "trace",
        label: "Trace",
        draw: (filter) => (trace.show(this.#steps.rows, filter, tree.metric), this.#steps.element),
      },
      {
        name: "entries",
        label: "Entries",
        draw: (filter) => (table.show(this.#entries.rows, filter), this.#entries.element),
      },
    ];
    this.#tabs = new Tabs("activity", tabs.slice(steps.length ? 0 : 1));
    this.element = steps.length + entries.length > 0 && this.#tabs.element;
  }

  update() {
    this.#tabs.update();
  }

  /** @param {Step[]} steps @param {string} of */
  goToSteps(steps, of) {
    this.#steps.narrow(steps, of);
    this.#tabs.goTo("trace");
  }

  /** @param {Entry[]} entries @param {string} of */
  goToEntries(entries, of) {
    this.#entries.narrow(entries, of);
    this.#tabs.goTo("entries");
  }
}
