// table.js: a table that sorts by any column, and draws only its first rows until more are asked for.
import { fill, html, redraw } from "./dom.js";
import { count } from "./figures.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} value What it sorts by.
 * @property {(row: Row) => import("./dom.js").Child | import("./dom.js").Child[]} [cell] By default, the value.
 * @property {boolean} [isText] It is aligned left, sorts upwards first, and is what a filter reads.
 */

const NATURAL = new Intl.Collator("en", { numeric: true });

/** @template Row */
export class Table {
  /** @type {Row[]} */
  #rows = [];
  #columns;
  #sorted;
  #descending;
  #shown;
  #filter = "";
  #headers;
  #body = html("tbody");
  #empty = html("p", { class: "empty" });
  #more = html("button", { class: "more", click: () => this.#showMore() });

  /** @param {string} label @param {Column<Row>[]} columns @param {number} sorted The column to sort by at first. */
  constructor(label, columns, sorted, { descending = true, firstRows = 12 } = {}) {
    this.#shown = firstRows;
    this.#columns = columns;
    this.#sorted = sorted;
    this.#descending = descending;
    this.#headers = columns.map(({ title, isText }, index) =>
      html(
        "th",
        { class: isText && "text", scope: "col" },
        html("button", { click: () => this.#sortBy(index) }, title),
      ),
    );
    const table = html("table", { "aria-label": label }, html("thead", {}, html("tr", {}, this.#headers)), this.#body);
    this.element = html("div", { class: "table", tabindex: -1 }, table, this.#empty, this.#more);
  }

  /** @param {Row[]} rows @param {string} [filter] Text that a row must have. @param {string} [ifNone] */
  show(rows, filter = "", ifNone = "Nothing to list.") {
    this.#rows = rows;
    this.#filter = filter.trim().toLowerCase();
    fill(this.#empty, rows.length ? "No match." : ifNone);
    this.#draw();
  }

  /** @param {number} index */
  #sortBy(index) {
    this.#descending = index === this.#sorted ? !this.#descending : !this.#columns[index].isText;
    this.#sorted = index;
    this.#draw();
  }

  /** The keyboard goes on at the first new row, since the button moves away or is gone. */
  #showMore() {
    const first = this.#shown;
    this.#shown += Math.min(3 * this.#shown, 1000);
    this.#draw();
    this.#body.rows[first].tabIndex = -1;
    this.#body.rows[first].focus({ preventScroll: true });
  }

  #sortedRows() {
    const texts = this.#columns.filter((column) => column.isText);
    const passes = (/** @type {Row} */ row) =>
      texts.some((column) => String(column.value(row)).toLowerCase().includes(this.#filter));
    const { value } = this.#columns[this.#sorted];
    const keyed = (this.#filter ? this.#rows.filter(passes) : this.#rows).map((row) => ({ row, key: value(row) }));
    const sign = this.#descending ? -1 : 1;
    keyed.sort(({ key: a }, { key: b }) => sign * (typeof a === "number" ? a - Number(b) : NATURAL.compare(a, `${b}`)));
    return keyed.map(({ row }) => row);
  }

  /** @param {Row} row */
  #drawRow(row) {
    const cells = this.#columns.map(({ title, value, cell, isText }) => {
      const plain = value(row);
      const content = cell ? cell(row) : typeof plain === "number" ? count(plain) : plain;
      return html("td", isText ? { class: "text" } : { "data-title": title }, content);
    });
    return html("tr", {}, cells);
  }

  #draw() {
    const rows = this.#sortedRows();
    const order = this.#descending ? "descending" : "ascending";
    this.#headers.forEach((header, index) => header.setAttribute("aria-sort", index === this.#sorted ? order : "none"));
    redraw(this.#body, rows.slice(0, this.#shown).map(this.#drawRow, this));
    fill(this.#more, `Show more (${count(rows.length - this.#shown)} left)`);
    this.#more.hidden = rows.length <= this.#shown;
    this.#empty.hidden = rows.length > 0;
  }
}
