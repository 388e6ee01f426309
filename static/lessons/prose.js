/** Builds a lesson's text from the server's tree, node by node, so that no markup is parsed. */

/** @import {Prose} from "../protocol.js" */

const MATHML = "http://www.w3.org/1998/Math/MathML";

/** @param {Prose} prose @returns {(Node | string)[]} */
export function nodesOf(prose, inFormula = false) {
  return prose.map((node) => {
    if (typeof node === "string") return node;
    const [tag, attributes, children] = node;
    const math = inFormula || tag === "math";
    const made = math ? document.createElementNS(MATHML, tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...nodesOf(children, math));
    return made;
  });
}

/** Shrinks each formula that is wider than its column. @param {HTMLElement} column */
export function fitFormulas(column) {
  for (const formula of column.querySelectorAll("math[display=block]")) {
    if (!(formula instanceof MathMLElement)) continue;
    formula.style.zoom = "";
    formula.style.zoom = String(Math.min(1, formula.clientWidth / formula.scrollWidth));
  }
}
