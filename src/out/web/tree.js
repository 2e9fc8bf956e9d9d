// tree.js: merges a graph's stacks into frames, sums them in one metric, and lays them out as rows of boxes.
// Nothing recurses, since a stack can be thousands of frames deep.
import { amount, greatest } from "./data.js";

/** @import { Callable, Graph, Metric, Stack } from "./data.js" */

/**
 * @typedef {object} Box A frame where it is drawn, in units of the metric.
 * @property {Frame} frame
 * @property {number} start
 * @property {number} end
 * @property {[first: number, end: number]} [segments] On the timeline, those that it spans.
 */

/** All the stacks that have the same functions, whatever their lines. */
export class Frame {
  /** In order of name. @type {Frame[]} */
  children = [];
  /** In preorder, its descendants are those after `index` and before `end`. */
  index = 0;
  end = 0;

  // The rest is in the tree's metric.
  self = 0;
  total = 0;
  selfBefore = 0;
  totalBefore = 0;
  /** Its own part is the larger of its two costs, so that what is gone from a comparison still shows. */
  width = 0;
  /** The index of its dearest stack. */
  stack = 0;

  /** @param {Callable} callable @param {Frame | null} parent */
  constructor(callable, parent) {
    this.callable = callable;
    this.parent = parent;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    parent?.children.push(this);
  }
}

export class Tree {
  /** By stack. @type {Frame[]} */
  #frameOf = [];
  /** In preorder. @type {Frame[]} */
  frames = [];
  /** By stack, in the tree's metric. */
  stackTotals = new Float64Array();

  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    this.metric = graph.metrics[0];
    this.isComparison = Boolean(graph.stacks[0].before);
    this.root = new Frame(graph.functions[graph.stacks[0].function], null);
    this.#merge();
    this.#order();
  }

  #merge() {
    const { stacks, functions } = this.graph;
    /** @type {Map<number, Frame>} */
    const known = new Map();
    this.#frameOf.push(this.root);
    for (const stack of stacks.slice(1)) {
      const parent = this.#frameOf[stack.parent ?? 0];
      const key = parent.index * functions.length + stack.function;
      let frame = known.get(key);
      if (!frame) {
        frame = new Frame(functions[stack.function], parent);
        frame.index = known.set(key, frame).size;
      }
      this.#frameOf.push(frame);
    }
  }

  #order() {
    const waiting = [this.root];
    for (let frame; (frame = waiting.pop());) {
      frame.index = this.frames.push(frame) - 1;
      frame.children.sort((a, b) => (a.callable.name < b.callable.name ? -1 : 1));
      for (let i = frame.children.length; i--;) waiting.push(frame.children[i]);
    }
    for (const frame of this.frames.toReversed()) frame.end = frame.children.at(-1)?.end ?? frame.index + 1;
  }

  /** @param {Metric} metric */
  measure(metric) {
    this.metric = metric;
    for (const frame of this.frames)
      frame.self = frame.total = frame.selfBefore = frame.totalBefore = frame.width = frame.stack = 0;

    const { stacks } = this.graph;
    const totals = (this.stackTotals = new Float64Array(stacks.length));
    const weight = (/** @type {number} */ i) => (stacks[i].line ? totals[i] : -1);
    for (let i = stacks.length; i--;) {
      const frame = this.#frameOf[i];
      const self = amount(stacks[i].self, metric);
      frame.self += self;
      frame.selfBefore += amount(stacks[i].before, metric);
      totals[i] += self;
      if (!frame.stack || weight(i) >= weight(frame.stack)) frame.stack = i;
      if (i) totals[stacks[i].parent ?? 0] += totals[i];
    }
    for (const frame of this.frames.toReversed()) {
      frame.total += frame.self;
      frame.totalBefore += frame.selfBefore;
      frame.width += Math.max(frame.self, frame.selfBefore);
      if (!frame.parent) break;
      frame.parent.total += frame.total;
      frame.parent.totalBefore += frame.totalBefore;
      frame.parent.width += frame.width;
    }
  }

  /** @param {number} stack */
  frameOf(stack) {
    return this.#frameOf[stack];
  }

  /** The stack that spent most in a box. On the timeline it has the lines of that one call. @param {Box} box */
  stackOf({ frame, segments }) {
    const { stacks, timeline = [] } = this.graph;
    const dearest = segments && greatest(timeline.slice(...segments), ({ self }) => amount(self, this.metric));
    let stack = dearest?.stack ?? frame.stack;
    while (this.#frameOf[stack] !== frame) stack = stacks[stack].parent ?? 0;
    return stack;
  }

  /** The innermost line of the user's on a stack. @param {number} stack @returns {Stack | null} */
  ownLineOf(stack) {
    const { stacks, functions } = this.graph;
    for (let i = stack; i; i = stacks[i].parent ?? 0)
      if (stacks[i].line && functions[stacks[i].function].kind === "own") return stacks[i];
    return null;
  }

  /** The cost of the stacks that hold one of these functions, each counted once. @param {Set<Callable>} callables */
  totalUnder(callables) {
    const sum = { total: 0, totalBefore: 0 };
    for (let i = 0; i < this.frames.length;) {
      const frame = this.frames[i];
      const found = callables.has(frame.callable);
      if (found) sum.total += frame.total;
      if (found) sum.totalBefore += frame.totalBefore;
      i = found ? frame.end : i + 1;
    }
    return sum;
  }

  /**
   * The cost of the calls between a function and each of its callers or callees, counted once for each stack.
   * @param {Callable} callable @param {"callers" | "callees"} side
   */
  neighbours(callable, side) {
    /** @type {Map<Callable, {callable: Callable, total: number, countedUntil: number}>} */
    const found = new Map();
    for (const frame of this.frames) {
      if (!frame.parent || !frame.total) continue;
      const near = side === "callers" ? frame : frame.parent;
      const far = side === "callers" ? frame.parent : frame;
      if (near.callable !== callable) continue;
      const row = found.get(far.callable) ?? { callable: far.callable, total: 0, countedUntil: 0 };
      if (frame.index >= row.countedUntil)
        found.set(far.callable, { ...row, total: row.total + frame.total, countedUntil: frame.end });
    }
    return [...found.values()].sort((a, b) => b.total - a.total);
  }

  /** A box for each frame that has a cost, where svg.c puts it in the still picture. @returns {Box[][]} */
  flameRows() {
    const rows = [];
    let row = this.root.width ? [{ frame: this.root, start: 0, end: this.root.width }] : [];
    while (row.length) {
      rows.push(row);
      const below = [];
      for (let { frame, start } of row)
        for (const child of frame.children)
          if (child.width) below.push({ frame: child, start, end: (start += child.width) });
      row = below;
    }
    return rows;
  }

  /** A box for each stretch of the run during which a frame was on the stack. @returns {Box[][]} */
  timelineRows() {
    const { stacks, timeline = [] } = this.graph;
    /** @type {Box[][]} */
    const rows = [];
    /** By depth. @type {{box: Required<Box>, stack: number}[]} */
    const open = [];
    let now = 0;
    /** @param {number} depth @param {number} segment */
    const closeTo = (depth, segment) => {
      for (const { box } of open.splice(depth)) [box.end, box.segments[1]] = [now, segment];
    };
    for (const [index, segment] of timeline.entries()) {
      const cost = amount(segment.self, this.metric);
      if (!cost) continue;
      const changed = [];
      /** @type {number | null | undefined} */
      let shared = segment.stack;
      for (; typeof shared === "number" && open[this.#frameOf[shared].depth]?.stack !== shared;) {
        changed.push(shared);
        shared = stacks[shared].parent;
      }
      for (const stack of changed.reverse()) {
        const frame = this.#frameOf[stack];
        if (!this.#continues(open[frame.depth]?.stack, stack)) {
          closeTo(frame.depth, index);
          open.push({ box: { frame, start: now, end: now, segments: [index, index] }, stack });
          (rows[frame.depth] ??= []).push(open[frame.depth].box);
        }
        open[frame.depth].stack = stack;
      }
      closeTo(this.#frameOf[segment.stack].depth + 1, index);
      now += cost;
    }
    closeTo(0, timeline.length);
    return rows;
  }

  /**
   * Whether a stack goes on with the call that another was in. A call from another line is a new one. Inlined code is
   * paid for together with its caller's, so the order of its lines is not known.
   * @param {number | undefined} last @param {number} next
   */
  #continues(last, next) {
    const { stacks } = this.graph;
    if (last === undefined || this.#frameOf[last] !== this.#frameOf[next]) return false;
    return stacks[next].inlined || stacks[last].parent === stacks[next].parent;
  }
}
