// rankings.js: the report's tables, and the callers and callees of the chosen function.
import { amount } from "./data.js";
import { fill, html, switcher } from "./dom.js";
import { count, placeText, share } from "./figures.js";
import { panel } from "./layout.js";
import { Table, shareCell } from "./table.js";

/** @import { Callable, Cost, FunctionRow, HostRow, LineRow, Profile } from "./data.js" */
/** @import { SourceDrawer } from "./source.js" */
/** @import { Column } from "./table.js" */
/** @import { Tree } from "./tree.js" */

/** @param {HostRow} row */
function dearestCharge({ cost_types, cpu }) {
  const [name, charge] = Object.entries(cost_types).sort(([, a], [, b]) => b.cpu - a.cpu)[0] ?? [];
  return charge ? `${name} (${share(charge.cpu, cpu)})` : "";
}

export class Rankings {
  #profile;
  #tree;
  #source;
  #tabs;
  #tab = 0;
  /** Null until the reader chooses one: the dearest of their own stands in. @type {Callable | null} */
  #chosen = null;
  #holder = html("div");
  #filter = html("input", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter",
    input: () => this.#drawTab(),
  });
  #title = html("h3", { tabindex: -1 });
  #facts = html("p");
  #callers = this.#neighbourTable("Callers");
  #callees = this.#neighbourTable("Callees");

  /** @param {Profile} profile @param {Tree} tree @param {SourceDrawer} source */
  constructor(profile, tree, source) {
    this.#profile = profile;
    this.#tree = tree;
    this.#source = source;
    const tabs = [
      profile.lines.length > 0 && this.#lines(),
      this.#functions(),
      this.#hostFunctions(),
      this.#costTypes(),
    ];
    this.#tabs = tabs.filter((tab) => tab !== false);
    const tabSwitch = switcher("table", "Table", this.#tabs, 0, (index) => {
      this.#tab = index;
      this.#drawTab();
    });
    const toolbar = html("div", { class: "toolbar" }, tabSwitch, html("div", { class: "tools" }, this.#filter));
    const neighbours = [this.#title, this.#facts, this.#callers.element, this.#callees.element];
    this.element = html(
      "div",
      { class: "rankings" },
      panel(null, toolbar, this.#holder),
      panel("Callers and callees", html("div", { class: "neighbours" }, neighbours)),
    );
  }

  /** Draws the tables in the tree's metric. */
  update() {
    this.#drawTab();
    this.#drawNeighbours();
  }

  /** @param {Callable} callable */
  choose(callable) {
    this.#chosen = callable;
    this.#drawNeighbours();
  }

  /** @param {Cost} cost */
  #amount(cost) {
    return amount(cost, this.#tree.metric);
  }

  #drawTab() {
    fill(this.#holder, this.#tabs[this.#tab].draw());
  }

  /**
   * @template Row
   * @param {string} name @param {string} label @param {() => Row[]} rows @param {Column<Row>[]} columns
   */
  #tabOf(name, label, rows, columns) {
    const sorted = columns.findIndex((column) => !column.isText);
    const table = new Table(label, columns, sorted);
    return { name, label, draw: () => (table.show(rows(), this.#filter.value), table.element) };
  }

  /** @returns {Column<{self: Cost, total: Cost}>[]} */
  #costColumns() {
    const self = (/** @type {{self: Cost}} */ row) => this.#amount(row.self);
    return [
      { title: "Self", value: self },
      { title: "Share", value: self, cell: (row) => shareCell(self(row), this.#tree.root.total) },
      { title: "Total", value: (row) => this.#amount(row.total) },
    ];
  }

  /** @returns {Column<{cpu: number, mem: number}>[]} */
  #chargeColumns() {
    return [
      { title: "CPU", value: (row) => row.cpu },
      { title: "Share", value: (row) => row.cpu, cell: (row) => shareCell(row.cpu, this.#profile.cpu) },
      { title: "Memory", value: (row) => row.mem },
    ];
  }

  /** @param {Callable} callable */
  #functionLink(callable, label = callable.name) {
    const click = () => {
      this.choose(callable);
      this.#title.focus();
    };
    return html("button", { class: "link name", click }, html("i", { class: callable.kind }), label);
  }

  #lines() {
    const { lines, functions } = this.#profile;
    const text = (/** @type {LineRow} */ row) => this.#source.textOf(row) ?? functions[row.function].name;
    return this.#tabOf("lines", "Lines", () => lines.filter((row) => this.#amount(row.total)), [
      { title: "Line", isText: true, value: placeText, cell: (row) => this.#source.link(row) },
      { title: "Code", isText: true, value: text, cell: (row) => html("code", {}, text(row)) },
      ...this.#costColumns(),
      { title: "Hits", value: (row) => row.hits },
    ]);
  }

  #functions() {
    const rows = () => this.#profile.functions.filter((row) => this.#amount(row.total));
    return this.#tabOf("functions", "Functions", rows, [
      { title: "Function", isText: true, value: (row) => row.name, cell: (row) => this.#functionLink(row) },
      ...this.#costColumns(),
      { title: "Calls", value: (row) => row.calls },
    ]);
  }

  #hostFunctions() {
    const named = new Map(this.#profile.functions.map((row) => [row.name, row]));
    const cell = (/** @type {HostRow} */ { name }) => {
      const callable = named.get(`[host] ${name}`);
      return callable ? this.#functionLink(callable, name) : name;
    };
    return this.#tabOf("host", "Host functions", () => this.#profile.host_functions, [
      { title: "Host function", isText: true, value: (row) => row.name, cell },
      { title: "Mostly", isText: true, value: dearestCharge },
      ...this.#chargeColumns(),
      { title: "Calls", value: (row) => row.calls },
    ]);
  }

  #costTypes() {
    const rows = Object.entries(this.#profile.cost_types).map(([name, charge]) => ({ name, ...charge }));
    return this.#tabOf("types", "Cost types", () => rows, [
      { title: "Cost type", isText: true, value: (row) => row.name },
      ...this.#chargeColumns(),
      { title: "Iterations", value: (row) => row.iterations },
    ]);
  }

  /** @param {string} title @returns {Table<{callable: Callable, total: number}>} */
  #neighbourTable(title) {
    /** @type {Column<{callable: Callable, total: number}>[]} */
    const columns = [
      { title, isText: true, value: (row) => row.callable.name, cell: (row) => this.#functionLink(row.callable) },
      { title: "Total", value: (row) => row.total },
    ];
    return new Table(title, columns, 1);
  }

  #dearestFunction() {
    const { functions } = this.#profile;
    const own = functions.filter((row) => row.kind === "own");
    return (own.length ? own : functions).reduce((a, b) => (this.#amount(b.total) > this.#amount(a.total) ? b : a));
  }

  #drawNeighbours() {
    const chosen = /** @type {FunctionRow | null} */ (this.#chosen) ?? this.#dearestFunction();
    const [total, self] = [this.#amount(chosen.total), this.#amount(chosen.self)];
    const calls = `${count(chosen.calls)} ${chosen.calls === 1 ? "call" : "calls"}`;
    fill(this.#title, html("i", { class: chosen.kind }), chosen.name);
    fill(
      this.#facts,
      this.#source.link(chosen),
      html("span", { class: "faint" }, `${count(total)} total, ${count(self)} self, ${calls}`),
    );
    this.#callers.show(this.#tree.neighbours(chosen, "callers"));
    this.#callees.show(this.#tree.neighbours(chosen, "callees"));
  }
}
