// Usage: node speedscope.js FILE TOTAL FUNCTION [FILE TOTAL FUNCTION...]
// Loads each file in the real speedscope. All three views must show the total, and Sandwich the function.
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import puppeteer from "puppeteer-core";

const APP = new URL("../../node_modules/speedscope/dist/release/index.html", import.meta.url);
const ROOT_BOX = { x: 300, y: 152 };

/**
 * @param {import("puppeteer-core").Page} page
 * @param {string} text
 * @param {boolean} hover whether the text is in the tooltip of a flame graph's root
 */
async function expectText(page, text, hover) {
  let shown = "";
  for (let tries = 0; tries < 300; tries++) {
    if (hover) await page.mouse.move(ROOT_BOX.x + (tries % 2), ROOT_BOX.y);
    shown = String(await page.evaluate("document.body.innerText")).replace(/\s+/g, " ");
    if (shown.includes(text)) return;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`speedscope does not show "${text}", but "${shown}"`);
}

const browser = await puppeteer.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--no-sandbox", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
try {
  for (const words = process.argv.slice(2); words.length;) {
    const [file, total, name] = words.splice(0, 3);
    const content = readFileSync(file).toString("base64");
    writeFileSync(`${file}.js`, `speedscope.loadFileFromBase64("${basename(file)}", "${content}")`);
    const page = await browser.newPage();
    await page.goto(`${APP}#localProfilePath=${file}.js`);
    await expectText(page, "Time Order", false);
    for (const view of /** @type {const} */ (["1", "2"])) {
      await page.keyboard.press(view);
      await expectText(page, `${total} (100%) root`, true);
    }
    await page.keyboard.press("3");
    await expectText(page, `${total} (100%)`, false);
    await expectText(page, name, false);
    await page.close();
  }
} finally {
  await browser.close();
}
