/** The words and numbers in the picture. They give way to colour alone as cells get small. */

import { brief, compact, signed } from "./format.js";
import { colours } from "./palette.js";
import { Kind } from "./protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen} from "./pen.js"
 * @import {Frame, Marking} from "./protocol.js"
 */

const SMALLEST_TYPE = 8;

/** Whether each cell shows one number, above its arrows. @param {Board} board @param {Frame} frame */
export function hasCellNumbers(board, frame) {
  return frame.field !== undefined && 0.27 * board.size >= SMALLEST_TYPE;
}

/** @param {Board} board @param {Frame} frame */
export function hasWedgeNumbers(board, frame) {
  return frame.field === undefined && 0.155 * board.size >= SMALLEST_TYPE;
}

/** Whether there is room for names and labels. @param {Board} board @param {Frame} frame */
export function hasCornerWords(board, frame) {
  return board.size >= (frame.field ? 56 : 92);
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawNumbers(pen, board, frame) {
  const { field, entries, kinds, look } = frame;
  const cell = board.size;
  if (field && hasCellNumbers(board, frame)) {
    const type = {
      size: Math.min(0.29 * cell, 9 + 0.125 * cell),
      colour: colours.ink,
      weight: 600,
      room: 0.92 * cell,
    };
    field.forEach((value, state) => {
      if (kinds[state] >= Kind.WALL) return;
      const text = look.layer === "visits" ? compact(value) : brief(value, cell > 55 ? 6 : 5);
      pen.text(text, board.at(state, 0, -0.25), type);
    });
  } else if (entries && hasWedgeNumbers(board, frame)) {
    const size = Math.min(0.155 * cell, 6 + 0.075 * cell);
    entries.forEach((value, pair) => {
      const [state, action] = [pair >> 2, pair & 3];
      if (kinds[state] >= Kind.WALL) return;
      const text = brief(value, cell > 130 ? 5 : 4);
      const type = {
        size,
        colour: value === 0 ? colours.muted : colours.ink,
        weight: value === 0 ? 400 : 600,
        room: (action % 2 ? 0.3 : 0.5) * cell,
      };
      pen.text(text, board.toward(state, action, action % 2 ? 0.31 : 0.35), type);
    });
  }
}

/** Names, labels and rewards. @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawMarkings(pen, board, frame) {
  const { world, kinds } = frame;
  const cell = board.size;
  for (const marking of world.markings) {
    if (kinds[marking.state] > Kind.WALL) drawFeature(pen, board, marking);
    else if (marking.reward !== null)
      drawBadge(
        pen,
        board,
        marking.state,
        marking.reward,
        kinds[marking.state] === Kind.PENALTY ? colours.pit : colours.goal,
      );
  }
  if (!hasCornerWords(board, frame)) return;
  const type = { size: cornerSize(board), colour: colours.muted, room: 0.26 * cell };
  const inset = 0.44 - type.size / 2 / cell;
  world.names.forEach((name, state) => {
    const colour = kinds[state] >= Kind.WALL ? colours.paper : colours.muted;
    pen.text(name, board.at(state, -0.43, -inset), { ...type, colour, weight: 700, align: "left" });
  });
  const labels = new Map(world.markings.map(({ state, label }) => [state, label]));
  kinds.forEach((kind, state) => {
    const label = kind < Kind.WALL && (labels.get(state) || (kind === Kind.START && "start"));
    if (label) pen.text(label, board.at(state, -0.43, inset), { ...type, align: "left" });
  });
}

/** A reward, in a cell's lower right corner. @param {Pen} pen @param {Board} board @param {number} state @param {number} reward @param {string} fill */
export function drawBadge(pen, board, state, reward, fill) {
  if (board.size < 26) return;
  const [text, type] = [
    signed(reward),
    { size: cornerSize(board), colour: colours.paper, weight: 700 },
  ];
  const [width, height] = [pen.measure(text, type) + 0.6 * type.size, 1.35 * type.size];
  const [x, y] = board.at(state, 0.475, 0.475);
  /** @type {[number, number]} */
  const centre = [x - width / 2, y - height / 2];
  pen.box(centre, width, height, { fill, stroke: colours.paper }, 0.4 * type.size);
  pen.text(text, centre, type);
}

/** @param {Board} board */
function cornerSize(board) {
  return Math.max(9, 5 + 0.06 * board.size);
}

/** A cell on which the agent never stands. @param {Pen} pen @param {Board} board @param {Marking} marking */
function drawFeature(pen, board, { state, label, reward }) {
  const cell = board.size;
  const lines = [reward ? signed(reward) : "", label].filter(Boolean).slice(0, cell < 44 ? 1 : 2);
  lines.forEach((line, n) => {
    const main = n === 0;
    const size = main ? Math.min(0.32 * cell, 8 + 0.16 * cell) : 5 + 0.1 * cell;
    const down = lines.length === 1 ? 0 : main ? -0.08 : 0.17;
    if (size < SMALLEST_TYPE) return;
    pen.text(line, board.at(state, 0, down), {
      size,
      colour: colours.paper,
      weight: main ? 700 : 500,
      room: 0.8 * cell,
    });
  });
}
