// trace.js: a call's steps as a tree that folds. One row at a time takes the keyboard, and the arrows move it.
import { amount } from "./data.js";
import { fill, html } from "./dom.js";
import { count, placeText } from "./figures.js";
import { badge } from "./parts.js";

/** @import { Metric, Step } from "./data.js" */

const FIRST_STEPS = 200;
const DEEPEST_INDENT = 12;

export class Trace {
  #steps;
  #choose;
  /** By step: the call that it is in, or -1. @type {number[]} */
  #parents = [];
  /** @type {Set<number>} */
  #folded = new Set();
  /** Those that were asked for, if not all. @type {Set<number> | null} */
  #wanted = null;
  /** The steps that have a row, in order. @type {number[]} */
  #visible = [];
  #shown = FIRST_STEPS;
  #current = 0;
  /** @type {Metric | null} */
  #metric = null;
  #tree = html("div", { class: "steps", role: "tree", "aria-label": "Trace", keydown: (event) => this.#onKey(event) });
  #empty = html("p", { class: "empty" }, "No match.");
  #more = html("button", { class: "more", click: () => this.#moveTo(this.#shown) });
  element = html("div", {}, this.#tree, this.#empty, this.#more);

  /** @param {Step[]} steps @param {(step: Step) => void} choose */
  constructor(steps, choose) {
    this.#steps = steps;
    this.#choose = choose;
    /** @type {number[]} */
    const open = [];
    for (const [i, { depth }] of steps.entries()) {
      while (open.length && steps[open[open.length - 1]].depth >= depth) open.pop();
      this.#parents.push(open.at(-1) ?? -1);
      open.push(i);
    }
  }

  /** Shows those of some steps that have a text, inside their calls. @param {Step[]} steps @param {string} filter @param {Metric} metric */
  show(steps, filter, metric) {
    const query = filter.trim().toLowerCase();
    const among = new Set(steps);
    const isWanted = (/** @type {Step} */ step) =>
      among.has(step) &&
      `${step.kind} ${step.contract ?? ""} ${step.text} ${step.outcome ?? ""} ${placeText(step)}`
        .toLowerCase()
        .includes(query);
    const wanted = [...this.#steps.keys()].filter((i) => isWanted(this.#steps[i]));
    this.#wanted = wanted.length < this.#steps.length ? new Set(wanted) : null;
    for (const i of this.#callsAround(this.#wanted ?? [])) this.#folded.delete(i);
    this.#metric = metric;
    this.#draw();
  }

  /** @param {Iterable<number>} steps */
  #callsAround(steps) {
    /** @type {Set<number>} */
    const calls = new Set();
    for (const step of steps)
      for (let i = this.#parents[step]; i >= 0 && !calls.has(i); i = this.#parents[i]) calls.add(i);
    return calls;
  }

  #draw() {
    const around = this.#callsAround(this.#wanted ?? this.#steps.keys());
    /** @type {boolean[]} */
    const hidden = [];
    for (const parent of this.#parents) hidden.push(hidden[parent] || this.#folded.has(parent));
    this.#visible = [...this.#steps.keys()].filter(
      (i) => !hidden[i] && (this.#wanted?.has(i) !== false || around.has(i)),
    );
    const drawn = this.#visible.slice(0, this.#shown);
    if (!drawn.includes(this.#current)) this.#current = drawn[0];
    const hadFocus = this.#tree.contains(document.activeElement);
    const { scrollTop } = this.#tree;
    fill(
      this.#tree,
      drawn.map((i) => this.#drawRow(i, around.has(i))),
    );
    this.#tree.scrollTop = scrollTop;
    if (hadFocus) this.#rowOf(this.#current)?.focus({ preventScroll: true });
    fill(this.#more, `Show more (${count(this.#visible.length - drawn.length)} left)`);
    this.#more.hidden = drawn.length === this.#visible.length;
    this.#empty.hidden = drawn.length > 0;
  }

  /** @param {number} index @param {boolean} folds */
  #drawRow(index, folds) {
    const step = this.#steps[index];
    const cost = this.#metric ? amount(step.total, this.#metric) : 0;
    const fold = (/** @type {Event} */ event) => {
      event.stopPropagation();
      this.#toggle(index);
    };
    const classes = [step.rolled_back && "undone", this.#wanted?.has(index) === false && "around"];
    return html(
      "div",
      {
        role: "treeitem",
        class: classes.filter(Boolean).join(" "),
        style: `--depth: ${Math.min(step.depth, DEEPEST_INDENT)}`,
        tabindex: index === this.#current ? 0 : -1,
        "aria-level": step.depth + 1,
        "aria-expanded": folds && String(!this.#folded.has(index)),
        click: () => {
          this.#moveTo(this.#visible.indexOf(index), false);
          this.#choose(step);
        },
      },
      html("span", { class: "fold", click: folds && fold }),
      badge(step.error ? "bad" : `step-${step.kind}`, step.kind),
      html(
        "code",
        {},
        step.text,
        step.outcome && html("span", { class: step.error ? "bad" : "faint" }, ` → ${step.outcome}`),
        step.rolled_back && html("em", {}, " rolled back"),
      ),
      html("span", { class: "cost" }, cost > 0 && count(cost)),
    );
  }

  /** @param {number} step */
  #rowOf(step) {
    return /** @type {HTMLElement | undefined} */ (this.#tree.children[this.#visible.indexOf(step)]);
  }

  /** @param {number} step */
  #toggle(step) {
    if (!this.#folded.delete(step)) this.#folded.add(step);
    this.#current = step;
    this.#draw();
  }

  /** @param {number} position Among the rows. */
  #moveTo(position, scrolls = true) {
    if (this.#visible[position] === undefined) return;
    this.#rowOf(this.#current)?.setAttribute("tabindex", "-1");
    this.#current = this.#visible[position];
    if (position >= this.#shown) {
      this.#shown += 4 * FIRST_STEPS;
      this.#draw();
    }
    this.#rowOf(this.#current)?.setAttribute("tabindex", "0");
    this.#rowOf(this.#current)?.focus({ preventScroll: !scrolls });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key } = event;
    const step = this.#current;
    const position = this.#visible.indexOf(step);
    const expanded = this.#rowOf(step)?.getAttribute("aria-expanded");
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Enter" || key === " ") this.#choose(this.#steps[step]);
    else if ((key === "ArrowLeft" && expanded === "true") || (key === "ArrowRight" && expanded === "false"))
      this.#toggle(step);
    else if (key === "ArrowLeft") this.#moveTo(this.#visible.indexOf(this.#parents[step]));
    else if (key === "ArrowUp") this.#moveTo(position - 1);
    else if (key === "ArrowDown" || key === "ArrowRight") this.#moveTo(position + 1);
    else return;
    event.preventDefault();
  }
}
