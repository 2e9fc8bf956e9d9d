// page.js: the script of every HTML page. The page's data says which view it is for.
import { showComparison } from "./comparison.js";
import { PAGE } from "./data.js";
import { showReport } from "./report.js";
import { showSweep } from "./sweep.js";

/** @type {Record<string, (report: any) => void>} */
export const VIEWS = { profile: showReport, comparison: showComparison, sweep: showSweep };

VIEWS[PAGE.view](PAGE.report);
