/**
 * Lays out a graph whose actions do the same from every state, as in Baird's counterexample.
 * Each action's boxes are strung on one line, which runs round and down to its outcomes.
 */

import { LABEL, wordsOf } from "./wiring.js";

/**
 * @import {Point} from "../pen.js"
 * @import {Drawing} from "../protocol.js"
 * @import {Box} from "./geometry.js"
 * @import {Nodes} from "./layout.js"
 * @import {Wire} from "./wiring.js"
 */

// In units of the type, and downward from the states' centres.
const ROWS = [5.4, 9.2];
const RAILS = [-5, -6.6];
const SIDE = 2.2;
const TALL = 19;

/** The largest type that fits. @param {Nodes} nodes at a unit of 1 @param {number} width @param {number} height */
export function circuitUnit({ states, actions }, width, height) {
  const pitch = Math.max(5.4, ...[...actions.values()].map((box) => box.width + 1.1));
  return Math.min(width / (states.length * pitch + 2 * SIDE), height / TALL, height / 23 + 4);
}

/** Moves the nodes to their places. @param {Nodes} nodes @param {Drawing} drawing @param {number} width @param {number} height @returns {Wire[]} */
export function circuit({ unit, states, actions }, drawing, width, height) {
  const pitch = Math.min((width - 2 * SIDE * unit) / states.length, 9 * unit);
  const y = height / 2 - 2 * unit;
  for (const [n, box] of states.entries())
    box.at = [width / 2 + (n - (states.length - 1) / 2) * pitch, y];
  for (const { pair, state, slot } of drawing.actions) {
    const box = /** @type {Box} */ (actions.get(pair));
    const aside = Math.min(pitch / 4, 1.6 * unit) * (slot ? 1 : -1);
    box.at = [states[state].at[0] + aside, y + ROWS[slot] * unit];
  }

  const nodes = new Map(drawing.actions.map((action) => [action.pair, action]));
  return drawing.edges.map((edge) => {
    const { state, slot } = nodes.get(edge.pair) ?? drawing.actions[0];
    const [from, target] = [/** @type {Box} */ (actions.get(edge.pair)).at, states[edge.to ?? 0]];
    const fan = drawing.edges.filter(({ pair }) => pair === edge.pair);
    const side = width / 2 + (slot ? 1 : -1) * ((states.length * pitch) / 2 + (SIDE - 0.3) * unit);
    const [rail, x] = [y + RAILS[slot] * unit, target.at[0] + (slot ? 0.5 : -0.5) * unit];
    /** @type {Point[]} */
    const path = [from, [side, from[1]], [side, rail], [x, rail], [x, y - 2.15 * unit]];
    // The furthest state's lines pass through all the others' boxes, and stand for theirs too.
    const spare = state !== (slot ? 0 : states.length - 1);
    const words = wordsOf(edge);
    const alike = fan.length > 1 && fan.every((each) => String(wordsOf(each)) === String(words));
    if (alike) words[0] = `each ${words[0]}`;
    const letters = words.join(" ").trim().length;
    /** @type {Box} */
    const label = {
      at: alike ? [x + pitch, rail - 0.9 * unit] : [x, y - 3.8 * unit],
      width: (0.56 * letters + 0.6) * LABEL * unit,
      height: 1.2 * LABEL * unit,
    };
    const labelled = letters && !spare && (!alike || edge === fan[0]);
    const dashed = fan.length > 1;
    return { state, edge, target, path, words, spare, dashed, ...(labelled ? { label } : {}) };
  });
}
