// playground.js: shows a visitor's own JSON in the place of the sample.
// It runs after the report's script, which has what is imported from outside this folder.
import { PAGE } from "../src/out/web/data.js";
import { fill } from "../src/out/web/dom.js";
import { VIEWS } from "../src/out/web/page.js";
import { Switcher } from "../src/out/web/switcher.js";
import { readReports } from "./read.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Pick<import("./read.js").Loaded, "view" | "report">} */
let shownReport = PAGE;

/** A report that cannot be drawn leaves the last one in place. @param {typeof shownReport} loaded */
function showOwn(loaded) {
  PAGE.metric = loaded.report.deploy ? "fee" : "cpu";
  onpopstate = null;
  try {
    VIEWS[loaded.view](loaded.report);
  } catch (cause) {
    VIEWS[shownReport.view](shownReport.report);
    throw new Error(`a part of the ${loaded.view} is missing. Make it again with --output profile.json.`, { cause });
  }
  shownReport = loaded;
}

/** @param {File} file @param {() => unknown} work */
async function reporting(file, work) {
  try {
    await work();
    fill(byId("problem"));
  } catch (error) {
    fill(byId("problem"), `Cannot show ${file.name}: ${/** @type {Error} */ (error).message}`);
    byId("problem").scrollIntoView({ block: "nearest" });
  }
}

/** @param {File} file */
async function load(file) {
  const reports = await readReports(file);
  const steps = new Switcher("step", "Profile", reports, (chosen) => reporting(file, () => showOwn(chosen)));
  showOwn(steps.chosen);
  fill(byId("steps"), steps.element);
  document.querySelector('nav [aria-current="page"]')?.removeAttribute("aria-current");
  byId("downloads").hidden = true;
}

/** @param {FileList | null | undefined} files */
function take(files) {
  const file = files?.[0];
  if (file) reporting(file, () => load(file));
}

const fileInput = /** @type {HTMLInputElement} */ (byId("file"));
byId("choose").addEventListener("click", () => fileInput.click());
fileInput.addEventListener("change", () => {
  take(fileInput.files);
  fileInput.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("drop").classList.add("dragging");
});
addEventListener("dragleave", () => byId("drop").classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  byId("drop").classList.remove("dragging");
  take(event.dataTransfer?.files);
});
