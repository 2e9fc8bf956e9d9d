// trace.js: the report's trace and entries, and the ways between a step, an entry, a frame and a line.
import assert from "node:assert/strict";
import {
  BORROW,
  DUMMY,
  PHONE,
  assertFits,
  assertHas,
  assertShows,
  box,
  clickBox,
  grouped,
  inSight,
  output,
  pageTest,
  press,
  profileOf,
  text,
  texts,
} from "./support.js";

/** @import { Page } from "puppeteer-core" */

const STEP = "[role=treeitem]";
const ENTRY = "[aria-label=Entries] tbody tr";

const { trace = [], entries = [] } = profileOf(BORROW);
const borrow = output("trace.html", BORROW);

/** @param {Page} page */
const stepTexts = async (page) => (await texts(page, `${STEP} code`)).map((line) => line.split("|")[0]);

/** @param {Page} page @param {string} label */
const follow = (page, label) => page.click(`.leads ::-p-text(${label})`);

pageTest(
  "the trace has every step with its cost, folds, and can be searched",
  () => borrow,
  async (page) => {
    const all = trace.map((step) => step.text);
    assert.deepEqual(await stepTexts(page), all);
    assert.equal(await text(page, `${STEP} .cost`), grouped(trace[0].total.cpu));

    await page.click(`${STEP}[aria-expanded] .fold`);
    assert.deepEqual(
      await stepTexts(page),
      trace.filter(({ depth }) => !depth).map((step) => step.text),
    );
    await page.type(".activity [type=search]", "TRANSFER");
    const found = await texts(page, `${STEP}:not(.around)`);
    assert.equal(found.length, all.filter((line) => /transfer/i.test(line)).length);
    assertHas(await text(page, `${STEP}.around`), "borrow(");
  },
);

pageTest(
  "the keyboard moves through the trace, folds it and chooses a step",
  () => borrow,
  async (page) => {
    const call = trace.findIndex(({ kind, depth }) => kind === "call" && depth === 1);
    await page.focus(".activity [type=search]");
    await press(page, "Tab", ...Array(call + 1).fill("ArrowDown"));
    assertHas(await text(page, ":focus"), trace[call + 1].text);
    await press(page, "ArrowLeft", "ArrowLeft");
    assertHas(await text(page, '[aria-expanded="false"]:focus'), trace[call].text);
    await press(page, "ArrowRight", "Enter");
    assert.equal((await stepTexts(page)).length, trace.length);
    await assertShows(page, `${trace[call].file}:${trace[call].line}`);
  },
);

pageTest(
  "a step, an entry, a frame and a line each lead to the others",
  () => borrow,
  async (page) => {
    const index = trace.findIndex(({ kind, text }) => kind === "write" && text.includes("Position"));
    const step = trace[index];
    const entry = entries[Number(step.entry)];
    await page.click(`${STEP}:nth-child(${index + 1}) code`);
    await assertShows(page, `${step.file}:${step.line}`);

    await follow(page, "Entry");
    assert.equal((await texts(page, ENTRY)).length, 1);
    assertHas(await text(page, ENTRY), entry.key, grouped(entry.fee));
    assert.ok(await inSight(page, ENTRY));

    await page.click(`${ENTRY} .name`);
    await follow(page, "step");
    const touching = trace.filter((each) => each.entry === step.entry).map((each) => each.text);
    assert.deepEqual(await texts(page, `${STEP}:not(.around) code`), touching);

    await follow(page, "Frame");
    assert.ok((await inSight(page, ".chart")) && (await page.$(".chart:focus")));
    assert.equal((await box(page, "[host] put_contract_data")).width, (await box(page, "root")).width);

    await press(page, "Escape");
    await clickBox(page, "vault::risk::covered_debt");
    await follow(page, "steps");
    const calls = async () => (await stepTexts(page)).filter((line) => line.includes(".price(")).length;
    assert.equal(await calls(), 5);
    await page.click('.listing [data-line="24"] button');
    await follow(page, "steps");
    assert.equal(await calls(), 1);
    await page.click(".narrowed button");
    assert.equal((await stepTexts(page)).length, trace.length);
  },
);

pageTest(
  "on a phone the trace and the entries fit, and a tap on a step shows it",
  () => borrow,
  async (page) => {
    await assertFits(page);
    await page.tap(`${STEP} code`);
    await page.waitForSelector(".inspector.open");
    assert.equal(await text(page, ".about strong"), trace[0].text);
    await page.tap(".leads button");
    await page.waitForSelector(".inspector:not(.open)");
    await page.click("[value=entries]");
    await assertFits(page);
  },
  { viewport: PHONE },
);

const MANY = ["--wasm", DUMMY, "--fn", "storage_loop", "--", "--iterations", "400"];

pageTest(
  "a long trace draws its first steps, and search finds the rest",
  () => output("long.html", MANY),
  async (page) => {
    const { trace = [] } = profileOf(MANY);
    assert.ok(trace.length > 400);
    assert.equal((await stepTexts(page)).length, 200);
    const last = trace.findLast(({ kind }) => kind === "write")?.text ?? "";
    await page.type(".activity [type=search]", last.slice(-12));
    assert.ok((await stepTexts(page)).includes(last));
  },
);
