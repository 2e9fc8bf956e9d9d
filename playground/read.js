// read.js: reads a visitor's file, and checks it so that a damaged one gets a message and not a wrong picture.

/** @typedef {{name: string, label: string, view: string, report: any}} Loaded */

const SCHEMA = 1;
const SIZE_LIMIT_MIB = 256;
const HOW = "Make one with --output profile.json.";

/** Windows PowerShell saves redirected output as UTF-16. @param {File} file */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
}

/** @param {unknown} index @param {number} end */
const isBelow = (index, end) => Number.isInteger(index) && Number(index) >= 0 && Number(index) < end;

/** @param {unknown} cost */
const isCost = (cost) => cost instanceof Object && Object.values(cost).every((value) => isBelow(value, Infinity));

/**
 * For each view, the list by which its JSON is known, and a test of the rows of each list that it draws.
 * @type {Record<string, {mark: string, lists: Record<string, (row: any, index: number, report: any) => boolean>}>}
 */
const SHAPES = {
  profile: {
    mark: "stacks",
    lists: {
      metrics: (row) => typeof row.name === "string",
      functions: (row) => typeof row.name === "string" && isCost(row.self) && isCost(row.total),
      stacks: (row, i, { functions }) =>
        (!i || isBelow(row.parent, i)) && isBelow(row.function, functions.length) && isCost(row.self),
      timeline: (row, _, { stacks }) => isBelow(row.stack, stacks.length) && isCost(row.self),
      lines: (row, _, { functions }) =>
        isBelow(row.function, functions.length) && isCost(row.self) && isCost(row.total),
    },
  },
  suite: {
    mark: "uncalled",
    lists: {
      functions: (row) => [row.min, row.median, row.max].every((cost) => cost === null || isCost(cost)),
      calls: (row) => typeof row.id === "string" && isCost(row.totals),
      lines: (row) => isCost(row.max),
    },
  },
  search: {
    mark: "grows_with",
    lists: {
      grows_with: (row) =>
        row.points?.length > 0 && row.points.every((/** @type {any} */ point) => isCost(point?.resources)),
    },
  },
};

/** @param {string} name @param {any} report @returns {Loaded} */
function checked(name, report) {
  if (report?.schema && report.schema !== SCHEMA)
    throw new Error(`its schema is ${report.schema}, and this page reads ${SCHEMA}.`);
  const view = Object.keys(SHAPES).find((each) => report?.schema && SHAPES[each].mark in report);
  if (!view) throw new Error(`it is not a profile, a suite or a search. ${HOW}`);
  for (const [list, isSound] of Object.entries(SHAPES[view].lists)) {
    const rows = report[list];
    if (!Array.isArray(rows)) throw new Error(`it has no "${list}". ${HOW}`);
    const index = rows.findIndex((row, i) => !row || !isSound(row, i, report));
    if (index >= 0) throw new Error(`${list}[${index}] is damaged. ${HOW}`);
  }
  return { name, label: name, view, report };
}

/** One report, those of a scenario's steps, or several searches. @param {string} name @param {any} json @returns {[string, any][]} */
function reportsIn(name, json) {
  if (Array.isArray(json?.searches) && json.searches.length)
    return json.searches.map((/** @type {any} */ search) => [search?.id ?? search?.title, { ...json, ...search }]);
  const steps = typeof json?.schema === "number" ? [] : Object.entries(json ?? {});
  return steps.length ? steps : [[name, json]];
}

/** @param {File} file @returns {Promise<Loaded[]>} */
export async function readReports(file) {
  if (file.size > SIZE_LIMIT_MIB * 2 ** 20) throw new Error(`it is larger than ${SIZE_LIMIT_MIB} MiB.`);
  const text = await textOf(file);
  let json;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error(`it is not JSON (${/** @type {Error} */ (cause).message}). ${HOW}`, { cause });
  }
  return reportsIn(file.name, json).map(([name, report]) => checked(name, report));
}
