/** A method's formula in MathML, with each update's numbers lined up under its symbols. */

import { number } from "./format.js";
import { stateName } from "./protocol.js";

/** @import {Frame, Update} from "./protocol.js" */

/** @param {Frame} frame */
export function formulaOf(frame) {
  // A piece is an operator or a `{term|symbol}`.
  const pieces = [...frame.agent.formula.matchAll(/\{(\w+)\|([^}]*)\}|\S/g)];
  const symbols = pieces.map(([piece, term, symbol]) =>
    cell(term, term ? symbolOf(symbol) : operator(piece)),
  );
  const rows = frame.updates.map((update) => {
    const numbers = pieces.map(([piece, term], n) => {
      if (!term) return cell("", operator(piece));
      if (term === "entry") return cell(term, entryOf(frame, update));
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

/** @param {Frame} frame @param {Update} update */
function entryOf({ world }, { state, action }) {
  const name = stateName(world, state);
  if (action === null) return math("mrow", math("mi", "V"), math("mtext", `(${name})`));
  const place = name.includes(",") ? `(${name})` : name;
  return math("mrow", math("mi", "Q"), math("mtext", `(${place},${world.actions[action]})`));
}

/** Single letters are variables; the rest is upright. @param {string} symbol */
function symbolOf(symbol) {
  const parts = symbol.match(/\p{L}+ ?|\P{L}+/gu) ?? [];
  return math(
    "mrow",
    ...parts.map((part) =>
      math(/^\p{L}$/u.test(part) ? "mi" : "mtext", part.replace(" ", "\u2009")),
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
