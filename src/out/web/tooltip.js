// tooltip.js: a card of facts beside the pointer, kept inside the window.
import { fill, html } from "./dom.js";

const GAP = 14;

export class Tooltip {
  element = html("div", { class: "tooltip", role: "status", hidden: true });

  /** @param {{title: string, notes: string[], facts: string[][]}} content @param {number} x @param {number} y */
  show({ title, notes, facts }, x, y) {
    const rows = facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
    const lines = notes.map((note) => note && html("p", {}, note));
    fill(this.element, html("strong", {}, title), lines, html("dl", {}, rows));
    this.element.hidden = false;
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    style.left = `${Math.max(0, Math.min(x + GAP, innerWidth - width - 2 * GAP))}px`;
    style.top = `${Math.max(0, y + GAP + height < innerHeight ? y + GAP : y - GAP - height)}px`;
  }

  hide() {
    this.element.hidden = true;
  }
}
