// data.js: the shapes of what the profiler puts into a page. A Profile is the JSON profile, and a Graph a part of it.

/**
 * @typedef {Record<string, number | undefined>} Cost By the name of a metric. A zero may be left out.
 * @typedef {{file?: string | null, line?: number | null}} Place
 * @typedef {{name: string, label: string, unit: string, resource: string | null}} Metric
 * @typedef {{name: string, kind: string}} Callable
 * @typedef {Place & {parent?: number | null, function: number, inlined?: boolean, self: Cost, before?: Cost}} Stack
 * @typedef {{stack: number, self: Cost}} Segment
 */

/**
 * @typedef {object} Graph In a comparison every stack has a `before`.
 * @property {string} title
 * @property {Metric[]} metrics
 * @property {Record<string, number | undefined>} limits By resource.
 * @property {Callable[]} functions
 * @property {Stack[]} stacks The root is first, and a parent comes before its children.
 * @property {Segment[]} [timeline]
 * @property {string[]} [lower_bounds] The metrics whose figures leave work out.
 * @property {string[]} [lower_bounds_before]
 * @property {string[]} [alerts] What a reader must know before any figure, such as a failure.
 * @property {string[]} assumptions
 */

/**
 * @typedef {Callable & Place & {calls: number, self: Cost, total: Cost}} FunctionRow
 * @typedef {{file: string, line: number, function: number, hits: number, self: Cost, total: Cost}} LineRow
 * @typedef {{iterations: number, cpu: number, mem: number}} Charge
 * @typedef {{name: string, calls: number, cpu: number, mem: number, cost_types: Record<string, Charge>}} HostRow
 * @typedef {Place & {kind: string, cpu: number, message: string, saving?: {cpu: number, fee: number}, saves_at_most?: boolean}} Finding
 * @typedef {{file: string, state: string, text: string | null}} SourceFile
 * @typedef {Record<string, number>} Fee
 * @typedef {{name: string, bytes: number, fee: number}} CodePart
 * @typedef {{upload: Fee, create: Fee, rent_per_year: number, bytes: number, parts: CodePart[]}} Deployment
 */

/**
 * @typedef {object} StepFacts
 * @property {string} kind
 * @property {number} depth
 * @property {string | null} contract
 * @property {string} text
 * @property {Cost} total
 * @property {number | null} [stack]
 * @property {number | null} [entry]
 * @property {string} [outcome] A call's result, or an error.
 * @property {unknown} [error]
 * @property {boolean} [rolled_back]
 * @typedef {StepFacts & Place} Step
 */

/**
 * @typedef {object} EntryFacts
 * @property {string} key
 * @property {string | null} contract
 * @property {string | null} durability
 * @property {string} access
 * @property {string} action What the call did to it, in a word.
 * @property {string | null} lives For how long, in words.
 * @property {number | null} bytes_before
 * @property {number | null} bytes
 * @property {number | null} live_until_before
 * @property {number | null} live_until
 * @property {number} fee
 * @property {number} rent
 * @property {number | null} rent_per_year
 * @property {number | null} [stack]
 * @typedef {EntryFacts & Place} Entry
 */

/**
 * @typedef {object} Details
 * @property {number} schema
 * @property {string | null} verdict
 * @property {boolean} ok
 * @property {string | null} [refusal] The rule by which a validator would fail the transaction.
 * @property {boolean} [complete]
 * @property {string | null} result_text
 * @property {string | null} cause
 * @property {string[]} hints
 * @property {(Place & {name: string})[]} stack
 * @property {number} cpu
 * @property {number} mem
 * @property {number} mem_allocated
 * @property {number} cpu_simulated
 * @property {Record<string, Charge>} cost_types
 * @property {Cost} totals
 * @property {Record<string, number>} resources
 * @property {(Place & {resource: string, used: number, limit: number})[]} limits_exceeded
 * @property {Fee} fee
 * @property {string} settings
 * @property {Deployment} [deploy]
 * @property {Step[]} [trace]
 * @property {number} [trace_omitted] How many steps a long trace lacks.
 * @property {number | null} [trace_gap] The step that they come before.
 * @property {Entry[]} [entries]
 * @property {Finding[]} findings
 * @property {FunctionRow[]} functions
 * @property {LineRow[]} lines
 * @property {HostRow[]} host_functions
 * @property {SourceFile[]} sources
 */

/** @typedef {Omit<Graph, "functions"> & Details} Profile */

/**
 * @typedef {object} FlameStyle What the live graph shares with the still one. Lengths are in pixels.
 * @property {number} row
 * @property {number} padding
 * @property {number} letter
 * @property {number[]} shades The tenths of its box at which a change is drawn one shade deeper.
 * @property {Record<string, string>} kinds The legend, by the class of a box.
 * @property {Record<string, string>} changes The same, in a comparison.
 */

/**
 * @typedef {object} PageData
 * @property {string} view Which kind of report this is.
 * @property {any} report
 * @property {string} metric The name of the one to show first.
 * @property {Metric[]} metrics
 * @property {Record<string, string>} resource_labels
 * @property {Record<string, string>} fee_labels
 * @property {FlameStyle} flame
 */

/** @type {PageData} */
export const PAGE = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {Cost | null | undefined} cost @param {{name: string}} metric */
export function amount(cost, metric) {
  return cost?.[metric.name] ?? 0;
}

/**
 * The network's limit on a metric, or 0. Memory has none: its metric sums all that was allocated, and its limit is on
 * the peak. Nor has a deployment, whose costs are the sum of two transactions'.
 * @param {{limits: Graph["limits"], deploy?: Deployment}} report @param {Metric} metric
 */
export function limitOf({ limits, deploy }, { resource }) {
  return resource && !deploy && resource !== "mem_bytes" ? (limits[resource] ?? 0) : 0;
}

/** @param {Place} a @param {Place} b */
export const samePlace = (a, b) => Boolean(a.line) && a.line === b.line && a.file === b.file;

/** The first of those with the greatest measure. @template T @param {T[]} items @param {(item: T) => number} measure */
export function greatest(items, measure) {
  return items.reduce((best, item) => (measure(item) > measure(best ?? item) ? item : best), items.at(0));
}
