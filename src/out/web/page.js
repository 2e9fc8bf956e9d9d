// page.js: the script of every HTML page. The page's data says which view it is for.
import { showComparison } from "./comparison.js";
import { PAGE } from "./data.js";
import { showReport } from "./report.js";
import { showSearch, showSearches } from "./search.js";
import { showSuite } from "./suite.js";
import { unpackSuite } from "./suite_data.js";
import { showSweep } from "./sweep.js";

/** @type {Record<string, (report: any) => void>} */
export const VIEWS = {
  profile: showReport,
  comparison: showComparison,
  sweep: showSweep,
  search: showSearch,
  searches: showSearches,
  suite: showSuite,
  "packed suite": (packed) => showSuite(unpackSuite(packed)),
};

VIEWS[PAGE.view](PAGE.report);
