/** An approximator's marks, on a grid. */

import { drawPush, pushesOf } from "../approximation.js";
import { colours } from "../palette.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

/** A cell that shares features with another. @param {Pen} pen @param {Board} board @param {number} state @param {number} share from 0 to 1 */
export function drawShared(pen, board, state, share) {
  const [at, width] = [board.at(state), 0.5 + share * Math.min(0.1 * board.size, 5)];
  pen.box(at, board.size, board.size, { fill: colours.accent, opacity: 0.25 * share });
  const side = board.size - width;
  pen.box(at, side, side, { stroke: colours.accent, width, opacity: 0.4 + 0.6 * share });
}

/** As dots: a batch covers most of a small world, and shading would hide its values. @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawBatch(pen, board, { glow = new Uint32Array() }) {
  for (let n = 0; n < glow.length; n += 3) {
    const [state, slot, strength] = glow.subarray(n, n + 3);
    const radius = (1.5 + (0.05 * board.size * strength) / 255) * (board.size < 14 ? 0.7 : 1);
    const at = board.toward(state, slot, 0.43, board.moves === 4 ? 0.24 : 0);
    pen.circle(at, radius, { fill: colours.accent, opacity: 0.8 });
  }
}

/** Each lies at the side of its cell toward which the action leads. @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawPushes(pen, board, frame) {
  const radius = Math.min(0.2 * board.size, 4 + 0.07 * board.size, 14);
  for (const { state, slot, push } of pushesOf(frame))
    if (board.hasMoves(state))
      drawPush(pen, board.toward(state, slot, 0.5 - (0.8 * radius) / board.size), push, radius);
}
