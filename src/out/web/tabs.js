// tabs.js: a panel that shows one of several lists, with one box to filter them.
import { fill, html, searchBox } from "./dom.js";
import { panel } from "./parts.js";
import { Switcher } from "./switcher.js";

/** @typedef {{name: string, label: string, draw: (filter: string) => Element}} Tab */

export class Tabs {
  #switcher;
  #holder = html("div");
  #filter = searchBox("Filter", () => this.update());

  /** @param {string} name @param {Tab[]} tabs @param {string} [first] */
  constructor(name, tabs, first) {
    this.#switcher = new Switcher(name, "List", tabs, () => this.update(), first);
    const toolbar = html(
      "div",
      { class: "toolbar" },
      this.#switcher.element,
      html("div", { class: "tools" }, this.#filter),
    );
    this.element = panel(null, toolbar, this.#holder);
    this.element.classList.add(name);
  }

  update() {
    const list = this.#switcher.chosen.draw(this.#filter.value);
    if (list !== this.#holder.firstChild) fill(this.#holder, list);
  }

  /** Takes the reader to a tab, unfiltered. @param {string} name */
  goTo(name) {
    const radio = /** @type {HTMLElement} */ (this.#switcher.element.querySelector(`[value=${name}]`));
    this.#filter.value = "";
    radio.click();
    this.update();
    radio.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "start" });
  }
}
