// support.js: what the tests of the pages share: the profiler, a browser, and ways to act as a reader does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @import { Page } from "puppeteer-core" */

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const BORROW = ["run", "fixtures/vault.scenario", "--only", "borrow"];
export const DUMMY = "fixtures/wasm/dummy_contract.wasm";
export const MAGENTA = "rgb(230, 0, 230)";
const PROFILER = process.env.PROFILER ?? path.join(ROOT, "build/soroban-cost-profiler");

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 360, height: 740 };

/** @type {Record<string, import("puppeteer-core").LaunchOptions>} */
const LAUNCHES = {
  chromium: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: ["--no-sandbox"], pipe: true },
  firefox: { browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" },
};
/** Each starts when a test first needs it. @type {Record<string, Promise<import("puppeteer-core").Browser>>} */
const browsers = {};

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pages-"));
after(async () => {
  for (const browser of Object.values(browsers)) await (await browser).close();
  fs.rmSync(folder, { recursive: true });
});

/** A path in the tests' own folder. @param {string} name */
export const scratch = (name) => path.join(folder, name);

/** @param {string} name @param {string | Buffer} content */
export function saved(name, content) {
  fs.writeFileSync(scratch(name), content);
  return scratch(name);
}

/** @param {string} program @param {string[]} args */
export function run(program, args, status = 0) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: "utf8" });
  assert.equal(result.status, status, result.stderr);
}

/** Runs the profiler, and returns the file that it wrote. @param {string} name @param {string[]} args */
export function output(name, args, status = 0) {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  run(PROFILER, args.toSpliced(end, 0, "--output", scratch(name)), status);
  return scratch(name);
}

/** @param {string[]} args @returns {any} */
export const jsonOf = (args, status = 0) => JSON.parse(fs.readFileSync(output("report.json", args, status), "utf8"));

/** @type {(args: string[], status?: number) => import("../../src/out/web/data.js").Profile} */
export const profileOf = jsonOf;

/** A call by a wallet contract that was given no signature, so that its check does not run. */
export function unsignedCall() {
  const scenario = fs
    .readFileSync(`${ROOT}/fixtures/accounts.scenario`, "utf8")
    .replace(/^(auth +wallet|measure +owned).*/gm, "");
  fs.cpSync(`${ROOT}/fixtures/wasm`, scratch("wasm"), { recursive: true });
  return ["run", saved("unsigned.scenario", scenario), "--only", "passkey"];
}

/** @param {number | undefined} number */
export const grouped = (number) => Number(number).toLocaleString("en-US");

/**
 * A test with a page open, in each browser. It also fails if the page has an error, opens a dialog or loads anything.
 * @param {string} name @param {() => string} file @param {(page: Page) => Promise<void>} body
 * @param {{viewport?: typeof PHONE, only?: string}} options `only` names a browser, if the other cannot be driven so.
 */
export function pageTest(name, file, body, { viewport = DESKTOP, only } = {}) {
  for (const browser of only ? [only] : Object.keys(LAUNCHES))
    test(`${browser}: ${name}`, async () => {
      const page = await (await (browsers[browser] ??= puppeteer.launch(LAUNCHES[browser]))).newPage();
      const isPhone = viewport === PHONE && browser === "chromium";
      await page.setViewport(isPhone ? { ...viewport, isMobile: true, hasTouch: true } : viewport);
      /** @type {unknown[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error));
      page.on("console", (message) => faults.push(message.text()));
      page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
      page.on(
        "request",
        (request) => request.isNavigationRequest() || request.url().startsWith("data:") || faults.push(request.url()),
      );
      try {
        await open(page, file());
        await body(page);
      } catch (error) {
        faults.push(error);
      }
      await page.close();
      if (faults.length) throw faults.length > 1 ? new AggregateError(faults) : faults[0];
    });
}

/** @param {Page} page @param {string} file */
export const open = (page, file) => page.goto(pathToFileURL(file).href);

/** Whether all of an element is in the window, with nothing over its middle. @param {Page} page @param {string} selector */
export function inSight(page, selector) {
  return page.$eval(selector, (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const isInside = left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
    return isInside && (element.contains(over) || getComputedStyle(element).pointerEvents === "none");
  });
}

/** Checks that the source shows a line as it is on disk, in sight. @param {Page} page @param {string} place */
export async function assertShows(page, place) {
  const [file, line] = place.split(":");
  const code = fs.readFileSync(`${ROOT}/${file}`, "utf8").split("\n")[Number(line) - 1];
  assert.equal(await text(page, ".listing [aria-current] th"), line);
  assert.equal((await text(page, ".listing [aria-current] .code")).replaceAll("|", ""), code.replaceAll("|", ""));
  assert.ok(await inSight(page, ".listing [aria-current]"));
}

/** Checks that nothing needs scrolling sideways, and that no cell's text is cut. @param {Page} page */
export async function assertFits(page) {
  const outside = await page.$$eval("html, .table td, .panel, .steps > *", (all) =>
    all
      .filter((each) => each.getBoundingClientRect().right > innerWidth + 1 || each.scrollWidth > each.clientWidth + 1)
      .map((each) => `${each.tagName} ${each.textContent?.slice(0, 60)}`),
  );
  assert.deepEqual(outside, []);
  assert.equal(await page.evaluate(() => innerWidth), page.viewport()?.width);
}

/** The text of each match, with a bar between the texts of its parts. @param {Page} page @param {string} selector */
export function texts(page, selector) {
  return page.$$eval(selector, (elements) =>
    elements.map((element) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const parts = [];
      while (walker.nextNode()) parts.push(walker.currentNode.textContent);
      return parts.join("|");
    }),
  );
}

/** @param {Page} page @param {string} selector */
export const text = async (page, selector) => (await texts(page, selector))[0];

/** @param {string} whole @param {string[]} parts */
export function assertHas(whole, ...parts) {
  for (const part of parts) assert.ok(whole.includes(part), `${part} is not in ${whole}`);
}

/** The drawn boxes. @param {Page} page */
export function boxes(page) {
  return page.$$eval(".frame rect", (rects) =>
    rects.map((rect) => {
      const { x, y } = rect.getBoundingClientRect();
      const { width } = rect.getBBox(); // without the outline of a box that the pointer is on
      return { label: rect.nextSibling?.textContent ?? "", x, y, width, fill: getComputedStyle(rect).fill };
    }),
  );
}

/** The first box with a label. @param {Page} page @param {string} label */
export async function box(page, label) {
  const found = (await boxes(page)).find((each) => each.label === label);
  assert.ok(found, `no box says ${label}`);
  return found;
}

/** Scrolls to the graph, and returns the middle of a box. @param {Page} page @param {string} label */
async function middleOf(page, label) {
  await page.$eval(".chart", (chart) => chart.scrollIntoView({ block: "center" }));
  const { x, y, width } = await box(page, label);
  return /** @type {const} */ ([Math.round(x + width / 2), Math.round(y + 10)]);
}

/** Moves the pointer to a box, and returns what the tooltip says. @param {Page} page @param {string} label */
export async function hover(page, label) {
  await page.mouse.move(...(await middleOf(page, label)));
  return text(page, ".tooltip:not([hidden])");
}

/** @param {Page} page @param {string} label */
export async function tapBox(page, label) {
  await page.touchscreen.tap(...(await middleOf(page, label)));
}

/** @param {Page} page @param {string} label */
export async function clickBox(page, label) {
  await hover(page, label);
  await page.mouse.down();
  await page.mouse.up();
}

/** @param {Page} page @param {string} query @param {"Control" | "Meta"} modifier */
export async function search(page, query, modifier = "Control") {
  await page.$eval(".search", (input) => input instanceof HTMLElement && input.blur());
  await page.keyboard.down(modifier);
  await page.keyboard.press("f");
  await page.keyboard.up(modifier);
  await page.$eval(
    ":focus",
    (input, query) => {
      /** @type {HTMLInputElement} */ (input).value = query;
      input.dispatchEvent(new Event("input"));
    },
    query,
  );
  return text(page, ".matched");
}

/** @param {Page} page @param {import("puppeteer-core").KeyInput[]} keys */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
