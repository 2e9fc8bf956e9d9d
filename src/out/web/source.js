// source.js: one of the user's files at a time, with the cost of each line in the margin.
import { amount, greatest } from "./data.js";
import { fill, html, link, redraw } from "./dom.js";
import { count } from "./figures.js";

/** @import { Cost, Metric, Place, SourceFile } from "./data.js" */
/** @typedef {{file: string, line: number, total: Cost}} CostedLine */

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

export class Source {
  #lines;
  #choose;
  /** By path. @type {Map<string, SourceFile & {texts: string[], costs: Map<number, Cost>}>} */
  #files = new Map();
  /** What the listing holds. @type {{file?: string, metric?: Metric}} */
  #drawn = {};
  #picker = html("select", { "aria-label": "File", autocomplete: "off", change: () => this.#pick() });
  #note = html("p", { class: "warn" });
  #listing = html("div", { class: "listing", tabindex: 0, role: "region", "aria-label": "Annotated source" });
  element = html("div", { class: "source" }, this.#picker, this.#note, this.#listing);

  /** @param {SourceFile[]} sources @param {CostedLine[]} lines @param {(place: Place) => void} choose */
  constructor(sources, lines, choose) {
    this.#lines = lines;
    this.#choose = choose;
    for (const source of sources) {
      const texts = source.text?.replace(/\n$/, "").split("\n") ?? [];
      this.#files.set(source.file, { ...source, texts, costs: new Map() });
    }
    for (const row of lines) this.#files.get(row.file)?.costs.set(row.line, row.total);
    const options = [...this.#files.keys()].sort().map((path) => html("option", { value: path }, path));
    fill(this.#picker, options);
  }

  /** @param {Place | null | undefined} place */
  has(place) {
    return this.#files.has(place?.file ?? "");
  }

  /** The text of a line, if the file is the one that was built. @param {Place} place */
  textOf({ file, line }) {
    const source = this.#files.get(file ?? "");
    return source?.state === "read" && line ? source.texts[line - 1]?.trim() : undefined;
  }

  /** Without a place, the file stays and no line is marked. @param {Place | null | undefined} place @param {Metric} metric */
  show(place, metric) {
    const file = (this.has(place) ? place?.file : this.#drawn.file) ?? this.#picker.value;
    if (file !== this.#drawn.file || metric !== this.#drawn.metric) this.#drawFile(file, metric);
    const listing = this.#listing;
    listing.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.has(place) && listing.querySelector(`[data-line="${Number(place?.line)}"]`);
    if (!(row instanceof HTMLElement)) return;
    row.setAttribute("aria-current", "location");
    // A line that the reader chose in the listing stays under their hand.
    if (!row.contains(document.activeElement))
      listing.scrollTop = row.offsetTop - (listing.clientHeight - row.offsetHeight) / 3;
  }

  #pick() {
    const file = this.#picker.value;
    const { metric } = this.#drawn;
    const lines = this.#lines.filter((row) => row.file === file);
    this.#choose((metric && greatest(lines, (row) => amount(row.total, metric))) ?? { file });
  }

  /** @param {string} file @param {Metric} metric */
  #drawFile(file, metric) {
    const source = this.#files.get(file);
    if (!source) return;
    const { texts, costs } = source;
    const numbers = [...new Set([...texts.map((_, i) => i + 1), ...costs.keys()])].sort((a, b) => a - b);
    const most = this.#lines.reduce((most, row) => Math.max(most, amount(row.total, metric)), 1);
    const rows = numbers.map((line) => {
      const cost = amount(costs.get(line), metric);
      const text = (texts[line - 1] ?? "").replaceAll("\t", "    ");
      const choose = () => this.#choose({ file, line });
      return html(
        "tr",
        { "data-line": line, style: cost > 0 && `--heat: ${Math.ceil(65 * Math.sqrt(cost / most))}%` },
        html("td", {}, costs.has(line) && link("", choose, count(cost))),
        html("th", { scope: "row" }, String(line)),
        html("td", { class: "code", style: `--indent: ${Math.min(text.search(/\S|$/), 20) + 2}ch` }, highlighted(text)),
      );
    });
    const titles = [metric.label, "Line", ""].map((title) => html("th", { scope: "col" }, title));
    redraw(this.#listing, html("table", {}, html("thead", {}, html("tr", {}, titles)), html("tbody", {}, rows)));
    fill(this.#note, STATE_NOTES[source.state]);
    this.#picker.value = file;
    this.#drawn = { file, metric };
  }
}
