// dom.js: makes elements. Text only ever enters a page as a text node, so a name cannot become markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes
 *   A function listens for the event of that name. False and undefined leave an attribute out.
 */

/** Replaces what is in an element. @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/** @param {string} space @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
function create(space, tag, attributes, children) {
  const element = document.createElementNS(space, tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...(Child | Child[])} children
 */
export function html(tag, attributes = {}, ...children) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (create("http://www.w3.org/1999/xhtml", tag, attributes, children));
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  return /** @type {SVGElementTagNameMap[Tag]} */ (create("http://www.w3.org/2000/svg", tag, attributes, children));
}

/** A button that looks like a link. @param {string} kind @param {() => void} click @param {...(Child | Child[])} children */
export function link(kind, click, ...children) {
  return html("button", { class: `link ${kind}`, click }, ...children);
}

const CONTROLS = "button, input, select, summary, [tabindex]";

/**
 * Like `fill`, for an element that the keyboard may be in: it stays on the control at the same position.
 * @param {Element} element @param {...(Child | Child[])} children
 */
export function redraw(element, ...children) {
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll(CONTROLS)]);
  const position = controls().findIndex((control) => control === document.activeElement);
  fill(element, ...children);
  if (position < 0) return;
  const next = controls()[position] ?? controls().at(-1) ?? element.closest(CONTROLS);
  next?.focus({ preventScroll: true });
}

/** A browser would put back the text when the reader returns, and tell no script. @param {string} label @param {() => void} input */
export function searchBox(label, input) {
  const attributes = { type: "search", autocomplete: "off", spellcheck: "false" };
  return html("input", { ...attributes, placeholder: label, "aria-label": label, input });
}

/** @param {string[][]} keys The class and the label of each. */
export function legend(keys) {
  const items = keys.map(([colour, label]) => html("li", {}, html("i", { class: colour }), label));
  return html("ul", { class: "legend", "aria-label": "Legend" }, items);
}

/** Calls `draw` whenever the element's width changes. @param {Element} element @param {() => void} draw */
export function onResize(element, draw) {
  let width = 0;
  new ResizeObserver(() => {
    if (element.clientWidth !== width) requestAnimationFrame(draw);
    width = element.clientWidth;
  }).observe(element);
}
