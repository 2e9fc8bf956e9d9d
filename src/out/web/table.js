// table.js: a table that sorts by any column, and draws only its first rows until more are asked for.
import { fill, html } from "./dom.js";
import { count, share } from "./figures.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string} value What it sorts by.
 * @property {(row: Row) => import("./dom.js").Child | import("./dom.js").Child[]} [cell] By default, the value.
 * @property {boolean} [isText] It is aligned left, sorts upwards first, and is what a filter reads.
 */

const FIRST_ROWS = 15;
const NATURAL = new Intl.Collator("en", { numeric: true });

/** A bar that is filled to a share. @param {number} part @param {number} whole @param {string} [mood] */
export function gauge(part, whole, mood = "") {
  const width = part && whole ? `max(2px, ${Math.min(100, (100 * part) / whole)}%)` : 0;
  return html("span", { class: `gauge ${mood}` }, html("span", { style: `width: ${width}` }));
}

/** @param {number} part @param {number} whole */
export function shareCell(part, whole) {
  return html("span", { class: "share" }, gauge(part, whole), share(part, whole));
}

/** @template Row */
export class Table {
  /** @type {Row[]} */
  #rows = [];
  #columns;
  #sorted;
  #descending;
  #shown = FIRST_ROWS;
  #filter = "";
  #headers;
  #body = html("tbody");
  #empty = html("p", { class: "empty" }, "Nothing to list.");
  #more = html("button", {
    class: "more",
    click: () => {
      this.#shown += Math.min(3 * this.#shown, 1000);
      this.#draw();
    },
  });

  /** @param {string} label @param {Column<Row>[]} columns @param {number} sorted The column to sort by at first. */
  constructor(label, columns, sorted, descending = true) {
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
    this.element = html("div", { class: "table" }, table, this.#empty, this.#more);
  }

  /** @param {Row[]} rows @param {string} [filter] Text that a row must have. */
  show(rows, filter = "") {
    this.#rows = rows;
    this.#filter = filter.trim().toLowerCase();
    this.#draw();
  }

  /** @param {number} index */
  #sortBy(index) {
    this.#descending = index === this.#sorted ? !this.#descending : !this.#columns[index].isText;
    this.#sorted = index;
    this.#draw();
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
    const cells = this.#columns.map(({ value, cell, isText }) => {
      const plain = value(row);
      const text = typeof plain === "number" ? count(plain) : plain;
      return html("td", { class: isText && "text", title: isText && text }, cell ? cell(row) : text);
    });
    return html("tr", {}, cells);
  }

  #draw() {
    const rows = this.#sortedRows();
    const order = this.#descending ? "descending" : "ascending";
    this.#headers.forEach((header, index) => header.setAttribute("aria-sort", index === this.#sorted ? order : "none"));
    fill(this.#body, rows.slice(0, this.#shown).map(this.#drawRow, this));
    fill(this.#more, `Show more (${count(rows.length - this.#shown)} left)`);
    this.#more.hidden = rows.length <= this.#shown;
    this.#empty.hidden = rows.length > 0;
  }
}
