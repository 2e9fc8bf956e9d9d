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

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pages-"));
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--no-sandbox"],
  pipe: true,
  defaultViewport: { width: 1280, height: 900 },
});
after(async () => {
  await browser.close();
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

/** @param {string[]} args @returns {import("../../src/out/web/data.js").Profile} */
export const profileOf = (args) => JSON.parse(fs.readFileSync(output("profile.json", args), "utf8"));

/** @param {number | undefined} number */
export const grouped = (number) => Number(number).toLocaleString("en-US");

/**
 * A test with a page open. It also fails if the page has an error, opens a dialog or loads anything.
 * @param {string} name @param {() => string} file @param {(page: Page) => Promise<void>} body
 */
export function pageTest(name, file, body) {
  test(name, async () => {
    const page = await browser.newPage();
    /** @type {unknown[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    page.on("console", (message) => faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
    try {
      await page.goto(pathToFileURL(file()).href);
      await body(page);
    } finally {
      await page.close();
      assert.deepEqual(faults, []);
    }
  });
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
      const { x, y, width } = rect.getBoundingClientRect();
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

/** Moves the pointer to a box, and returns what the tooltip says. @param {Page} page @param {string} label */
export async function hover(page, label) {
  await page.$eval(".chart", (chart) => chart.scrollIntoView({ block: "center" }));
  const { x, y, width } = await box(page, label);
  await page.mouse.move(x + width / 2, y + 10);
  return text(page, ".tooltip:not([hidden])");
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
  await page.keyboard.sendCharacter(query);
  return text(page, ".matched");
}

/** @param {Page} page @param {import("puppeteer-core").KeyInput[]} keys */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
