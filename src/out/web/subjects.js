// subjects.js: describes a frame, a function, a line, a step or an entry of one call, and finds the others that go
// with it. They all meet in the profile's stacks.
import { amount, greatest, samePlace } from "./data.js";
import { atLeast, count, counted, lumens, placeText, share } from "./figures.js";
import { describeBox } from "./flame.js";
import { commandBlock } from "./parts.js";

/** @import { Callable, Entry, FunctionRow, Place, Profile, Step } from "./data.js" */
/** @import { Subject } from "./inspector.js" */
/** @import { Box, Frame, Tree } from "./tree.js" */

/**
 * @typedef {object} Destinations
 * @property {(frame: Frame) => void} frame
 * @property {(steps: Step[], of: string) => void} steps
 * @property {(entries: Entry[], of: string) => void} entries
 * @property {(callable: Callable) => void} callers Told of the function of each subject.
 */

/** "120", or "80 → 120". @param {number | null} before @param {number | null} after */
export function fromTo(before, after) {
  const [from, to] = [before, after].map((number) => (number ? count(number) : "none"));
  return from === to ? to : `${from} → ${to}`;
}

const VALUE_KEYS = ["args", "result", "old_value", "value", "topics", "data", "values"];

/** A script reads a number of more than 53 bits inexactly. @param {string} _ @param {unknown} value */
const hedged = (_, value) => (typeof value === "number" && !Number.isSafeInteger(value) ? `about ${value}` : value);

/** A step's text leaves out parts of long values, and marks that with dots. @param {Step} step */
function wholeValues(step) {
  const keys = `${step.text} ${step.outcome}`.includes("..") ? VALUE_KEYS.filter((key) => key in step) : [];
  return keys.map((key) => `${key.replace("_", " ")}: ${JSON.stringify(Reflect.get(step, key), hedged)}`);
}

export class Subjects {
  #profile;
  #tree;
  #to;

  /** @param {Profile} profile @param {Tree} tree @param {Destinations} destinations */
  constructor(profile, tree, destinations) {
    this.#profile = profile;
    this.#tree = tree;
    this.#to = destinations;
  }

  /** Where the call failed, or else its dearest line or function. */
  first() {
    const { lines, functions, stack, limits_exceeded } = this.#profile;
    const self = (/** @type {{self: import("./data.js").Cost}} */ row) => amount(row.self, this.#tree.metric);
    const trouble = [...stack, ...limits_exceeded].find((place) => lines.some((row) => samePlace(row, place)));
    const line = trouble ?? greatest(lines, self);
    return line ? this.ofLine(line) : this.ofFunction(greatest(functions, self) ?? functions[0]);
  }

  /** @param {Box} box @returns {Subject} */
  ofBox(box) {
    const tree = this.#tree;
    const { frame } = box;
    const own = tree.stackOf(box);
    const { stacks } = this.#profile;
    // On the timeline a box is the calls from one line.
    const isIn = (/** @type {number} */ i) =>
      tree.frameOf(i) === frame && (!box.segments || stacks[i].parent === stacks[own].parent);
    this.#to.callers(frame.callable);
    return {
      kind: "Frame",
      card: describeBox(tree, box),
      place: tree.ownLineOf(own) ?? /** @type {FunctionRow} */ (frame.callable),
      leads: this.#storageLeads(this.#under(isIn), frame.callable.name),
    };
  }

  /** @param {Callable} callable @returns {Subject} */
  ofFunction(callable) {
    const row = /** @type {FunctionRow} */ (callable);
    const isIn = (/** @type {number} */ i) => this.#tree.frameOf(i).callable === callable;
    const stack = this.#dearestStack(isIn);
    this.#to.callers(callable);
    return {
      kind: "Function",
      card: { title: row.name, notes: [placeText(row)], facts: [...this.#costs(row), ["Calls", count(row.calls)]] },
      place: row.kind === "own" && row.line ? row : this.#tree.ownLineOf(stack ?? 0),
      leads: [this.#frameLead(stack), ...this.#storageLeads(this.#under(isIn), row.name)],
    };
  }

  /** @param {Place} place @returns {Subject} */
  ofLine(place) {
    const { lines, stacks, functions } = this.#profile;
    const row = lines.find((each) => samePlace(each, place));
    const isIn = (/** @type {number} */ i) => samePlace(stacks[i], place);
    const isUnder = this.#under(isIn);
    const name = row && functions[row.function].name;
    if (row) this.#to.callers(functions[row.function]);
    return {
      kind: "Line",
      card: {
        title: placeText(place),
        notes: [name ? `in ${name}` : ""],
        facts: row ? [...this.#costs(row), ["Hits", count(row.hits)]] : [],
      },
      place,
      leads: [
        this.#frameLead(this.#dearestStack(isIn)),
        ...this.#storageLeads((item) => isUnder(item) || samePlace(item, place), placeText(place)),
      ],
    };
  }

  /** @param {Step} step @returns {Subject} */
  ofStep(step) {
    const { metric, root } = this.#tree;
    const cost = amount(step.total, metric);
    const entry = this.#profile.entries?.[step.entry ?? -1];
    return {
      kind: `Step: ${step.kind}`,
      card: {
        title: step.text,
        notes: [
          step.outcome ? `→ ${step.outcome}` : "",
          placeText(step),
          step.rolled_back ? "A failure undid this step." : "",
        ],
        facts: [
          ["Total", counted(cost, metric.unit)],
          ["Share", share(cost, root.total)],
        ],
      },
      place: step,
      more: [commandBlock(wholeValues(step))],
      leads: [this.#frameLead(step.stack), entry && { label: "Entry", go: () => this.#to.entries([entry], step.text) }],
    };
  }

  /** @param {Entry} entry @returns {Subject} */
  ofEntry(entry) {
    const { trace = [], entries = [] } = this.#profile;
    const steps = trace.filter((step) => entries[step.entry ?? -1] === entry);
    return {
      kind: "Entry",
      card: {
        title: entry.key,
        notes: [placeText(entry)],
        facts: [
          ["In this call", entry.action],
          ["Bytes", fromTo(entry.bytes_before, entry.bytes)],
          Boolean(entry.live_until) && ["Live until ledger", fromTo(entry.live_until_before, entry.live_until)],
          Boolean(entry.lives) && ["Lives", entry.lives ?? ""],
          ["Fee", counted(entry.fee, "stroops")],
          entry.rent > 0 && ["Of which rent", count(entry.rent)],
          Boolean(entry.rent_per_year) && ["Rent for a year", lumens(entry.rent_per_year ?? 0)],
        ],
      },
      place: entry,
      leads: [this.#frameLead(entry.stack ?? steps[0]?.stack), this.#stepsLead(steps, entry.key)],
    };
  }

  /** @param {Pick<FunctionRow, "self" | "total">} row */
  #costs({ self, total }) {
    const { metric, root } = this.#tree;
    return [
      ["Total", atLeast(this.#profile.lower_bounds, metric.name) + counted(amount(total, metric), metric.unit)],
      ["Self", count(amount(self, metric))],
      ["Share", share(amount(total, metric), root.total)],
    ];
  }

  /** @param {(stack: number) => boolean} isIn */
  #dearestStack(isIn) {
    return greatest([...this.#profile.stacks.keys()].filter(isIn), (i) => this.#tree.stackTotals[i]);
  }

  /** A test of whether a step or an entry is at or below one of some stacks. @param {(stack: number) => boolean} isIn */
  #under(isIn) {
    /** @type {boolean[]} */
    const under = [];
    this.#profile.stacks.forEach(({ parent }, i) => under.push(under[parent ?? -1] || isIn(i)));
    return (/** @type {Step | Entry} */ item) => under[item.stack ?? -1];
  }

  /** Work that costs nothing in this metric has no box, so the nearest caller that has stands in. @param {number | null} [stack] */
  #frameLead(stack) {
    /** @type {Frame | null} */
    let frame = this.#tree.frameOf(stack ?? -1);
    if (frame) this.#to.callers(frame.callable);
    while (frame && !frame.width) frame = frame.parent;
    const drawn = frame;
    return Boolean(drawn) && { label: "Frame", go: () => drawn && this.#to.frame(drawn) };
  }

  /** @param {Step[]} steps @param {string} of */
  #stepsLead(steps, of) {
    return steps.length > 0 && { label: counted(steps.length, "steps"), go: () => this.#to.steps(steps, of) };
  }

  /** @param {(item: Step | Entry) => boolean} belongs @param {string} of */
  #storageLeads(belongs, of) {
    const steps = this.#profile.trace?.filter(belongs) ?? [];
    const touched = new Set(steps.map((step) => step.entry));
    const entries = this.#profile.entries?.filter((entry, i) => touched.has(i) || belongs(entry)) ?? [];
    return [
      this.#stepsLead(steps, of),
      entries.length > 0 && { label: counted(entries.length, "entries"), go: () => this.#to.entries(entries, of) },
    ];
  }
}
