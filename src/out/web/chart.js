// chart.js: draws rows of boxes, and moves over them by pointer and by keyboard.
// Only a box that is a few pixels wide gets elements. The rest share one path for each colour, which keeps a drawing
// quick however many boxes there are.
import { PAGE, greatest } from "./data.js";
import { fill, html, onResize, svg } from "./dom.js";
import { count, ticks } from "./figures.js";

/** @import { Box, Frame } from "./tree.js" */

/**
 * @typedef {object} ChartOwner
 * @property {(frame: Frame) => string} colour The class of a frame's box.
 * @property {(box: Box | null, x: number, y: number) => void} point The pointer or the keyboard is on a box, or none.
 * @property {(box: Box, tap: MouseEvent | null) => void} choose A finger cannot hover, so its tap is passed on.
 * @property {(zoomed: boolean) => void} drawn
 */

// In pixels.
const { row: ROW, padding: PADDING, letter: LETTER } = PAGE.flame;
const AXIS = 20;
const NARROWEST = 4;

/** The index of the first box that ends after a position. @param {Box[]} row @param {number} position */
function firstAfter(row, position) {
  let [low, high] = [0, row.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row[middle].end > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A name in so many letters. Its paths go first, since their ends say most. @param {string} name @param {number} room */
function fitted(name, room) {
  const forms = [
    name,
    name.replace(/^\[host\] |\b(?:\w+::)+(?=\w+(?:::|[<>, ]))/g, ""),
    name.replace(/^\[host\] |.*::(?=\w+$)/, ""),
  ];
  return (
    forms.find((form) => form.length <= room) ?? [...forms[2].slice(0, 2 * room)].slice(0, room - 1).join("") + "…"
  );
}

/** Boxes too narrow to tell apart, joined into runs of one colour. */
class Slivers {
  /** @type {Map<string, {left: number, right: number, y: number}[]>} */
  #runs = new Map();

  /** @param {string} colour @param {number} left @param {number} right @param {number} y */
  add(colour, left, right, y) {
    const runs = this.#runs.get(colour) ?? [];
    const last = runs.at(-1);
    if (last?.y === y && left - last.right < 0.5) last.right = Math.max(last.right, right);
    else runs.push({ left, right: Math.max(right, left + (colour === "hit" ? 1 : 0.3)), y });
    if (!last) this.#runs.set(colour, runs);
  }

  /** Hits come last, so that nothing covers them. */
  paths() {
    const colours = [...this.#runs].sort(([a], [b]) => Number(a === "hit") - Number(b === "hit"));
    return colours.map(([colour, runs]) => {
      const shapes = runs.map(
        ({ left, right, y }) => `M${left.toFixed(1)} ${y}H${right.toFixed(1)}v${ROW - 1}H${left.toFixed(1)}z`,
      );
      return svg("path", { class: colour, d: shapes.join("") });
    });
  }
}

export class Chart {
  /** @type {Box[][]} */
  #rows = [];
  #top = 0;
  /** The range in view. */
  #from = 0;
  #to = 0;
  #width = 0;
  /** The box that was zoomed to, and the one that the keyboard is on. @type {Box | null} */
  #zoomed = null;
  /** @type {Box | null} */
  #cursor = null;
  /** @type {WeakMap<Element, Box>} */
  #boxOf = new WeakMap();
  /** @type {{x: number, from: number, moved: boolean, isTouch: boolean} | null} */
  #drag = null;
  #owner;
  #outline = svg("rect", { class: "cursor", height: ROW - 1, rx: 2 });
  #drawing = svg("svg", {
    width: "100%",
    pointerdown: (event) =>
      (this.#drag = { x: event.clientX, from: this.#from, moved: false, isTouch: event.pointerType === "touch" }),
    pointermove: (event) => this.#onMove(event),
    pointerleave: () => this.#owner.point(null, 0, 0),
    click: (event) => this.#onClick(event),
    wheel: (event) => this.#onWheel(event),
  });

  element = html(
    "div",
    {
      class: "chart",
      tabindex: 0,
      role: "application",
      "aria-label": "Graph. Arrow keys move, Enter zooms to a frame, plus and minus zoom, and Escape resets.",
      keydown: (event) => this.#onKey(event),
      blur: () => this.#owner.point(null, 0, 0),
    },
    this.#drawing,
  );

  /** @param {ChartOwner} owner */
  constructor(owner) {
    this.#owner = owner;
    onResize(this.element, () => this.element.clientWidth !== this.#width && this.draw());
  }

  /** Stays zoomed to the same frame if it has one box there. @param {Box[][]} rows @param {boolean} withAxis */
  show(rows, withAxis) {
    const frame = this.#zoomed?.frame;
    const same = (frame && rows[frame.depth]?.filter((box) => box.frame === frame)) ?? [];
    this.#rows = rows;
    this.#top = withAxis ? AXIS : 0;
    this.zoomTo(same.length === 1 ? same[0] : null);
  }

  /** @param {Box | null} box Null resets the zoom. */
  zoomTo(box) {
    this.#zoomed = this.#cursor = box;
    this.#view(box?.start ?? 0, box ? box.end - box.start : this.#whole);
  }

  /** Zooms to a frame's widest box, and takes the reader there. @param {Frame} frame */
  goTo(frame) {
    const boxes = this.#rows[frame.depth]?.filter((box) => box.frame === frame) ?? [];
    this.zoomTo(greatest(boxes, (box) => box.end - box.start) ?? null);
    this.element.focus({ preventScroll: true });
    this.#outline.scrollIntoView({ block: "center" });
  }

  get #whole() {
    return this.#rows[0]?.[0].end ?? 0;
  }

  /** @param {number} from @param {number} span */
  #view(from, span) {
    span = Math.min(Math.max(span, 1), this.#whole);
    this.#from = Math.min(Math.max(from, 0), this.#whole - span);
    this.#to = this.#from + span;
    this.draw();
  }

  /** @param {number} factor @param {number} around The position that stays where it is. */
  #magnify(factor, around) {
    this.#zoomed = null;
    if (factor < 1 || this.#to - this.#from > 1)
      this.#view(around - (around - this.#from) / factor, (this.#to - this.#from) / factor);
  }

  /** @param {number} position */
  #x(position) {
    return Math.min(Math.max((position - this.#from) / (this.#to - this.#from), 0), 1) * this.#width;
  }

  /** @param {Box} box */
  #y(box) {
    return this.#top + box.frame.depth * ROW;
  }

  draw() {
    this.#width = this.element.clientWidth;
    const slivers = new Slivers();
    const groups = [];
    for (const row of this.#rows) {
      for (let i = firstAfter(row, this.#from); i < row.length && row[i].start < this.#to; i++) {
        const box = row[i];
        const left = this.#x(box.start);
        const right = this.#x(box.end);
        if (right - left < NARROWEST) slivers.add(this.#owner.colour(box.frame), left, right, this.#y(box));
        else groups.push(this.#drawBox(box, left, right - left - 1));
      }
    }
    fill(this.#drawing, this.#top ? this.#drawAxis() : [], groups, slivers.paths(), this.#outline);
    this.#drawing.setAttribute("height", String(this.#top + this.#rows.length * ROW));
    this.#drawCursor();
    this.#owner.drawn(this.#to - this.#from < this.#whole || Boolean(this.#zoomed?.frame.parent));
  }

  /** @param {Box} box @param {number} x @param {number} width */
  #drawBox(box, x, width) {
    const y = this.#y(box);
    const room = Math.floor((width - 2 * PADDING) / LETTER);
    const group = svg(
      "g",
      { class: box.frame.depth < (this.#zoomed?.frame.depth ?? 0) ? "frame above" : "frame" },
      svg("rect", { class: this.#owner.colour(box.frame), x, y, width, height: ROW - 1, rx: 2 }),
      room >= 3 && svg("text", { x: x + PADDING, y: y + ROW - 6.5 }, fitted(box.frame.callable.name, room)),
    );
    this.#boxOf.set(group, box);
    return group;
  }

  #drawAxis() {
    if (!this.#whole) return [];
    return ticks(this.#from, this.#to, this.#width / 110).map((tick) => {
      const x = Math.round(this.#x(tick)) + 0.5;
      const label =
        x + LETTER * count(tick).length < this.#width && svg("text", { x: x + PADDING, y: 12 }, count(tick));
      return svg("g", { class: "tick" }, svg("line", { x1: x, x2: x, y2: "100%" }), label);
    });
  }

  #drawCursor() {
    const box = this.#cursor;
    const left = box ? this.#x(box.start) : 0;
    this.#outline.setAttribute("x", String(left));
    this.#outline.setAttribute("y", String(box ? this.#y(box) : 0));
    this.#outline.setAttribute("width", String(box ? Math.max(this.#x(box.end) - left - 1, 1) : 0));
  }

  /** @param {MouseEvent} event */
  #positionOf(event) {
    const x = event.clientX - this.#drawing.getBoundingClientRect().left;
    return this.#from + (x / this.#width) * (this.#to - this.#from);
  }

  /** @param {MouseEvent} event */
  #boxAt(event) {
    const drawn = this.#boxOf.get(/** @type {Element} */ (event.target).closest(".frame") ?? this.#drawing);
    if (drawn) return drawn;
    const y = event.clientY - this.#drawing.getBoundingClientRect().top;
    const row = this.#rows[Math.floor((y - this.#top) / ROW)] ?? [];
    const position = this.#positionOf(event);
    const box = row[firstAfter(row, position)];
    return box && this.#x(box.start) <= this.#x(position) + 1 ? box : null;
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const drag = event.buttons ? this.#drag : null;
    const span = this.#to - this.#from;
    if (drag && span < this.#whole && (drag.moved ||= Math.abs(event.clientX - drag.x) > 4)) {
      this.#drawing.setPointerCapture(event.pointerId);
      this.#zoomed = null;
      this.#view(drag.from - ((event.clientX - drag.x) / this.#width) * span, span);
    }
    this.#owner.point(drag?.moved ? null : this.#boxAt(event), event.clientX, event.clientY);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const box = this.#drag?.moved ? null : this.#boxAt(event);
    if (box) this.#choose(box, this.#drag?.isTouch ? event : null);
    this.#drag = null;
  }

  /** @param {Box} box @param {MouseEvent | null} tap */
  #choose(box, tap) {
    this.zoomTo(box);
    this.#owner.choose(box, tap);
  }

  /** A pinch on a touchpad comes as the wheel with Ctrl. @param {WheelEvent} event */
  #onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.#magnify(2 ** Math.min(Math.max(-event.deltaY / 100, -1), 1), this.#positionOf(event));
  }

  /** @param {Box} box @param {string} key @returns {Box | undefined} */
  #neighbour(box, key) {
    const step = key === "ArrowUp" ? -1 : Number(key === "ArrowDown");
    const row = this.#rows[box.frame.depth + step] ?? [];
    const first = firstAfter(row, box.start);
    if (!step) return row[first + (key === "ArrowLeft" ? -1 : 1)];
    // Down goes to the widest callee.
    let widest;
    for (let i = first; i < row.length && row[i].start < box.end; i++)
      if (!widest || row[i].end - row[i].start > widest.end - widest.start) widest = row[i];
    return widest;
  }

  /** @param {Box} box */
  #moveTo(box) {
    this.#cursor = box;
    if (box.end <= this.#from || box.start >= this.#to) {
      this.#zoomed = null;
      this.#view(box.start, this.#to - this.#from);
    }
    this.#drawCursor();
    this.#outline.scrollIntoView({ block: "nearest" });
    const { left, bottom } = this.#outline.getBoundingClientRect();
    this.#owner.point(box, left, bottom - ROW / 2);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#whole || event.ctrlKey || event.metaKey || event.altKey) return;
    const box = this.#cursor ?? this.#rows[0][0];
    const middle = (Math.max(box.start, this.#from) + Math.min(box.end, this.#to)) / 2;
    if (event.key.startsWith("Arrow")) this.#moveTo(this.#neighbour(box, event.key) ?? box);
    else if (event.key === "Enter" || event.key === " ") this.#choose(box, null);
    else if (event.key === "+" || event.key === "=") this.#magnify(2, middle);
    else if (event.key === "-") this.#magnify(0.5, middle);
    else return;
    event.preventDefault();
  }
}
