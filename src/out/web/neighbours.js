// neighbours.js: the callers and callees of one function.
import { fill, html } from "./dom.js";
import { Table } from "./table.js";

/** @import { Callable } from "./data.js" */
/** @import { Tree } from "./tree.js" */

export class Neighbours {
  #tree;
  #tables;
  #title = html("h3");

  /** @param {Tree} tree @param {(callable: Callable) => Element} linkTo */
  constructor(tree, linkTo) {
    this.#tree = tree;
    this.#tables = ["Callers", "Callees"].map((title) => {
      /** @type {import("./table.js").Column<{callable: Callable, total: number}>[]} */
      const columns = [
        { title, isText: true, value: (row) => row.callable.name, cell: (row) => linkTo(row.callable) },
        { title: "Total", value: (row) => row.total },
      ];
      return new Table(title, columns, 1);
    });
    const tables = this.#tables.map((table) => table.element);
    this.element = html("div", { class: "neighbours" }, this.#title, tables);
  }

  /** @param {Callable} callable */
  show(callable) {
    fill(this.#title, html("i", { class: callable.kind }), callable.name);
    this.#tables[0].show(this.#tree.neighbours(callable, "callers"), "", "None.");
    this.#tables[1].show(this.#tree.neighbours(callable, "callees"), "", "None.");
  }
}
