// changes.js: the pages of `compare` and of `--sweep`.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  DUMMY,
  PHONE,
  ROOT,
  assertFits,
  assertHas,
  box,
  boxes,
  grouped,
  hover,
  open,
  output,
  pageTest,
  profileOf,
  saved,
  search,
  text,
  texts,
  unsignedCall,
} from "./support.js";

/** @param {string} name @param {string[]} args */
const dummy = (name, ...args) => ["--wasm", DUMMY, "--fn", name, "--", ...args];
/** @param {string} wasm */
const filling = (wasm) => ["--wasm", wasm, "--fn", "memory_heavy_loop", "--", "--iterations", "200"];
const DEARER = "tests/stored/dearer.wasm";
const [before, after] = [profileOf(filling(DUMMY)), profileOf(filling(DEARER))];
const files = [output("before.json", filling(DUMMY)), output("after.json", filling(DEARER))];

/** How much more red than blue a box is. @param {{fill: string}} drawn */
function warmth({ fill }) {
  const [red, , blue] = (fill.match(/[\d.]+/g) ?? []).map(Number);
  return red - blue;
}

for (const extension of ["svg", "html"]) {
  pageTest(
    `in the ${extension} of a comparison, what grew is red and what fell is blue`,
    () => output(`grown.${extension}`, ["compare", ...files]),
    async (page) => {
      const grown = warmth(await box(page, "root"));
      assertHas(await hover(page, "root"), grouped(after.cpu), grouped(after.cpu - before.cpu));
      await open(page, output(`fallen.${extension}`, ["compare", ...files.toReversed()]));
      const fallen = warmth(await box(page, "root"));
      assert.ok(grown > 0 && fallen < 0, `${grown} and ${fallen}`);
    },
  );

  pageTest(
    `the ${extension} of a comparison opens on a failure, or on a limit that was passed`,
    () =>
      output(`failed.${extension}`, [
        "compare",
        files[0],
        output("panic.json", dummy("panic_after", "--iterations", "1"), 1),
      ]),
    async (page) => {
      const lines = await texts(page, ".banner, .cards, .caption");
      assertHas(lines[0], "The second call failed");
      const over = output("over.json", dummy("store_many", "--count", "201"), 1);
      const file = output(`over.${extension}`, ["compare", files[0], over]);
      await open(page, file);
      assertHas(await text(page, ".banner"), "The second call is over the network's limit of 200 write entries");
      if (extension === "svg") assert.match(fs.readFileSync(file, "utf8"), /<text[^>]*>The second call is over/);
    },
  );

  pageTest(
    `in the ${extension} of a comparison, search counts frames that are gone`,
    () => output(`gone.${extension}`, ["compare", ...files.toReversed()]),
    async (page) => {
      const gone = after.functions.find(({ name }) => name === "[host] get_ledger_sequence")?.total.cpu;
      assert.equal(
        await search(page, "[host] get_ledger_sequence"),
        `Matched: 0 instructions (0.0%), was ${grouped(gone)} (gone)`,
      );
    },
  );
}

function renamed() {
  const call = dummy("compute_heavy_loop", "--iterations", "20000");
  const wasm = fs.readFileSync(`${ROOT}/${DUMMY}`, "latin1").replaceAll("times_seven", "multiply_by");
  const other = call.with(1, saved("renamed.wasm", Buffer.from(wasm, "latin1")));
  return output("renamed.html", ["compare", output("old.json", call), output("new.json", other)]);
}

pageTest("a function that was only renamed is no change", renamed, async (page) => {
  const all = await boxes(page);
  assert.ok(all.some(({ label }) => label.endsWith("multiply_by")));
  assert.equal(new Set(all.map(({ fill }) => fill)).size, 1);
  assert.deepEqual(await texts(page, "tbody tr"), []);
  assertHas(await text(page, ".notes"), "multiply_by", "times_seven");
});

pageTest(
  "a comparison's page lists the line and the host call that grew",
  () => output("changes.html", ["compare", ...files]),
  async (page) => {
    assertHas(await text(page, ".cards"), `+${grouped(after.cpu - before.cpu)}`);
    const [line, , hostCall] = await texts(page, "tbody tr:first-child");
    assertHas(line, "dummy-contract/src/lib.rs:41");
    assertHas(hostCall, "get_ledger_sequence");
  },
);

pageTest(
  "a sweep's page has the break, the growth of each line, and a plot that can be read off",
  () => output("sweep.html", ["--wasm", DUMMY, "--fn", "store_many", "--sweep", "count=0..1000"]),
  async (page) => {
    assertHas(await text(page, ".verdict"), "Breaks at count = 201: write entries");
    assert.ok(await page.$("[value=writes]:checked"));
    assertHas(await text(page, ".plot"), "limit 200");
    await page.click("[value=cpu]");
    assertHas(await text(page, "tbody tr"), "src/lib.rs:", "persistent().set", "faster than linear");
    await page.hover(".plot");
    const { cpu } = profileOf(["--wasm", DUMMY, "--fn", "store_many", "--", "--count", "100"]);
    assertHas(await text(page, ".tooltip:not([hidden])"), "count = 100", grouped(cpu));
  },
);

pageTest(
  "on a phone a sweep fits, and a tap reads the plot",
  () => output("phone.html", ["--wasm", DUMMY, "--fn", "store_many", "--sweep", "count=0..300", "--metric", "cpu"]),
  async (page) => {
    assert.ok(await page.$("[value=cpu]:checked"));
    await assertFits(page);
    await page.tap(".plot");
    await page.waitForSelector(".tooltip:not([hidden])");
    assertHas(await text(page, ".tooltip"), "count = ");
    await open(page, output("phone.html", ["compare", ...files]));
    await assertFits(page);
  },
  { viewport: PHONE },
);

pageTest(
  "a sweep's figures are lower bounds where its calls' are",
  () => {
    const call = unsignedCall();
    fs.writeFileSync(call[1], `let unused = 1\n${fs.readFileSync(call[1], "utf8")}`);
    return output("bound.html", [...call, "--sweep", "unused=1,2"]);
  },
  async (page) => {
    assertHas(await text(page, "[aria-label=Points] tbody tr"), `at least ${grouped(profileOf(unsignedCall()).cpu)}`);
  },
);
