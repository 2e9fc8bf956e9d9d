// inspector.js: the details of whatever the reader last chose, the ways on from it, and its place in the source.
// A wide window always has it beside the page. In a narrow one it opens over the page. Neither moves the page.
import { html, link, redraw } from "./dom.js";
import { placeText } from "./figures.js";
import { Source } from "./source.js";
import { Switcher } from "./switcher.js";
import { cardContent } from "./tooltip.js";

/** @import { Metric, Place, SourceFile } from "./data.js" */

/**
 * @typedef {object} Subject
 * @property {string} kind "Frame", "Line"...
 * @property {import("./tooltip.js").Card} card
 * @property {Place | null} [place]
 * @property {({label: string, go: () => void} | false | undefined)[]} leads To other parts of the page.
 * @property {import("./dom.js").Child[]} [more] What is too long for the card.
 * @typedef {(metric: Metric) => Subject} Describe
 */

/** @typedef {{name: string, label: string, element: Element}} Pane */

export class Inspector {
  /** @type {Metric | null} */
  #metric = null;
  /** Null until the reader chooses something. @type {Describe | null} */
  #chosen = null;
  #atFirst;
  #ofLine;
  #panes;
  /** Where the keyboard goes back to. @type {Element | null} */
  #opener = null;
  #kind = html("h2");
  #about = html("div", { class: "about", "aria-live": "polite" });
  #pane = html("div", { class: "pane" });

  /**
   * @param {object} contents
   * @param {SourceFile[]} contents.sources
   * @param {import("./source.js").CostedLine[]} contents.lines
   * @param {(place: Place, metric: Metric) => Subject} contents.ofLine
   * @param {Describe} contents.atFirst
   * @param {Pane[]} [contents.panes] Beside the source.
   */
  constructor({ sources, lines, ofLine, atFirst, panes = [] }) {
    this.#ofLine = ofLine;
    this.#atFirst = atFirst;
    this.source = new Source(sources, lines, (place) => this.show((metric) => ofLine(place, metric)));
    const all = [
      ...(sources.length ? [{ name: "source", label: "Source", element: this.source.element }] : []),
      ...panes,
    ];
    this.#panes = new Switcher("pane", "Pane", all, () => this.#draw());
    const close = html("button", { class: "close", click: () => this.close() }, "Close");
    this.element = html(
      "aside",
      { class: "inspector", tabindex: -1, "aria-label": "Details" },
      html(
        "div",
        { class: "toolbar" },
        this.#kind,
        html("div", { class: "tools" }, all.length > 1 && this.#panes.element, close),
      ),
      this.#about,
      this.#pane,
    );
  }

  get isOverPage() {
    return this.element.classList.contains("open") && getComputedStyle(this.element).position === "fixed";
  }

  /** @param {Metric} metric */
  measure(metric) {
    this.#metric = metric;
    this.#draw();
  }

  /** The keyboard stays where it is, as in a graph or a tree that it is moving through. @param {Describe} describe */
  show(describe) {
    this.#chosen = describe;
    this.element.classList.add("open");
    this.#draw();
  }

  /** The keyboard follows if the page is covered. @param {Describe} describe */
  enter(describe) {
    const from = document.activeElement;
    const wasOutside = !this.element.contains(from);
    this.show(describe);
    if (!wasOutside || !this.isOverPage) return;
    this.#opener = from;
    this.element.focus({ preventScroll: true });
  }

  close() {
    if (!this.isOverPage) return;
    const hadFocus = this.element.contains(document.activeElement);
    this.element.classList.remove("open");
    if (hadFocus && this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }

  /** A place, as a button that opens it where that can be done. @param {Place} place */
  link(place, label = placeText(place)) {
    if (!this.source.has(place)) return html("span", { class: "place" }, label);
    return link("place", () => this.enter((metric) => this.#ofLine(place, metric)), label);
  }

  #draw() {
    if (!this.#metric) return;
    const { kind, card, place, leads, more } = (this.#chosen ?? this.#atFirst)(this.#metric);
    const buttons = leads.map((lead) => lead && html("button", { click: () => (this.close(), lead.go()) }, lead.label));
    redraw(this.#kind, kind);
    redraw(
      this.#about,
      html("div", { class: "card" }, cardContent(card)),
      html("div", { class: "leads" }, buttons),
      more,
    );
    const pane = this.#panes.chosen?.element;
    if (pane !== this.#pane.firstChild) redraw(this.#pane, pane);
    this.source.show(place, this.#metric);
  }
}
