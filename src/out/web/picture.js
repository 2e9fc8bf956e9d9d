// picture.js: the script of the standalone SVG. It puts a live flame graph in the place of the still one.
import { PAGE } from "./data.js";
import { html, svg } from "./dom.js";
import { Flame } from "./flame.js";
import { assumptionList, banner, prose } from "./parts.js";
import { Tree } from "./tree.js";

/** @param {import("./data.js").Graph} graph */
function showPicture(graph) {
  const tree = new Tree(graph);
  tree.measure(graph.metrics[0]);
  const flame = new Flame(tree);
  const content = [
    // Without this a phone lays the picture out as a desktop would, and shrinks it.
    html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    html("h1", {}, graph.title),
    ...(graph.alerts ?? []).map((alert) => banner("bad", prose(alert))),
    flame.element,
    assumptionList(graph.assumptions),
  ];
  const whole = { width: "100%", height: "100%" };
  const still = /** @type {SVGGElement} */ (document.querySelector("#still"));
  const picture = /** @type {SVGSVGElement} */ (still.ownerSVGElement);
  picture.removeAttribute("viewBox");
  for (const [name, value] of Object.entries(whole)) picture.setAttribute(name, value);
  still.replaceWith(svg("foreignObject", whole, html("div", { class: "picture" }, content)));
  onkeydown = (event) => flame.onPageKey(event);
  flame.update();
}

showPicture(PAGE.report);
