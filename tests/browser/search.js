// search.js: the page of `--search`.
import assert from "node:assert/strict";
import {
  PHONE,
  assertFits,
  assertHas,
  grouped,
  inSight,
  jsonOf,
  output,
  pageTest,
  press,
  scratch,
  text,
  texts,
} from "./support.js";

/** @param {string} fixture @param {string} step */
const searching = (fixture, step) => [
  "run",
  `fixtures/${fixture}/${fixture}.scenario`,
  "--only",
  step,
  "--search",
  "--save-case",
  scratch(step),
];

const club = output("club.html", searching("club", "pay_out"));
/** @type {import("../../src/out/web/search.js").Search} */
const {
  grows_with: [growth],
  limits,
} = jsonOf(searching("club", "pay_out"));

pageTest(
  "a search opens on its break, and plots the growth against that limit",
  () => club,
  async (page) => {
    assertHas(await text(page, ".banner"), growth.verdict, growth.ending);
    assert.ok((await page.$("[value=write_entries]:checked")) && (await inSight(page, ".plot")));
    assertHas(await text(page, ".plot"), `limit ${limits.write_entries}`, `breaks at ${growth.breaks_at?.value}`);
    assert.equal((await page.$$(".plot circle")).length, growth.points.length);

    await page.click("[value=instructions]");
    await page.focus(".plot");
    await press(page, "ArrowRight", "ArrowRight");
    assertHas(await text(page, ".tooltip"), "After 1 call|", grouped(growth.points[1].totals.cpu));
  },
);

const QUOTE = searching("planted", "quote");

pageTest(
  "on a phone, a search shows the arguments that break a call",
  () => output("quote.html", QUOTE),
  async (page) => {
    const { worst } = jsonOf(QUOTE);
    assertHas(await text(page, ".banner.bad"), worst.verdict);
    assertHas((await texts(page, ".arguments li")).join(), worst.args.kind, worst.args.size);
    assertHas(await text(page, "tbody"), grouped(worst.totals.cpu));
    const [line] = worst.grown;
    assertHas(await text(page, "[aria-label^=Where] tbody tr"), `${line.file}:${line.line}`, grouped(line.after));
    await assertFits(page);
  },
  { viewport: PHONE },
);

const ALL = ["run", "fixtures/planted/planted.scenario", "--search", "--runs", "600", "--save-case", scratch("all")];

pageTest(
  "several searches open on their ranking, where a click leads to one and Back returns",
  () => output("searches.html", ALL),
  async (page) => {
    /** @type {import("../../src/out/web/search.js").Searches} */
    const { searches } = jsonOf(ALL);
    const names = searches.map((search) => search.name);
    assert.deepEqual(await texts(page, "tbody .name"), names);
    assertHas(await text(page, "tbody tr"), searches[0].summary);
    await assertFits(page);
    await page.click("tbody tr:nth-child(2) .name");
    assertHas(await text(page, "h1"), `What makes ${searches[1].title} dearer`);
    await page.click(".back");
    await page.waitForSelector("tbody .name");
    assert.deepEqual(await texts(page, "tbody .name"), names);
  },
  { viewport: PHONE },
);
