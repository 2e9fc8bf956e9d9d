// suite.js: the page of `test`.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  PHONE,
  ROOT,
  assertFits,
  assertHas,
  assertShows,
  grouped,
  jsonOf,
  output,
  pageTest,
  press,
  scratch,
  text,
  texts,
} from "./support.js";

/** @import { Page } from "puppeteer-core" */

const RECORDING = "fixtures/recording";
const TESTS = ["test", "--recording", RECORDING];
const ROW = ".suite tbody tr";

/** @type {import("../../src/out/web/suite_data.js").Suite} */
const suite = jsonOf(TESTS);
const file = output("suite.html", TESTS);
const nameOf = (/** @type {{contract: string, function: string}} */ row) => `${row.contract}::${row.function}`;

/** The figures of a column, by the row. @param {Page} page @param {string} title */
async function column(page, title) {
  return (await texts(page, `.suite [data-title="${title}"]`)).map((cell) => Number(cell.replace(/\D/g, "")));
}

pageTest(
  "a suite's table has each function's spread, in any metric and order",
  () => file,
  async (page) => {
    const fee = Math.max(...suite.functions.map((row) => row.max?.fee ?? 0));
    assertHas(await text(page, ".totals"), grouped(fee));
    assertHas(await text(page, "main"), suite.uncalled[0].function, suite.unpriced[0].function);
    for (const metric of ["cpu", "fee"]) {
      await page.click(`[value=${metric}]`);
      const most = suite.functions.map((row) => row.max?.[metric] ?? 0);
      assert.deepEqual(
        await column(page, "Most"),
        most.sort((a, b) => b - a),
      );
    }
    await page.click(".suite th ::-p-text(Least)");
    const least = suite.functions.map((row) => row.min?.fee ?? 0);
    assert.deepEqual(
      await column(page, "Least"),
      least.sort((a, b) => b - a),
    );
    for (const row of suite.functions) {
      const cells = (await texts(page, ROW)).find((line) => line.startsWith(`${nameOf(row)}|`));
      assert.equal(cells?.includes("≥"), Boolean(row.max) && !row.complete);
    }
  },
);

pageTest(
  "a row opens its dearest call, and Back returns to the table as it was",
  () => file,
  async (page) => {
    const row = suite.functions.find((each) => nameOf(each) === "bank::deposit");
    const call = jsonOf([...TESTS, "--only", row?.dearest ?? ""]);
    await page.type(".suite [type=search]", "bank::deposit");
    await page.focus(`${ROW} .name`);
    await press(page, "Enter");
    await page.waitForSelector(".back");
    assertHas(await text(page, ".caption"), grouped(row?.max?.cpu));
    assert.equal((await texts(page, "[role=treeitem]")).length, call.trace.length);
    assert.equal((await texts(page, ".findings li")).length, call.findings.length);
    assert.equal((await texts(page, ".notes li")).length, call.assumptions.length);
    await page.click(".rankings .place");
    await assertShows(page, await text(page, ".rankings .place"));

    await page.click(".back");
    await page.waitForSelector(`${ROW} .name:focus`);
    assert.equal((await texts(page, ROW)).length, 1);
    await page.evaluate(() => history.forward());
    await page.waitForSelector(".back");
    await page.reload();
    await page.waitForSelector(".back");
    assertHas(await text(page, ".caption"), grouped(row?.max?.cpu));
  },
);

pageTest(
  "the source has each line's dearest cost, and a call that is left out has its command",
  () => file,
  async (page) => {
    const line = suite.lines.reduce((a, b) => (Number(b.max.cpu) > Number(a.max.cpu) ? b : a));
    await assertShows(page, `${line.file}:${line.line}`);
    assert.equal(await text(page, ".listing [aria-current] td"), grouped(line.max.cpu));

    const call = suite.calls.findLast(({ id }) => !suite.functions.some((row) => row.dearest === id));
    await page.click("[value=calls]");
    await page.type(".suite [type=search]", call?.id ?? "");
    await page.click(`${ROW} .name`);
    assertHas(await text(page, ".about"), `--only ${call?.id}`, grouped(call?.totals.cpu), grouped(call?.totals.fee));
  },
);

pageTest(
  "on a phone a suite fits, and a tap opens a call",
  () => file,
  async (page) => {
    for (const table of ["calls", "lines", "functions"]) {
      await page.click(`[value=${table}]`);
      await assertFits(page);
    }
    await page.tap(`${ROW} .name`);
    await page.waitForSelector(".back");
    await assertFits(page);
  },
  { viewport: PHONE },
);

/** The recording, with each test run many times. */
function largeSuite() {
  const folder = scratch("large");
  const file = scratch("large.html");
  if (fs.existsSync(file)) return file;
  fs.cpSync(`${ROOT}/${RECORDING}`, folder, { recursive: true });
  for (const name of fs.readdirSync(folder).filter((each) => each.endsWith(".journal")))
    for (let copy = 1; copy * suite.calls.length < 10_000; copy++)
      fs.linkSync(`${folder}/${name}`, `${folder}/${copy}-${name}`);
  return output("large.html", TESTS.with(-1, folder));
}

pageTest("a suite of 10,000 calls is under 10 MB, and needs few elements", largeSuite, async (page) => {
  assert.ok(fs.statSync(largeSuite()).size < 10e6);
  assert.match(await text(page, ".outcome"), /10,\d{3} calls/);
  await page.click("[value=calls]");
  assert.equal((await column(page, "Cost"))[0], Math.max(...suite.calls.map((call) => Number(call.totals.cpu))));
  assert.ok((await page.$$("*")).length < 3000);
});
