/** The words and numbers in the picture. They give way to colour alone as cells get small. */

import { brief, compact, signed } from "../format.js";
import { colours } from "../palette.js";
import { Kind } from "../protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen} from "../pen.js"
 * @import {Frame, Marking} from "../protocol.js"
 */

const SMALLEST_TYPE = 8;
/** Twelve of these fit across a small phone. */
const SMALLEST_CELL_WITH_A_NUMBER = 26;

/** Whether each cell shows one number, above its arrows. @param {Board} board @param {Frame} frame */
export function hasCellNumbers(board, frame) {
  return frame.field !== undefined && board.size >= SMALLEST_CELL_WITH_A_NUMBER;
}

/** @param {Board} board @param {Frame} frame */
export function hasWedgeNumbers(board, frame) {
  return frame.field === undefined && wedgeTypeSize(board) >= SMALLEST_TYPE;
}

/** Whether there is room for names and labels. @param {Board} board @param {Frame} frame */
export function hasCornerWords(board, frame) {
  return frame.field ? board.size >= 56 : board.size >= 80 && board.moves === 4;
}

/** @param {Board} board */
function wedgeTypeSize({ size, moves }) {
  return Math.min((moves === 4 ? 0.155 : 0.14) * size, 6 + 0.075 * size);
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawNumbers(pen, board, frame) {
  const { field, entries, look, world } = frame;
  const [cell, size] = [board.size, wedgeTypeSize(board)];
  if (!hasCellNumbers(board, frame) && !hasWedgeNumbers(board, frame)) return;
  const large = {
    size: Math.min(0.29 * cell, 9 + 0.125 * cell),
    colour: colours.ink,
    weight: 600,
    room: 0.88 * cell,
  };
  for (const state of board.inSight) {
    const n = state - world.first;
    if (board.kind(state) >= Kind.WALL) continue;
    if (field || !board.hasMoves(state)) {
      const value = field?.[n] ?? entries?.[n * board.moves] ?? 0;
      const text =
        look.layer === "visits" ? compact(value) : brief(value, cell > 55 ? 6 : cell > 32 ? 5 : 4);
      pen.text(
        text,
        board.at(state, 0, hasCornerWords(board, frame) && world.names.length ? -0.19 : -0.25),
        large,
      );
      continue;
    }
    entries?.subarray(n * board.moves, (n + 1) * board.moves).forEach((value, slot) => {
      const narrow = slot % 2 || board.moves === 8;
      const type = {
        size,
        colour: value === 0 ? colours.muted : colours.ink,
        weight: value === 0 ? 400 : 600,
        room: (narrow ? 0.3 : 0.5) * cell,
      };
      const ahead = slot >= 4 ? 0.47 : slot % 2 ? 0.31 : 0.35;
      pen.text(brief(value, cell > 130 ? 5 : 4), board.toward(state, slot, ahead), type);
    });
  }
}

/** Names, labels and rewards. @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawMarkings(pen, board, frame) {
  const { world } = frame;
  const cell = board.size;
  for (const marking of world.markings) {
    const { state, reward } = marking;
    const loses =
      board.kind(state) === Kind.PENALTY ||
      (board.kind(state) !== Kind.BONUS && Number(reward) < 0);
    if (board.kind(state) > Kind.WALL) drawFeature(pen, board, marking);
    else if (reward !== null)
      drawBadge(pen, board, state, reward, loses ? colours.pit : colours.goal);
  }
  if (!hasCornerWords(board, frame)) return;
  const type = {
    size: cornerSize(board),
    colour: colours.muted,
    room: (frame.field ? 0.34 : 0.26) * cell,
    align: /** @type {const} */ ("left"),
  };
  const inset = 0.44 - type.size / 2 / cell;
  world.names.forEach((name, n) => {
    const colour = frame.kinds[n] >= Kind.WALL ? colours.paper : colours.muted;
    pen.text(name, board.at(world.first + n, -0.43, -inset), { ...type, colour, weight: 700 });
  });
  for (const { state, label } of world.markings) {
    const word = label || { [Kind.START]: "start", [Kind.EXIT]: "exit" }[board.kind(state)];
    if (word && board.kind(state) < Kind.WALL) pen.text(word, board.at(state, -0.43, inset), type);
  }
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
