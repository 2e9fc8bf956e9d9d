// source.js: the drawer that shows one of the user's files, with cost in the margin.
import { amount } from "./data.js";
import { fill, html } from "./dom.js";
import { count, placeText } from "./figures.js";

/** @import { LineRow, Metric, Place, Profile, SourceFile } from "./data.js" */

/** @type {Record<string, string | undefined>} */
const STATE_NOTES = {
  newer: "This file changed after the build, so its lines may have moved.",
  missing: "This file was not found when the profile was made, so only its costs are here.",
  unread: "This profile does not hold the file's text, so only its costs are here.",
};

const KEYWORDS =
  "as break const continue crate dyn else enum false fn for if impl in let loop match mod move mut pub ref return " +
  "self Self static struct trait true type unsafe use where while";
const RUST_TOKEN = new RegExp(
  String.raw`(?<comment>//.*|#!?\[.*)|(?<literal>"(?:[^"\\]|\\.)*"?|'\\?.'|\b\d\w*)|` +
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
  "g",
);

/** One line of Rust, in colour. @param {string} text */
function highlighted(text) {
  const parts = [];
  let done = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(RUST_TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    parts.push(text.slice(done, index), html("span", { class: kind }, token));
    done = index + token.length;
  }
  return [...parts, text.slice(done)];
}

export class SourceDrawer {
  #profile;
  #metric;
  /** By path. @type {Map<string, SourceFile & {texts: string[], costs: Map<number, LineRow>}>} */
  #files = new Map();
  /** @type {Place} */
  #place = {};
  #drawnFile = "";
  /** Where the keyboard goes back to. @type {Element | null} */
  #opener = null;
  #picker = html("select", { "aria-label": "File", change: () => this.open(this.#dearest(this.#picker.value)) });
  #note = html("span", { class: "warn" });
  #unit = html("span", { class: "faint unit" });
  #listing = html("div", { class: "listing", tabindex: 0, role: "region", "aria-label": "Annotated source" });

  element = html(
    "aside",
    { class: "drawer", hidden: true, "aria-label": "Source" },
    html(
      "div",
      { class: "toolbar" },
      this.#picker,
      this.#note,
      html("div", { class: "tools" }, this.#unit, html("button", { click: () => this.close() }, "Close")),
    ),
    this.#listing,
  );

  /** @param {Profile} profile */
  constructor(profile) {
    this.#profile = profile;
    this.#metric = profile.metrics[0];
    for (const source of profile.sources) {
      const texts = source.text?.replace(/\n$/, "").split("\n") ?? [];
      this.#files.set(source.file, { ...source, texts, costs: new Map() });
    }
    for (const row of profile.lines) this.#files.get(row.file)?.costs.set(row.line, row);
    const paths = [...this.#files.keys()].sort();
    fill(
      this.#picker,
      paths.map((path) => html("option", { value: path }, path)),
    );
  }

  /** The text of a line, if the file is the one that was built. @param {LineRow} row */
  textOf({ file, line }) {
    const source = this.#files.get(file);
    return source?.state === "read" ? source.texts[line - 1]?.trim() : undefined;
  }

  /** A place, as a button that opens it where that can be done. @param {Place} place */
  link(place) {
    if (!this.#files.has(place.file ?? "")) return html("span", { class: "place" }, placeText(place));
    return html("button", { class: "link place", click: () => this.#enter(place) }, placeText(place));
  }

  /** @param {Place} place */
  open(place) {
    if (!this.#files.has(place.file ?? "")) return;
    this.#place = place;
    this.element.hidden = false;
    this.#draw();
  }

  toggle() {
    if (this.element.hidden) this.#enter(this.#place.file ? this.#place : this.#dearest(null));
    else this.close();
  }

  close() {
    const hadFocus = this.element.contains(document.activeElement);
    this.element.hidden = true;
    if (hadFocus && this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }

  /** @param {Metric} metric */
  setMetric(metric) {
    this.#metric = metric;
    this.#drawnFile = "";
    if (!this.element.hidden) this.#draw();
  }

  /** Opens a place and takes the keyboard there. @param {Place} place */
  #enter(place) {
    this.#opener = document.activeElement;
    this.open(place);
    this.#listing.focus();
  }

  /** @param {string | null} file Null for any. @returns {Place} */
  #dearest(file) {
    const rows = this.#profile.lines.filter((row) => file === null || row.file === file);
    rows.sort((a, b) => amount(b.self, this.#metric) - amount(a.self, this.#metric));
    return rows[0] ?? { file: file ?? this.#picker.value };
  }

  #draw() {
    const { file, line } = this.#place;
    if (file && file !== this.#drawnFile) this.#drawFile(file);
    this.#listing.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.#listing.querySelector(`[data-line="${Number(line)}"]`);
    row?.setAttribute("aria-current", "location");
    this.#listing.scrollTop = row instanceof HTMLElement ? row.offsetTop - this.#listing.clientHeight / 2 : 0;
  }

  /** @param {string} path */
  #drawFile(path) {
    const source = this.#files.get(path);
    if (!source) return;
    const { texts, costs } = source;
    const numbers = [...new Set([...texts.map((_, i) => i + 1), ...costs.keys()])].sort((a, b) => a - b);
    const most = this.#profile.lines.reduce((most, row) => Math.max(most, amount(row.self, this.#metric)), 1);
    const rows = numbers.map((number) => {
      const row = costs.get(number);
      const self = amount(row?.self, this.#metric);
      const figures = [row?.hits, amount(row?.total, this.#metric), self];
      return html(
        "tr",
        { "data-line": number, style: self > 0 && `--heat: ${Math.ceil(65 * Math.sqrt(self / most))}%` },
        figures.map((figure) => html("td", {}, figure ? count(figure) : "")),
        html("th", { scope: "row" }, String(number)),
        html("td", { class: "code" }, highlighted(texts[number - 1] ?? "")),
      );
    });
    const titles = ["Hits", "Total", "Self", "Line", ""].map((title) => html("th", { scope: "col" }, title));
    fill(this.#listing, html("table", {}, html("thead", {}, html("tr", {}, titles)), html("tbody", {}, rows)));
    fill(this.#note, STATE_NOTES[source.state]);
    fill(this.#unit, `${this.#metric.label}, in ${this.#metric.unit}`);
    this.#picker.value = this.#drawnFile = path;
  }
}
