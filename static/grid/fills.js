/** The colour of each cell or wedge. */

import { channels, colours, packed, packedShade, shade } from "../palette.js";
import { shareOf } from "../pictures.js";
import { Kind } from "../protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

const SMALLEST_CELL_WITH_DRAWN_WEDGES = 22;
const MOST_CELLS_WITH_DRAWN_WEDGES_IN_A_FILE = 2500;
const bitmap = new OffscreenCanvas(1, 1);

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawFills(pen, board, frame) {
  const { row, column, rows, columns } = board.window;
  if (rows === 0 || columns <= 0) return;
  const cells = board.inSight.length;
  const sharp = pen.forFile && cells > 0 && cells <= MOST_CELLS_WITH_DRAWN_WEDGES_IN_A_FILE;
  const drawnWedges = !frame.field && (sharp || board.size >= SMALLEST_CELL_WITH_DRAWN_WEDGES);
  // One bitmap is far quicker than thousands of shapes.
  const side = frame.field || drawnWedges ? 1 : Math.ceil(board.size);
  const corner = board.at(row * board.columns + column, -0.5, -0.5);
  pen.image(paint(board, frame, side), corner, columns * board.size, rows * board.size);
  for (const state of drawnWedges ? board.inSight : []) {
    for (let slot = 1; slot < board.moves && board.hasMoves(state); slot++) {
      const value = frame.entries?.[(state - frame.world.first) * board.moves + slot] ?? 0;
      pen.shapes([board.wedge(state, slot)], { fill: `rgb(${shade(shareOf(frame, value))})` });
    }
  }
}

/** @param {Board} board @param {Frame} frame @param {number} side pixels to a cell */
function paint(board, frame, side) {
  const { row, column, rows, columns } = board.window;
  const image = new ImageData(columns * side, rows * side);
  const pixels = new Uint32Array(image.data.buffer);
  const { kinds } = frame;
  const [values, stride] = [
    frame.field ?? frame.entries ?? new Float32Array(),
    frame.field ? 1 : board.moves,
  ];
  const solid = new Uint32Array(Kind.JUMP + 1);
  solid.set(
    [colours.wall, colours.goal, colours.pit, colours.pit].map(channels).map(packed),
    Kind.WALL,
  );
  const middle = (side - 1) / 2;
  const slotAt = Uint8Array.from({ length: side * side }, (_, n) =>
    side > 1 ? board.directionOf((n % side) - middle, Math.floor(n / side) - middle) : 0,
  );
  for (let y = 0, pixel = 0; y < image.height; y++) {
    const first = (row + Math.floor(y / side)) * board.columns + column - frame.world.first;
    const slots = (y % side) * side;
    for (let n = first; n < first + columns; n++) {
      for (let x = 0; x < side; x++)
        pixels[pixel++] =
          solid[kinds[n]] || packedShade(shareOf(frame, values[n * stride + slotAt[slots + x]]));
    }
  }
  if (bitmap.width !== image.width || bitmap.height !== image.height)
    [bitmap.width, bitmap.height] = [image.width, image.height];
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  return bitmap;
}
