// read.js: reads a visitor's file, and checks it so that a damaged one gets a message and not a wrong picture.

/** @import { Profile } from "../src/out/web/data.js" */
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

/** @param {Profile} profile */
function check(profile) {
  if (profile.schema !== SCHEMA) throw new Error(`its schema is ${profile.schema}, and this page reads ${SCHEMA}.`);
  const { functions, stacks } = profile;
  /** @type {Record<string, (row: any, index: number) => boolean>} */
  const tables = {
    metrics: (row) => typeof row.name === "string",
    functions: (row) => typeof row.name === "string" && isCost(row.self) && isCost(row.total),
    stacks: (row, i) => (!i || isBelow(row.parent, i)) && isBelow(row.function, functions.length) && isCost(row.self),
    timeline: (row) => isBelow(row.stack, stacks.length) && isCost(row.self),
    lines: (row) => isBelow(row.function, functions.length) && isCost(row.self) && isCost(row.total),
  };
  for (const [name, isSound] of Object.entries(tables)) {
    const rows = Reflect.get(profile, name);
    if (!Array.isArray(rows)) throw new Error(`it has no "${name}". ${HOW}`);
    const index = rows.findIndex((row, i) => !row || !isSound(row, i));
    if (index >= 0) throw new Error(`${name}[${index}] is damaged. ${HOW}`);
  }
}

/** One profile, or those of a scenario's steps. @param {File} file @returns {Promise<Loaded[]>} */
export async function readReports(file) {
  if (file.size > SIZE_LIMIT_MIB * 2 ** 20) throw new Error(`it is larger than ${SIZE_LIMIT_MIB} MiB.`);
  const text = await textOf(file);
  let json;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new Error(`it is not JSON (${/** @type {Error} */ (cause).message}). ${HOW}`, { cause });
  }
  /** @type {[string, any][]} */
  const named = typeof json?.schema === "number" ? [[file.name, json]] : Object.entries(json ?? {});
  if (!named.length || !named.every(([, each]) => each?.schema)) throw new Error(`it is not a profile. ${HOW}`);
  for (const [, profile] of named) check(profile);
  return named.map(([name, report]) => ({ name, label: name, view: "profile", report }));
}
