// data.js: the shapes of what the profiler puts into a page. A Profile is the JSON profile, and a Graph a part of it.

/**
 * @typedef {Record<string, number | undefined>} Cost By the name of a metric. A zero may be left out.
 * @typedef {{file?: string | null, line?: number | null}} Place
 * @typedef {{name: string, label: string, unit: string, resource: string | null}} Metric
 * @typedef {{name: string, kind: string}} Callable
 * @typedef {Place & {parent?: number | null, function: number, self: Cost, before?: Cost}} Stack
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
 */

/**
 * @typedef {Callable & Place & {calls: number, self: Cost, total: Cost}} FunctionRow
 * @typedef {{file: string, line: number, function: number, hits: number, self: Cost, total: Cost}} LineRow
 * @typedef {{iterations: number, cpu: number, mem: number}} Charge
 * @typedef {{name: string, calls: number, cpu: number, mem: number, cost_types: Record<string, Charge>}} HostRow
 * @typedef {Place & {kind: string, cpu: number, message: string}} Finding
 * @typedef {{file: string, state: string, text: string | null}} SourceFile
 */

/**
 * @typedef {object} Details
 * @property {number} schema
 * @property {string | null} verdict
 * @property {boolean} ok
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
 * @property {Record<string, number>} fee
 * @property {Finding[]} findings
 * @property {string[]} assumptions
 * @property {FunctionRow[]} functions
 * @property {LineRow[]} lines
 * @property {HostRow[]} host_functions
 * @property {SourceFile[]} sources
 */

/**
 * @typedef {Omit<Graph, "functions"> & Details} Profile
 * @typedef {{resource_labels: Record<string, string>, fee_labels: Record<string, string>}} Labels
 */

/** @returns {any} */
export function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

/** @param {Cost | undefined} cost @param {Metric} metric */
export function amount(cost, metric) {
  return cost?.[metric.name] ?? 0;
}

/** The network's limit, or 0. @param {Graph} graph @param {Metric} metric */
export function limitOf(graph, metric) {
  return graph.limits[metric.resource ?? ""] ?? 0;
}
