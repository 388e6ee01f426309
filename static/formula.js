/** A method's formula in MathML, with each update's numbers lined up under its symbols. */

import { inOrder, number } from "./format.js";

/** @import {Frame, Update} from "./protocol.js" */

/** @param {Frame} frame */
export function formulaOf(frame) {
  // A piece is an operator or a `{term|symbol}`.
  const pieces = [...frame.agent.formula.matchAll(/\{(\w*)\|([^}]*)\}|\S/g)];
  const symbols = pieces.map(([piece, term, symbol]) =>
    cell(term, symbol ? symbolOf(symbol) : operator(piece)),
  );
  // A planner's terms are many, so its numbers stand in the backup tree instead.
  const rows = (frame.agent.plans ? [] : frame.working.updates).map((update) => {
    const numbers = pieces.map(([piece, term], n) => {
      if (!term) return cell("", operator(piece));
      if (term === "entry") return cell(term, entryOf(update));
      return cell(term, numeral(update.terms[term], "+−×".includes(pieces[n - 1][0])));
    });
    return math(
      "mtr",
      ...numbers,
      cell("", operator("=")),
      cell("result", numeral(update.terms.result)),
    );
  });
  return math("math", math("mtable", math("mtr", ...symbols), ...rows));
}

/** @param {Update} update */
function entryOf({ symbol, argument }) {
  return math("mrow", math("mi", symbol), math("mtext", `(${inOrder(argument)})`));
}

/** Single letters are variables; the rest is upright. @param {string} symbol */
function symbolOf(symbol) {
  const parts = symbol.match(/[a-z]{2,} ?|[^ ] ?/gu) ?? [];
  return math(
    "mrow",
    ...parts.map((part) =>
      math(/^[a-zA-Zα-ω] ?$/.test(part) ? "mi" : "mtext", part.replace(" ", "\u2009")),
    ),
  );
}

/** @param {number | null} value null is withheld */
function numeral(value, followsOperator = false) {
  if (value === null) return math("mtext", "?");
  return math("mn", value < 0 && followsOperator ? `(${number(value)})` : number(value));
}

/** @param {string} text */
function operator(text) {
  const made = math("mo", text);
  for (const side of ["lspace", "rspace"]) made.setAttribute(side, "0");
  made.setAttribute("stretchy", "false");
  return made;
}

/** @param {string | undefined} term @param {Element} content */
function cell(term, content) {
  const made = math("mtd", content);
  if (term) made.classList.add(term);
  return made;
}

/** @param {string} tag @param {(Node | string)[]} children */
function math(tag, ...children) {
  const made = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  made.append(...children);
  return made;
}
