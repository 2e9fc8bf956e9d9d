// report.js: what the HTML report has beside the flame graph.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  BORROW,
  DUMMY,
  PHONE,
  ROOT,
  assertFits,
  assertShows,
  inSight,
  open,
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
  search,
  text,
  texts,
} from "./support.js";

const TOWER = ["--wasm", "fixtures/wasm/findings.wasm", "--fn", "tower", "--", "--stairs", "22"];
const PANIC = ["--wasm", DUMMY, "--fn", "panic_after", "--", "--iterations", "100"];
const TABLE = ".rankings";

const profile = profileOf(BORROW);
const borrow = output("report.html", BORROW);

pageTest(
  "the first screen has the fee and its causes and the nearest limit, and the assumptions follow",
  () => borrow,
  async (page) => {
    const { cpu, cpu_simulated, mem, fee, resources, limits } = profile;
    const [cost, nearest] = await texts(page, ".totals .panel");
    assertHas(cost, grouped(fee.total), `${resources.write_entries} entries|${grouped(fee.write_entries)}`);
    assertHas(cost, "1 entry|", "lib.rs:196");
    assertHas(nearest, `${((100 * mem) / Number(limits.mem_bytes)).toFixed(1)}%| of the limit on peak memory`);
    assertHas(nearest, grouped(cpu), grouped(cpu_simulated), `of ${grouped(limits.write_bytes)}`);
    assert.ok(await inSight(page, ".totals"));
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
        assert.equal(await text(page, `${TABLE} td:nth-child(2)`), grouped(most));
      }
    }
  },
);

pageTest(
  "--metric is shown first, and arrow keys switch it",
  () => output("fee.html", [...BORROW, "--metric", "fee"]),
  async (page) => {
    assertHas(await text(page, ".caption"), `${grouped(profile.fee.total)} stroops`);
    await page.focus("[name=metric]:checked");
    await press(page, "ArrowRight");
    assertHas(await text(page, ".caption"), `Skipped CPU: ${grouped(profile.totals.skipped)}`);
  },
);

pageTest(
  "the timeline keeps calls apart, each with its own line, and zooms and pans",
  () => borrow,
  async (page) => {
    await page.click("[value=timeline]");
    await hover(page, "root");
    const calls = (await boxes(page)).filter(({ label }) => /(^|PriceOracle::)price$/.test(label));
    const deepest = calls.filter(({ y }) => y === Math.max(...calls.map((call) => call.y)));
    const lines = [];
    for (const { x, y, width } of deepest) {
      await page.mouse.move(Math.round(x + width / 2), Math.round(y - 10));
      lines.push(/called at .*risk.rs:(\d+)/.exec(await text(page, ".tooltip"))?.[1]);
    }
    assert.deepEqual(lines, ["20", "20", "20", "20", "24"]);
    await page.mouse.down();
    await page.mouse.up();
    await assertShows(page, "fixtures/vault/src/risk.rs:24");
    await press(page, "Escape");

    await hover(page, "root");
    await page.keyboard.down("Control");
    await page.mouse.wheel({ deltaY: -100 });
    await page.keyboard.up("Control");
    await page.waitForSelector(".reset:enabled");
    const zoomed = await texts(page, ".tick");
    assert.notEqual(zoomed[0], "0");
    await page.mouse.down();
    await page.mouse.move(880, Math.round((await box(page, "root")).y + 10), { steps: 2 });
    await page.mouse.up();
    assert.ok(parseInt((await text(page, ".tick")).replaceAll(",", "")) < parseInt(zoomed[0].replaceAll(",", "")));
  },
);

pageTest(
  "a click on a frame opens the source at its line, and does not move the page",
  () => borrow,
  async (page) => {
    const root = await box(page, "root");
    await page.mouse.click(Math.round(root.x + root.width / 2), Math.round(root.y + 50));
    assert.equal(await text(page, ".about strong"), "vault::risk::covered_debt");
    assert.equal((await box(page, "root")).y, root.y);
    for (const label of ["vault::risk::covered_debt", "[host] call", "price_oracle::PriceOracle::price"]) {
      await press(page, "Escape");
      const [place] = /fixtures[^|]*/.exec(await hover(page, label)) ?? [""];
      await clickBox(page, label);
      await assertShows(page, place);
      assert.equal(await text(page, ".about strong"), label);
    }
  },
);

pageTest(
  "host functions and cost types follow the metric, or say that they have none of it",
  () => borrow,
  async (page) => {
    await page.click("[value=host]");
    await page.click("[value=writes]");
    assertHas(await text(page, `${TABLE} tbody`), "put_contract_data");
    assert.doesNotMatch(await text(page, `${TABLE} tbody`), /get_contract_data/);
    await page.click("[value=types]");
    assert.equal(await text(page, `${TABLE} .empty:not([hidden])`), "Cost types have no cost in Writes.");
    await page.click("[value=memory]");
    const most = Math.max(...Object.values(profile.cost_types).map(({ mem }) => mem));
    assert.equal(await text(page, `${TABLE} td:nth-child(2)`), grouped(most));
  },
);

pageTest(
  "after Back, the switches and the view are as they were left",
  () => borrow,
  async (page) => {
    for (const value of ["fee", "timeline", "host"]) await page.click(`[value=${value}]`);
    await page.type(".search", "price");
    // A page with this handler is loaded again, as one from a file usually is, and not kept in memory.
    await page.evaluate(() => addEventListener("unload", () => {}));
    await open(page, saved("other.html", "<!doctype html><link rel=icon href=data:,>"));
    await page.goBack();
    await page.waitForSelector("[value=fee]:checked");
    assertHas(await text(page, ".caption"), "Fee: ");
    assert.ok((await page.$("[value=timeline]:checked")) && (await page.$(".tick")));
    assert.ok((await page.$("[value=host]:checked")) && (await page.$('[aria-label="Host functions"] tbody')));
    const typed = await page.$eval(".search", (input) => /** @type {HTMLInputElement} */ (input).value);
    assert.equal(Boolean(typed), Boolean(await text(page, ".matched")));
  },
);

pageTest(
  "the keyboard keeps its place when a view is drawn again",
  () => borrow,
  async (page) => {
    await page.click("[value=callers]");
    await page.focus("[aria-label=Callees] .name");
    const callee = await text(page, ":focus");
    await press(page, "Enter");
    assert.equal(await text(page, ".neighbours h3"), callee);
    assert.ok(await page.$(".neighbours :focus"));

    while (await page.$(`${TABLE} .more:not([hidden])`)) {
      await page.focus(`${TABLE} .more`);
      await press(page, "Enter");
      assert.ok(await page.$(`${TABLE} tbody :focus`));
    }
  },
);

pageTest(
  "on a phone every table fits with its figures, and the source opens over the page and closes again",
  () => borrow,
  async (page) => {
    for (const table of ["functions", "host", "types", "lines"]) {
      await page.click(`[value=${table}]`);
      await assertFits(page);
    }
    await page.$eval(`${TABLE} .place`, (place) => place.scrollIntoView({ block: "center" }));
    await page.tap(`${TABLE} .place`);
    await page.waitForSelector(".inspector.open");
    await assertShows(page, await text(page, `${TABLE} .place`));
    await press(page, "Escape");
    assert.ok((await page.$(".inspector:not(.open)")) && (await page.$(`${TABLE} .place:focus`)));
  },
  { viewport: PHONE },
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
    assert.deepEqual(await calls(), all.slice(0, 12));
    await press(page, "Enter");
    while (await page.$(`${TABLE} .more:not([hidden])`)) await page.click(`${TABLE} .more`);
    assert.deepEqual(await calls(), all.reverse());

    await page.type(`${TABLE} [type=search]`, "covered_");
    await page.click(`${TABLE} .name`);
    await page.click("[value=callers]");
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
    assertHas(await text(page, ".findings li"), findings[0].kind, grouped(findings[0].saving?.cpu ?? findings[0].cpu));
    await page.click(".findings .place");
    await assertShows(page, `${findings[0].file}:${findings[0].line}`);

    const recursive = functions.reduce((a, b) => (b.calls > a.calls ? b : a));
    await page.click("[value=functions]");
    await page.click(`${TABLE} .name`);
    await page.click("[value=callers]");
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
  assertHas(await text(page, ".inspector"), "bil.rs", "was not found");
  assert.ok(await page.$(".listing [aria-current]"));
});

/** @param {import("puppeteer-core").Page} page */
const isDark = (page) => page.$eval("body", (body) => parseInt(getComputedStyle(body).backgroundColor.slice(4)) < 128);

pageTest(
  "the theme follows the system",
  () => borrow,
  async (page) => {
    for (const value of ["light", "dark"]) {
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      assert.equal(await isDark(page), value === "dark");
    }
  },
  { only: "chromium" },
);

pageTest(
  "the theme can be switched",
  () => borrow,
  async (page) => {
    const before = await isDark(page);
    await page.click(".theme");
    assert.equal(await isDark(page), !before);
  },
);

const DEPLOYMENT = ["--wasm", DUMMY, "--deploy"];

pageTest(
  "a deployment opens on its fee, with a flame graph of what pays the rent",
  () => output("rent.html", DEPLOYMENT),
  async (page) => {
    const { fee, deploy } = profileOf(DEPLOYMENT);
    const spec = deploy?.parts.find(({ name }) => name === "[section contractspecv0]");
    assertHas(
      await text(page, ".totals"),
      grouped(fee.total),
      grouped(deploy?.upload.total),
      `${Number(deploy?.rent_per_year) / 1e7} XLM`,
    );
    assert.equal(await text(page, ".caption"), `Fee: ${grouped(fee.total)} stroops`);
    assertHas(await search(page, "contractspecv0"), grouped(spec?.fee));
    await page.click("[value=cpu]");
    assert.doesNotMatch(await text(page, ".caption"), /limit/);
  },
);
