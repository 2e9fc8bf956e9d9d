// playground.js: the site that `make playground` has built.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  BORROW,
  DUMMY,
  PHONE,
  ROOT,
  assertFits,
  inSight,
  assertHas,
  grouped,
  output,
  pageTest,
  profileOf,
  saved,
  text,
  texts,
} from "./support.js";

/** @import { Page } from "puppeteer-core" */

const SITE = `${ROOT}/build/site`;
const index = () => `${SITE}/index.html`;
const own = profileOf(["--wasm", DUMMY, "--fn", "storage_loop", "--", "--iterations", "7"]);

/** Gives the page a file as its button would, and waits for the page to name it. @param {Page} page @param {string} file */
async function choose(page, file) {
  await (await page.$("input#file"))?.uploadFile(file);
  await page.waitForSelector(`#drop ::-p-text("${file.split("/").at(-1)}")`);
}

pageTest("each sample has its files, and its JSON opens as the same report", index, async (page) => {
  const samples = await page.$$eval("nav a", (links) => links.map((link) => `${link.getAttribute("href")}`));
  for (const kind of ["index", "suite", "deployment", "search"]) assert.ok(samples.includes(`${kind}.html`));
  const shown = () => texts(page, ".bar h1, .headline, .verdict, .caption, [role=treeitem], .suite td");
  for (const sample of samples) {
    await Promise.all([page.waitForNavigation(), page.click(`nav [href="${sample}"]`)]);
    const files = await page.$$eval("#downloads a", (links) => links.map((link) => link.getAttribute("href")));
    for (const file of [sample, ...files]) assert.ok(!fs.readFileSync(`${SITE}/${file}`, "utf8").includes(ROOT));
    const before = await shown();
    assert.ok(before.length > 2);
    await choose(page, `${SITE}/${files[0]}`);
    assert.equal(await text(page, "#problem"), "");
    assert.deepEqual(await shown(), before);
  }
});

pageTest("a visitor's profile takes the sample's place, however it was saved", index, async (page) => {
  const json = (/** @type {string} */ title) => JSON.stringify({ ...own, title }, null, 1).replaceAll("\n", "\r\n");
  const files = {
    plain: json("plain"),
    marked: `\ufeff${json("marked")}`,
    wide: Buffer.from(`\ufeff${json("wide")}`, "utf16le"),
  };
  for (const [name, content] of Object.entries(files)) {
    await choose(page, saved(`${name}.json`, content));
    assert.equal(await text(page, ".bar h1"), name);
    assertHas(await text(page, ".caption"), grouped(own.cpu));
  }
});

pageTest(
  "a scenario's profile, dragged in, offers its steps",
  index,
  async (page) => {
    const file = output("steps.json", BORROW.slice(0, 2));
    const steps = JSON.parse(fs.readFileSync(file, "utf8"));
    const session = await page.createCDPSession();
    const data = { items: [], files: [file], dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"]))
      await session.send("Input.dispatchDragEvent", { type, x: 400, y: 400, data });
    await page.locator("#steps [value=withdraw]").click();
    assert.deepEqual(await texts(page, "#steps label"), Object.keys(steps));
    assertHas(await text(page, ".caption"), grouped(steps.withdraw.cpu));
    const [chooser] = await Promise.all([page.waitForFileChooser(), page.click("#choose")]);
    await chooser.accept([saved("chosen.json", JSON.stringify(own))]);
    await page.waitForSelector("#steps [value='chosen.json']");
  },
  { only: "chromium" },
);

pageTest(
  "on a phone, the reason for refusing a file comes into sight",
  index,
  async (page) => {
    await assertFits(page);
    await page.$eval(".chart", (chart) => chart.scrollIntoView());
    await choose(page, saved("wrong.json", "[1]"));
    assert.ok(await inSight(page, "#problem"));
  },
  { viewport: PHONE },
);

pageTest("a file that is no sound profile gets its reason, and the report stays", index, async (page) => {
  const before = await text(page, "main");
  const reasons = {
    "it is not JSON": "root;a 12",
    "it is not a profile": "[1]",
    "its schema is 2": JSON.stringify({ ...own, schema: 2 }),
    "stacks[1] is damaged": JSON.stringify({ ...own, stacks: own.stacks.with(1, { ...own.stacks[1], parent: 1 }) }),
    "a part of the profile is missing": JSON.stringify({ ...own, findings: undefined }),
  };
  for (const [number, [reason, content]] of Object.entries(reasons).entries()) {
    await choose(page, saved(`bad${number}.json`, content));
    assertHas(await text(page, "#problem"), reason);
    assert.equal(await text(page, "main"), before);
  }
  const huge = saved("huge.json", "");
  fs.truncateSync(huge, 2 ** 28 + 1);
  await choose(page, huge);
  assertHas(await text(page, "#problem"), "larger than 256 MiB");
});
