// tooltip.js: a card of facts beside the pointer, kept inside the window.
import { fill, html } from "./dom.js";

/**
 * @typedef {object} Card
 * @property {string} title
 * @property {string[]} notes Empty ones are left out.
 * @property {(string[] | false)[]} facts A name and a value each.
 */

const GAP = 14;

/** @param {Card} card */
export function cardContent({ title, notes, facts }) {
  const rows = facts.map((fact) => fact && html("div", {}, html("dt", {}, fact[0]), html("dd", {}, fact[1])));
  return [html("strong", {}, title), ...notes.map((note) => note && html("p", {}, note)), html("dl", {}, rows)];
}

export class Tooltip {
  element = html("div", { class: "tooltip card", role: "status", hidden: true });

  /** @param {Card} card @param {number} x @param {number} y */
  show(card, x, y) {
    fill(this.element, cardContent(card));
    this.element.hidden = false;
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    style.left = `${Math.max(GAP / 2, Math.min(x + GAP, innerWidth - width - 2 * GAP))}px`;
    style.top = `${Math.max(0, y + GAP + height < innerHeight ? y + GAP : y - GAP - height)}px`;
    // After a tap no pointer is left to leave it, so it goes when a finger starts to scroll.
    onpointercancel = () => this.hide();
  }

  hide() {
    this.element.hidden = true;
  }
}
