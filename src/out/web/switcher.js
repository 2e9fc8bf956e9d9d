// switcher.js: radio buttons that look like tabs. A choice is kept in the browser's history, so that a page which the
// reader comes back to, or reloads, shows what they left.
import { html } from "./dom.js";

/** @template {{name: string, label: string, faint?: boolean}} Option */
export class Switcher {
  /** @type {Option} */
  chosen;

  /**
   * @param {string} name @param {string} label @param {Option[]} options
   * @param {(option: Option) => void} changed @param {string} [first] The name of the option to start with.
   */
  constructor(name, label, options, changed, first) {
    const named = (/** @type {string | undefined} */ wanted) => options.find((option) => option.name === wanted);
    this.chosen = named(history.state?.[name]) ?? named(first) ?? options[0];
    const buttons = options.map((option) => {
      const change = () => {
        history.replaceState({ ...history.state, [name]: option.name }, "");
        changed((this.chosen = option));
      };
      // A browser that restored the buttons by itself would tell no script.
      const radio = { type: "radio", autocomplete: "off", name, value: option.name, checked: option === this.chosen };
      const input = html("input", { ...radio, change });
      return html("label", { class: option.faint && "faint" }, input, html("span", {}, option.label));
    });
    this.element = html("div", { class: "switcher", role: "radiogroup", "aria-label": label }, buttons);
  }
}
