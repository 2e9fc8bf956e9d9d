// changes.js: the pages of `compare` and of `--sweep`.
import assert from "node:assert/strict";
import { DUMMY, assertHas, box, grouped, hover, output, pageTest, profileOf, text, texts } from "./support.js";

/** @param {string} wasm */
const filling = (wasm) => ["--wasm", wasm, "--fn", "memory_heavy_loop", "--", "--iterations", "200"];
const DEARER = "tests/stored/dearer.wasm";
const [before, after] = [profileOf(filling(DUMMY)), profileOf(filling(DEARER))];
const saved = [output("before.json", filling(DUMMY)), output("after.json", filling(DEARER))];

/** How much more red than blue a box is. @param {{fill: string}} drawn */
function warmth({ fill }) {
  const [red, , blue] = (fill.match(/[\d.]+/g) ?? []).map(Number);
  return red - blue;
}

for (const extension of ["svg", "html"]) {
  pageTest(
    `in the ${extension} of a comparison, what grew is red and what fell is blue`,
    () => output(`grown.${extension}`, ["compare", ...saved]),
    async (page) => {
      const grown = warmth(await box(page, "root"));
      assertHas(await hover(page, "root"), grouped(after.cpu), grouped(after.cpu - before.cpu));
      await page.goto(`file://${output(`fallen.${extension}`, ["compare", ...saved.toReversed()])}`);
      const fallen = warmth(await box(page, "root"));
      assert.ok(grown > 0 && fallen < 0, `${grown} and ${fallen}`);
    },
  );
}

pageTest(
  "a comparison's page lists the line and the host call that grew",
  () => output("changes.html", ["compare", ...saved]),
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
    assertHas(await text(page, "tbody tr"), "src/lib.rs:", "persistent().set", "faster than linear");
    await page.hover(".plot");
    const { cpu } = profileOf(["--wasm", DUMMY, "--fn", "store_many", "--", "--count", "100"]);
    assertHas(await text(page, ".tooltip:not([hidden])"), "count = 100", grouped(cpu));
  },
);
