// report.js: what the HTML report has beside the flame graph.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  BORROW,
  DUMMY,
  ROOT,
  assertHas,
  box,
  boxes,
  clickBox,
  grouped,
  hover,
  output,
  pageTest,
  press,
  profileOf,
  saved,
  text,
  texts,
} from "./support.js";

/** @import { Page } from "puppeteer-core" */

const TOWER = ["--wasm", "fixtures/wasm/findings.wasm", "--fn", "tower", "--", "--stairs", "22"];
const PANIC = ["--wasm", DUMMY, "--fn", "panic_after", "--", "--iterations", "100"];
const TABLE = ".rankings > :first-child";

const profile = profileOf(BORROW);
const borrow = output("report.html", BORROW);

/** Checks that the drawer shows a line as it is on disk, in sight. @param {Page} page @param {string} place */
async function assertShows(page, place) {
  const [file, line] = place.split(":");
  const shown = await page.$eval(".listing [aria-current]", (row) => {
    const { top, height } = row.getBoundingClientRect();
    const inSight = row.contains(document.elementFromPoint(20, top + height / 2));
    return { line: row.querySelector("th")?.textContent, code: row.lastChild?.textContent, inSight };
  });
  const code = fs.readFileSync(`${ROOT}/${file}`, "utf8").split("\n")[Number(line) - 1];
  assert.deepEqual(shown, { line, code, inSight: true });
}

pageTest(
  "the summary has the totals, the limits and the assumptions",
  () => borrow,
  async (page) => {
    const { cpu, cpu_simulated, mem, fee, resources, limits } = profile;
    const figures = [cpu, cpu_simulated, mem, fee.total, limits.instructions].map(grouped);
    assertHas(
      await text(page, ".totals"),
      ...figures,
      `${grouped(resources.write_bytes)}|of ${grouped(limits.write_bytes)}`,
    );
    assertHas(await text(page, ".outcome"), `Returned|${profile.result_text}`);
    assertHas(
      (await text(page, ".notes")).replaceAll("|", ""),
      ...profile.assumptions.map((line) => line.replaceAll("`", "")),
    );
  },
);

pageTest(
  "the metric switch redraws the graph, the timeline and the tables",
  () => borrow,
  async (page) => {
    for (const view of ["flame", "timeline"]) {
      await page.click(`[value=${view}]`);
      for (const { name, unit } of profile.metrics) {
        await page.click(`[name=metric][value=${name}]`);
        assertHas(await hover(page, "root"), `|${grouped(profile.totals[name])} ${unit}`);
        const most = Math.max(...profile.lines.map((row) => row.self[name] ?? 0));
        assert.equal(await text(page, `${TABLE} td:nth-child(3)`), grouped(most));
      }
    }
  },
);

pageTest(
  "--metric is shown first, and arrow keys switch it",
  () => output("fee.html", [...BORROW, "--metric", "fee"]),
  async (page) => {
    assertHas(await text(page, ".caption"), `${grouped(profile.fee.total)} stroops`);
    await press(page, "Tab", "ArrowRight");
    assertHas(await text(page, ".caption"), `Skipped CPU: ${grouped(profile.totals.skipped)}`);
  },
);

pageTest(
  "the timeline keeps calls apart, and zooms and pans",
  () => borrow,
  async (page) => {
    await page.click("[value=timeline]");
    const label = /^(price_oracle::)?PriceOracle::price$/;
    const calls = (await boxes(page)).filter((each) => label.test(each.label));
    assert.equal(calls.length, profile.functions.find((row) => label.test(row.name))?.calls);

    await hover(page, "root");
    await page.keyboard.down("Control");
    await page.mouse.wheel({ deltaY: -100 });
    await page.keyboard.up("Control");
    await page.waitForSelector(".reset:enabled");
    const zoomed = await texts(page, ".tick");
    assert.notEqual(zoomed[0], "0");
    await page.mouse.down();
    await page.mouse.move(1270, (await box(page, "root")).y + 10, { steps: 2 });
    await page.mouse.up();
    assert.ok(parseInt((await text(page, ".tick")).replaceAll(",", "")) < parseInt(zoomed[0].replaceAll(",", "")));
  },
);

pageTest(
  "a click on a frame opens the source at its line",
  () => borrow,
  async (page) => {
    for (const label of ["vault::risk::covered_debt", "[host] call", "price_oracle::PriceOracle::price"]) {
      const [place] = /fixtures[^|]*/.exec(await hover(page, label)) ?? [""];
      await clickBox(page, label);
      await assertShows(page, place);
      assert.equal(await text(page, ".neighbours h3"), label);
      assert.ok(
        (await box(page, label)).y < (await page.$eval(".drawer", (drawer) => drawer.getBoundingClientRect().top)),
      );
      await press(page, "Escape");
    }
    assert.ok(await page.$(".drawer[hidden]"));
  },
);

pageTest(
  "tables sort, filter and grow",
  () => borrow,
  async (page) => {
    const calls = async () => (await texts(page, `${TABLE} td:last-child`)).map(Number);
    const all = profile.functions
      .filter((row) => row.total.cpu)
      .map((row) => row.calls)
      .sort((a, b) => b - a);
    await page.click("[value=functions]");
    await page.click(`${TABLE} th:last-child button`);
    assert.deepEqual(await calls(), all.slice(0, 15));
    await press(page, "Enter");
    while (await page.$(`${TABLE} .more:not([hidden])`)) await page.click(`${TABLE} .more`);
    assert.deepEqual(await calls(), all.reverse());

    await page.type(`${TABLE} [type=search]`, "covered_");
    await page.click(`${TABLE} .name`);
    const total = profile.functions.find((row) => row.name === "vault::risk::covered_debt")?.total.cpu;
    assert.deepEqual(await texts(page, "[aria-label=Callers] tbody tr"), [`vault::Vault::borrow|${grouped(total)}`]);
    assertHas(await text(page, "[aria-label=Callees] tbody tr"), "OracleClient::price");
  },
);

pageTest(
  "a finding opens its line, and recursion is counted once",
  () => output("tower.html", TOWER),
  async (page) => {
    const { findings, functions } = profileOf(TOWER);
    assertHas(await text(page, ".findings li"), findings[0].kind, grouped(findings[0].cpu));
    await page.click(".findings .place");
    await assertShows(page, `${findings[0].file}:${findings[0].line}`);
    await press(page, "Escape");
    assert.ok(await page.$(".findings .place:focus"));

    const recursive = functions.reduce((a, b) => (b.calls > a.calls ? b : a));
    await page.click("[value=functions]");
    await page.click(`${TABLE} .name`);
    assert.equal(await text(page, ".neighbours h3"), recursive.name);
    const callers = (await texts(page, "[aria-label=Callers] td:last-child")).map((cell) =>
      Number(cell.replaceAll(",", "")),
    );
    assert.equal(callers.length, 2);
    assert.equal(Math.max(...callers), recursive.total.cpu);
  },
);

pageTest(
  "a failure shows its cause and its line",
  () => output("panic.html", PANIC, 1),
  async (page) => {
    assertHas(await text(page, ".outcome"), "Failed", "panic_after");
    await page.click(".outcome button");
    await assertShows(page, await text(page, ".outcome button"));
  },
);

function withoutSource() {
  const wasm = fs
    .readFileSync(`${ROOT}/${DUMMY}`, "latin1")
    .replaceAll("src/lib.rs", "src/bil.rs")
    .replaceAll("\0lib.rs", "\0bil.rs");
  return output("missing.html", PANIC.with(1, saved("moved.wasm", Buffer.from(wasm, "latin1"))), 1);
}

pageTest("a missing file is named, and keeps its costs", withoutSource, async (page) => {
  await page.click("::-p-text(Source)");
  assertHas(await text(page, ".drawer"), "bil.rs", "was not found");
  assert.ok(await page.$(".listing [aria-current]"));
});

pageTest(
  "the theme follows the system until it is switched, and a phone needs no scrolling sideways",
  () => borrow,
  async (page) => {
    const isDark = () => page.$eval("body", (body) => parseInt(getComputedStyle(body).backgroundColor.slice(4)) < 128);
    for (const value of ["light", "dark"]) {
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      assert.equal(await isDark(), value === "dark");
    }
    await page.click(".theme");
    assert.equal(await isDark(), false);
    await page.setViewport({ width: 390, height: 800 });
    assert.equal(await page.$eval("html", (root) => root.scrollWidth), 390);
  },
);
