/** The colour of each cell or wedge. */

import { channels, colours, shade } from "./palette.js";
import { Kind } from "./protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen} from "./pen.js"
 * @import {Frame} from "./protocol.js"
 */

const SMALLEST_CELL_WITH_DRAWN_WEDGES = 22;
const bitmap = new OffscreenCanvas(1, 1);

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawFills(pen, board, frame) {
  const { field, entries, kinds, scale } = frame;
  // Visits span powers of ten, so theirs is a log scale.
  /** @type {(value: number) => number} */
  const share =
    frame.look.layer === "visits" ? (n) => Math.log1p(n) / Math.log1p(scale) : (v) => v / scale;
  const drawnWedges = !field && board.size >= SMALLEST_CELL_WITH_DRAWN_WEDGES;
  /** @type {(state: number, action: number) => number[]} */
  const shadeOf = (state, action) =>
    shade(share(field?.[state] ?? entries?.[4 * state + action] ?? 0));

  // One bitmap is far quicker than thousands of shapes.
  const side = field || drawnWedges ? 1 : Math.ceil(board.size);
  pen.image(paint(board, kinds, side, shadeOf), [board.left, board.top], board.width, board.height);
  if (!drawnWedges) return;
  kinds.forEach((kind, state) => {
    for (let action = 1; action < 4 && kind < Kind.WALL; action++) {
      pen.shapes([board.wedge(state, action)], { fill: `rgb(${shadeOf(state, action)})` });
    }
  });
}

/**
 * @param {Board} board @param {Uint8Array} kinds @param {number} side pixels to a cell
 * @param {(state: number, action: number) => number[]} shadeOf
 */
function paint(board, kinds, side, shadeOf) {
  const image = new ImageData(board.columns * side, board.rows * side);
  const pixels = new Uint32Array(image.data.buffer);
  const solid = {
    [Kind.WALL]: channels(colours.wall),
    [Kind.GOAL]: channels(colours.goal),
    [Kind.PIT]: channels(colours.pit),
    [Kind.JUMP]: channels(colours.pit),
  };
  const wedgeAt = Array.from({ length: side * side }, (_, n) => {
    const [x, y] = [(n % side) - (side - 1) / 2, Math.floor(n / side) - (side - 1) / 2];
    return Math.abs(y) >= Math.abs(x) ? (y > 0 ? 2 : 0) : x > 0 ? 1 : 3;
  });
  const packed = new Uint32Array(4);
  for (let state = 0; state < kinds.length; state++) {
    for (let action = 0; action < (side > 1 ? 4 : 1); action++) {
      const rgb = solid[kinds[state]] ?? shadeOf(state, action);
      packed[action] = 0xff000000 | (rgb[2] << 16) | (rgb[1] << 8) | rgb[0];
    }
    const corner =
      (Math.floor(state / board.columns) * image.width + (state % board.columns)) * side;
    for (let y = 0, n = 0; y < side; y++) {
      for (let x = 0; x < side; x++) pixels[corner + y * image.width + x] = packed[wedgeAt[n++]];
    }
  }
  if (bitmap.width !== image.width || bitmap.height !== image.height)
    [bitmap.width, bitmap.height] = [image.width, image.height];
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  return bitmap;
}
