// playground.js: shows a visitor's own JSON profile in the place of the sample.
// It runs after the report's script, which has what is imported from outside this folder.
import { fill, switcher } from "../src/out/web/dom.js";
import { REPORT, showReport } from "../src/out/web/report.js";
import { readProfiles } from "./read.js";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let shownProfile = REPORT.profile;

/** A profile that cannot be drawn leaves the last one in place. @param {typeof shownProfile} profile */
function showOwn(profile) {
  try {
    showReport(profile);
  } catch (cause) {
    showReport(shownProfile);
    throw new Error("a part of the profile is missing. Make it again with --output profile.json.", { cause });
  }
  shownProfile = profile;
}

/** @param {File} file @param {() => unknown} work */
async function reporting(file, work) {
  try {
    await work();
    fill(byId("problem"));
  } catch (error) {
    fill(byId("problem"), `Cannot show ${file.name}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {File} file */
async function load(file) {
  const profiles = await readProfiles(file);
  showOwn(profiles[0][1]);
  const steps = profiles.map(([name]) => ({ name, label: name }));
  const choose = (/** @type {number} */ index) => reporting(file, () => showOwn(profiles[index][1]));
  fill(byId("steps"), switcher("step", "Profile", steps, 0, choose));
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
