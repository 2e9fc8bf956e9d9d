// suite_data.js: the shape of a suite's JSON, and the way back to it from the smaller form that html_suite.c writes.
import { PAGE } from "./data.js";

/** @import { Cost, Finding, Place, Profile, SourceFile } from "./data.js" */

/**
 * @typedef {{contract: string, function: string}} Export
 * @typedef {Export & Place & {id: string, test: string}} Site The place is in the test.
 * @typedef {Site & {ok: boolean, complete: boolean, totals: Cost, assumptions: string[]}} Call
 * @typedef {Site & {reason: string}} Remark
 * @typedef {{file: string, line: number, calls: number, max: Cost, dearest: string}} SuiteLine
 */

/**
 * @typedef {object} Spread
 * @property {number} calls
 * @property {number} failed
 * @property {boolean} complete
 * @property {Cost | null} min Null if no call succeeded.
 * @property {Cost | null} median
 * @property {Cost | null} max
 * @property {string} dearest
 * @property {{resource: string, used: number, limit: number} | null} nearest_limit
 * @typedef {Export & Spread} SuiteFunction
 */

/**
 * @typedef {object} Suite The optional keys are those that only a page has.
 * @property {string} title
 * @property {boolean} ok
 * @property {boolean} tests_passed
 * @property {SuiteFunction[]} functions
 * @property {Call[]} calls
 * @property {Remark[]} bugs Calls that would not do on the network what they did in their tests.
 * @property {Remark[]} unpriced
 * @property {(Finding & {id: string, calls: number})[]} findings Each as the call that would save most has it.
 * @property {{contract: string, bytes: number, upload_fee: number, rent_per_year: number}[]} deployments
 * @property {Export[]} uncalled
 * @property {SuiteLine[]} lines
 * @property {SourceFile[]} sources
 * @property {string[]} notes
 * @property {string} [command]
 * @property {number} [bug_count] A page has only the first of each list.
 * @property {number} [unpriced_count]
 * @property {string} [gate] What holding it to its baseline said.
 * @property {Record<string, string | undefined>} [profiles] By id, deflated and in base64.
 */

/** @param {{suite: Suite, texts: string[], calls: any[][]}} packed @returns {Suite} */
export function unpackSuite({ suite, texts, calls, ...rest }) {
  const unpacked = calls.map(([id, test, contract, name, file, line, ok, complete, totals, assumptions]) => ({
    id,
    test: texts[test],
    contract: texts[contract],
    function: texts[name],
    file: texts[file],
    line,
    ok,
    complete,
    totals: Object.fromEntries(PAGE.metrics.map((metric, i) => [metric.name, totals[i]])),
    assumptions: assumptions.map((/** @type {number} */ text) => texts[text]),
  }));
  return { ...suite, ...rest, calls: unpacked };
}

/** @param {Suite} suite @param {string} id */
export const holdsProfile = ({ profiles = {} }, id) => Object.hasOwn(profiles, id);

/** @param {Suite} suite @param {string} id @returns {Promise<Profile>} */
export async function unpackProfile({ profiles, sources }, id) {
  const bytes = Uint8Array.from(atob(profiles?.[id] ?? ""), (character) => character.charCodeAt(0));
  const profile = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const files = new Set(profile.lines.map((/** @type {Place} */ row) => row.file));
  return { ...profile, sources: sources.filter(({ file }) => files.has(file)) };
}

/** @param {Export} row */
export const exportName = (row) => `${row.contract}::${row.function}`;
