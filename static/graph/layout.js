/** Fits a graph's nodes to a box, with the largest type that keeps them and their labels apart. */

import { Kind } from "../protocol.js";
import { circuit, circuitUnit } from "./circuit.js";
import { isThumbnail } from "./marks.js";
import { part, SMALLEST_TYPE } from "./parting.js";
import { wire } from "./wiring.js";

/**
 * @import {Point} from "../pen.js"
 * @import {ActionNode, Drawing, Frame} from "../protocol.js"
 * @import {Box} from "./geometry.js"
 * @import {Wire} from "./wiring.js"
 *
 * @typedef {object} Nodes
 * @property {number} unit the size of the type, by which all else is measured
 * @property {Box[]} states
 * @property {Map<number, Box>} actions by pair. A state's only action has none, unless blind
 * @property {Map<number, Box>} ends by the state that they follow
 * @typedef {Nodes & {wires: Wire[], words: boolean}} Layout
 */

/** The share of the height that is kept for the score, while playing blind. */
export const BANNER = 0.12;
const LONGEST_NAME = 12;
/** @type {Map<string, Layout>} */
const remembered = new Map();

/** @param {Frame} frame @param {Drawing} drawing @param {number} width @param {number} height @param {boolean} blind */
export function layoutOf(frame, drawing, width, height, blind) {
  const key = JSON.stringify([drawing, frame.world.names, !frame.entries, width, height, blind]);
  const fitting = blind ? fitBlind : drawing.circuit ? fitCircuit : fit;
  const layout = remembered.get(key) ?? fitting(frame, drawing, width, height);
  if (remembered.size > 16) remembered.clear();
  remembered.set(key, layout);
  return layout;
}

/** The sizes of type to try, largest first. @param {number} width @param {number} height */
function unitsFor(width, height) {
  const largest = isThumbnail(width, height)
    ? 4.5
    : Math.min(width / 27, Math.max(15, height / 23));
  return Array.from({ length: 24 }, (_, n) => largest * 0.93 ** n);
}

/** @param {Frame} frame @param {Drawing} drawing @param {number} width @param {number} height @returns {Layout} */
function fit(frame, drawing, width, height) {
  /** @type {Layout | undefined} */
  let best;
  /** @type {(layout: Layout) => number} */
  const faults = ({ wires }) =>
    wires.reduce((sum, { crowded, adrift }) => sum + (crowded ? 3 : adrift ? 1 : 0), 0);
  const units = unitsFor(width, height);
  for (const unit of units) {
    if (best && (unit < 1.12 * SMALLEST_TYPE || faults(best) === 0)) break;
    const nodes = place(frame, drawing, width, height, unit);
    if (!part(nodes, width, height) && unit !== units.at(-1)) continue;
    const words = unit >= SMALLEST_TYPE;
    const layout = { ...nodes, words, wires: wire(nodes, drawing, width, height, words) };
    if (!best || faults(layout) < faults(best)) best = layout;
  }
  return /** @type {Layout} */ (best);
}

/** @param {Frame} frame @param {Drawing} drawing @param {number} width @param {number} height @returns {Layout} */
function fitCircuit(frame, drawing, width, height) {
  const unit = circuitUnit(place(frame, drawing, width, height, 1), width, height);
  const [nodes, words] = [place(frame, drawing, width, height, unit), unit >= SMALLEST_TYPE];
  const wires = circuit(nodes, drawing, width, height);
  if (!words) for (const each of wires) each.label = undefined;
  return { ...nodes, words, wires };
}

/** @param {Frame} frame @param {Drawing} drawing @param {number} width @param {number} height @param {number} unit @returns {Nodes} */
function place(frame, drawing, width, height, unit) {
  const states = drawing.states.map((at, state) => stateBox(frame, state, at, unit));
  /** @type {Map<number, Box>[]} */
  const [actions, ends] = [new Map(), new Map()];
  const looped = new Set();
  for (const action of drawing.actions) {
    const several = drawing.actions.some(({ state, slot }) => state === action.state && slot > 0);
    if (several) actions.set(action.pair, actionBox(frame, action, unit));
    for (const { pair, to, end } of drawing.edges) {
      if (pair !== action.pair) continue;
      if (end) ends.set(action.state, { at: end, width: 1.3 * unit, height: 1.3 * unit });
      if (to === action.state && !several) looped.add(states[to]);
    }
  }
  const boxes = [...states, ...actions.values(), ...ends.values()];
  const [across, down] = [width, height].map((side, axis) => {
    /** @type {(box: Box) => number} */
    const reach = (box) =>
      (axis ? box.height : box.width) / 2 + (looped.has(box) ? 3.6 : box.round ? 1 : 0.5) * unit;
    const spread = (/** @type {Box} */ box) =>
      (side / 2 - 2 - reach(box)) / Math.max(1e-6, Math.abs(box.at[axis] - 0.5));
    return Math.max(1, Math.min(side, ...boxes.map(spread)));
  });
  for (const box of boxes)
    box.at = [width / 2 + (box.at[0] - 0.5) * across, height / 2 + (box.at[1] - 0.5) * down];
  return { unit, states, actions, ends };
}

/**
 * Where an action stands would betray where it leads. So while the model is hidden, the states
 * stand in rows, each above its actions.
 * @param {Frame} frame @param {Drawing} drawing @param {number} width @param {number} height @returns {Layout}
 */
function fitBlind(frame, drawing, width, height) {
  const count = drawing.states.length;
  const banner = isThumbnail(width, height) ? 0 : BANNER * height;
  const most = Math.max(...drawing.actions.map(({ slot }) => slot + 1));
  const sizes = drawing.actions.map((action) => actionBox(frame, action, 1));
  const pitch = [
    Math.max(...sizes.map((box) => box.width)) + 0.7,
    Math.max(...sizes.map((box) => box.height)) + 0.7,
  ];
  const headroom = 7;
  let best = { unit: 0, columns: 1, abreast: 1, tall: 0 };
  for (let columns = count; columns >= 1; columns--) {
    for (let abreast = most; abreast >= 1; abreast--) {
      const tall = headroom + Math.ceil(most / abreast) * pitch[1] + 1;
      const unit = Math.min(
        1.6 * unitsFor(width, height)[0],
        width / columns / Math.max(7, abreast * pitch[0] + 1),
        (height - banner) / Math.ceil(count / columns) / tall,
      );
      if (unit > 1.1 * best.unit) best = { unit, columns, abreast, tall };
    }
  }
  const { unit, columns, abreast, tall } = best;
  const cell = [width / columns, (height - banner) / Math.ceil(count / columns)];
  const states = drawing.states.map((_, state) => {
    const top = banner + (Math.floor(state / columns) + 0.5) * cell[1] - (tall * unit) / 2;
    return stateBox(frame, state, [((state % columns) + 0.5) * cell[0], top + 3.2 * unit], unit);
  });
  const actions = new Map();
  for (const action of drawing.actions) {
    const [[x, y], row] = [states[action.state].at, Math.floor(action.slot / abreast)];
    const own = drawing.actions.filter(({ state }) => state === action.state).length;
    const aside = (action.slot % abreast) - (Math.min(abreast, own - row * abreast) - 1) / 2;
    const at = [x + aside * pitch[0] * unit, y + (headroom - 3.2 + (row + 0.5) * pitch[1]) * unit];
    actions.set(action.pair, { ...actionBox(frame, action, unit), at });
  }
  return { unit, states, actions, ends: new Map(), wires: [], words: unit >= SMALLEST_TYPE };
}

/** @param {Frame} frame @param {number} state @param {Point} at @param {number} unit @returns {Box} */
function stateBox({ kinds }, state, at, unit) {
  const round = kinds[state] < Kind.WALL;
  return { at, width: (round ? 4.4 : 3.6) * unit, height: (round ? 4.4 : 2.6) * unit, round };
}

/** A short name has its Q beside it, and a long one beneath. @param {Frame} frame @param {ActionNode} action @param {number} unit @returns {Box} */
function actionBox({ entries }, { name, at }, unit) {
  const letters = 0.58 * Math.min(name.length, LONGEST_NAME);
  const stacked = entries && name.length > 2;
  const width = !entries ? letters + 1.4 : stacked ? Math.max(letters, 3) + 1.1 : 5.6;
  return { at, width: width * unit, height: (stacked ? 2.8 : 1.7) * unit };
}
