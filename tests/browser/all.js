// all.js: every test of the pages, in one browser. Run it with node, after `make playground`.
import "./changes.js";
import "./flame.js";
import "./playground.js";
import "./report.js";
import "./search.js";
import "./suite.js";
import "./trace.js";
