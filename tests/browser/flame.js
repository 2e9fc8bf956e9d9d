// flame.js: the flame graph, in the standalone SVG and in the report alike.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  BORROW,
  DUMMY,
  MAGENTA,
  PHONE,
  ROOT,
  assertHas,
  box,
  boxes,
  clickBox,
  grouped,
  hover,
  inSight,
  open,
  output,
  pageTest,
  press,
  profileOf,
  run,
  saved,
  scratch,
  search,
  tapBox,
  text,
  texts,
  unsignedCall,
} from "./support.js";

const DEBT = "vault::risk::covered_debt";
const HOSTILE = `</script><img src=x onerror=alert(1)>]]>&"';é漢`;
const PROTOCOL_22_SECTION = "\0\x1e\x11contractenvmetav0" + "\0\0\0\0" + "\0\0\0\x16" + "\0\0\0\0";

const profile = profileOf(BORROW);
const totalOf = (/** @type {string} */ name) => profile.functions.find((row) => row.name === name)?.total.cpu ?? 0;
const percent = (/** @type {number} */ part, whole = profile.cpu) => `${((100 * part) / whole).toFixed(1)}%`;

/** A call of the dummy contract in which a function has that name. */
function hostileCall() {
  const wasm = fs.readFileSync(`${ROOT}/${DUMMY}`, "latin1");
  const name = Buffer.from(HOSTILE).toString("latin1");
  const changed = wasm.replace(/_ZN14dummy_contract11times_seven17h\w{16}E/g, (old) => name.padEnd(old.length, "x"));
  const file = saved("hostile.wasm", Buffer.from(changed, "latin1"));
  return ["--wasm", file, "--fn", "compute_heavy_loop", "--", "--iterations", "20000"];
}

function branchingCall() {
  const file = scratch("branching.wasm");
  run("wat2wasm", ["tests/browser/branching.wat", "--debug-names", "--output", file]);
  fs.appendFileSync(file, PROTOCOL_22_SECTION);
  return ["--wasm", file, "--fn", "branch"];
}

for (const format of ["svg", "html"]) {
  const borrow = output(`borrow.${format}`, BORROW);

  pageTest(
    `${format}: hover gives the name, the line, the cost and its shares`,
    () => borrow,
    async (page) => {
      const cost = totalOf(DEBT);
      const tip = await hover(page, DEBT);
      assertHas(tip, DEBT, `Total|${grouped(cost)} instructions`, `transaction|${percent(cost)}`);
      assertHas(tip, `limit|${percent(cost, profile.limits.instructions)}`);
      assert.match(tip, /fixtures\/vault\/src\/risk\.rs:\d+/);
      assert.match(await hover(page, "[host] call"), /called at fixtures\/vault\/src\/risk\.rs:\d+/);

      const kinds = [DEBT, "vault::risk::OracleClient::price", "[host] call", "root"];
      const fills = await Promise.all(kinds.map(async (label) => (await box(page, label)).fill));
      const keys = await page.$$eval(".legend i", (all) => all.map((key) => getComputedStyle(key).backgroundColor));
      assert.equal(new Set(fills).size, 4);
      assert.deepEqual(keys, fills);
    },
  );

  pageTest(
    `${format}: a click zooms, and Reset Zoom undoes it`,
    () => borrow,
    async (page) => {
      const whole = (await box(page, "root")).width;
      const before = (await box(page, DEBT)).width;
      assert.ok(Math.abs(before - (whole * totalOf(DEBT)) / profile.cpu) < 1);
      await clickBox(page, DEBT);
      assert.equal((await box(page, DEBT)).width, whole);
      await page.click("::-p-text(Reset Zoom)");
      assert.equal((await box(page, DEBT)).width, before);
    },
  );

  pageTest(
    `${format}: search marks hits in magenta, and counts each stack once`,
    () => borrow,
    async (page) => {
      const marked = async () => (await boxes(page)).filter(({ fill }) => fill === MAGENTA).map(({ label }) => label);
      const matched = `Matched: ${grouped(totalOf(DEBT))} instructions (${percent(totalOf(DEBT))})`;
      assert.equal(await search(page, "COVERED_debt"), matched);
      assert.deepEqual(await marked(), [DEBT]);
      assert.equal(await search(page, "/covered_debt|PriceOracle::price$/", "Meta"), matched);
      assert.deepEqual(await marked(), [DEBT, "price_oracle::PriceOracle::price"]);
      assertHas(await search(page, "[instantiate]"), grouped(totalOf("[instantiate]")));
      assert.equal(await search(page, "/(/"), "Not a valid regular expression");
      assert.equal(await search(page, "nothing has this name"), "No match");
      assert.deepEqual(await marked(), []);
    },
  );

  pageTest(
    `${format}: the keyboard moves, zooms and resets`,
    () => borrow,
    async (page) => {
      const before = (await box(page, DEBT)).width;
      await page.focus(".search");
      await press(page, "Tab", "ArrowDown", "ArrowDown");
      assert.equal(await text(page, ".tooltip strong"), DEBT);
      await press(page, "ArrowLeft");
      assert.ok((await text(page, ".tooltip strong")) < DEBT);
      await press(page, "ArrowRight", "Enter");
      assert.equal((await box(page, DEBT)).width, (await box(page, "root")).width);
      await press(page, "Escape", "Escape");
      assert.equal((await box(page, DEBT)).width, before);
    },
  );

  pageTest(
    `${format}: on a phone, a tap shows a frame's details`,
    () => borrow,
    async (page) => {
      const card = format === "svg" ? ".tooltip:not([hidden])" : ".inspector.open .card";
      await tapBox(page, "[host] call");
      await page.waitForSelector(card);
      assertHas(await text(page, card), "[host] call", "risk.rs:20", "Share of the transaction");
      assert.ok(await inSight(page, card));
      assert.equal(await page.evaluate(() => innerWidth), PHONE.width);
    },
    { viewport: PHONE },
  );

  pageTest(
    `${format}: allocated memory is not a share of the limit on the peak`,
    () => output(`memory.${format}`, [...BORROW, "--metric", "memory"]),
    async (page) => {
      const said = (await hover(page, "root")) + (await text(page, ".caption"));
      assertHas(said, grouped(profile.mem_allocated));
      assert.doesNotMatch(
        said + fs.readFileSync(scratch(`memory.${format}`), "utf8"),
        /(%|Share) of the limit[|<]|limit$/,
      );
    },
  );

  pageTest(
    `${format}: a hostile name stays text`,
    () => output(`hostile.${format}`, hostileCall()),
    async (page) => {
      assertHas(await search(page, HOSTILE), "Matched");
      const [hit] = (await boxes(page)).filter(({ fill }) => fill === MAGENTA);
      assertHas(await hover(page, hit.label), HOSTILE);
      await clickBox(page, hit.label);
      assert.deepEqual(await texts(page, "img"), []);
    },
  );

  pageTest(
    `${format}: 65,535 stacks need few elements, and all can be reached`,
    () => output(`big.${format}`, branchingCall()),
    async (page) => {
      assert.ok((await page.$$eval("*", (all) => all.length)) < 3000);
      assertHas(await search(page, "left"), "Matched");
      await page.focus(".chart");
      await press(page, ...Array(20).fill("ArrowDown"), "Enter");
      const stack = (await boxes(page)).map(({ label }) => label);
      assert.equal(stack.filter((label) => /left|right/.test(label)).length, 16);
    },
  );
}

for (const [name, args] of Object.entries({
  "a profile": () => BORROW,
  "a comparison": () => ["compare", output("from.json", BORROW.with(-1, "withdraw")), output("to.json", BORROW)],
})) {
  pageTest(
    `the still picture of ${name} has the boxes of the live one`,
    () => output("live.svg", args()),
    async (page) => {
      /** Each box that is wide enough to be drawn alone in both. */
      const shapes = async () => {
        const all = await boxes(page);
        const [root] = all;
        const scale = (/** @type {number} */ pixels) => pixels / root.width;
        return all.map(({ x, y, width, fill }) => ({
          left: scale(x - root.x),
          y: y - root.y,
          width: scale(width),
          fill,
        }));
      };
      const live = await shapes();
      await open(
        page,
        saved("still.svg", fs.readFileSync(scratch("live.svg"), "utf8").replace(/<script>.*<\/script>/s, "")),
      );
      const still = await shapes();
      for (const [these, those] of [
        [live, still],
        [still, live],
      ]) {
        const wide = these.filter(({ width }) => width > 0.01);
        assert.ok(wide.length > 15);
        for (const { left, y, width, fill } of wide) {
          const isNear = (/** @type {typeof live[0]} */ other) =>
            Math.abs(other.y - y) < 1 && Math.abs(other.left - left) + Math.abs(other.width - width) < 0.004;
          assert.equal(those.find(isNear)?.fill, fill);
        }
      }
    },
  );
}

for (const format of ["svg", "html"])
  pageTest(
    `${format}: figures that leave work out are lower bounds, and the reason is given`,
    () => output(`bound.${format}`, unsignedCall()),
    async (page) => {
      const { cpu, complete, assumptions } = profileOf(unsignedCall());
      assert.equal(complete, false);
      assertHas(await text(page, ".caption"), `at least ${grouped(cpu)}`);
      assertHas(await hover(page, "root"), `at least ${grouped(cpu)}`);
      assert.equal((await texts(page, ".notes li")).length, assumptions.length);
      if (format === "html")
        assert.deepEqual(
          (await texts(page, ".headline")).map((line) => line.split("|")[0]),
          ["at least ", "at least "],
        );
      else assertHas(fs.readFileSync(scratch("bound.svg"), "utf8"), `>CPU: at least ${grouped(cpu)}`, '"note">');
    },
  );
