/** What a grid does to the agent: starts, ends, cells that pay, teleports and wind. */

import { colours } from "../palette.js";
import { Kind } from "../protocol.js";
import { hasCornerWords } from "./lettering.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen, Point} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
export function drawFeatures(pen, board, frame) {
  const { size } = board;
  for (const state of board.inSight) {
    const kind = board.kind(state);
    if (kind === Kind.FLOOR || kind === Kind.WALL) continue;
    /** @type {(stroke: string, opacity: number) => void} */
    const border = (stroke, opacity) =>
      pen.box(board.at(state), 0.93 * size, 0.93 * size, { stroke, width: 1.5, opacity });
    // A second border means that the episode ends here.
    if ((kind === Kind.GOAL || kind === Kind.PIT) && size >= 20) border(colours.paper, 0.6);
    else if (kind === Kind.EXIT) border(colours.ink, 0.8);
    else if (kind === Kind.START && !hasCornerWords(board, frame)) {
      // A ring, as on the brush. A violet border would look like the entry being updated.
      const [corner, radius] = size >= 26 ? [0.36, 0.085 * size] : [0, Math.max(0.4 * size, 4)];
      pen.circle(board.at(state, -corner, corner), radius, { stroke: colours.accent, width: 2 });
    } else if ((kind === Kind.BONUS || kind === Kind.PENALTY) && size < 26) {
      const fill = kind === Kind.BONUS ? colours.goal : colours.pit;
      pen.circle(board.at(state, 0.25, 0.25), 0.22 * size, { fill });
    }
  }
  for (const { state, sends_to } of frame.world.markings)
    if (sends_to !== null && sends_to !== state) drawTeleport(pen, board, state, sends_to);
  drawWind(pen, board, frame.world.wind);
}

/** A dotted arc from corner to corner, clear of the numbers. @param {Pen} pen @param {Board} board @param {number} state @param {number} target */
function drawTeleport(pen, board, state, target) {
  const [[x, y], [toX, toY]] = [board.at(state, 0.38, -0.36), board.at(target, 0.38, -0.26)];
  const length = Math.hypot(toX - x, toY - y);
  const [sideX, sideY] = [(toY - y) / length, (x - toX) / length];
  /** @type {Point[]} */
  const arc = Array.from({ length: 25 }, (_, n) => {
    const bow = 0.14 * board.size * Math.sin((Math.PI * n) / 24);
    return [x + ((toX - x) * n) / 24 + bow * sideX, y + ((toY - y) * n) / 24 + bow * sideY];
  });
  const width = Math.max(1.5, 0.028 * board.size);
  pen.shapes([arc], { stroke: colours.goal, width, dash: [width / 2, 2.2 * width] });
  pen.circle([x, y], 1.6 * width, { fill: colours.goal });
  const [head, aheadX, aheadY] = [4.5 * width, -sideY, sideX];
  /** @type {(aside: number) => Point} */
  const barb = (aside) => [
    toX - head * (aheadX + aside * sideX),
    toY - head * (aheadY + aside * sideY),
  ];
  pen.shapes([[[toX, toY], barb(0.55), barb(-0.55)]], { fill: colours.goal });
}

/** Each column's wind, written under it. @param {Pen} pen @param {Board} board @param {number[]} wind */
function drawWind(pen, board, wind) {
  const type = { size: Math.min(15, 0.5 * board.size), colour: colours.goal, weight: 700 };
  wind.forEach((strength, column) => {
    if (!strength || type.size < 6) return;
    const [x] = board.at(column);
    const text = `${column === wind.findIndex(Boolean) && board.size > 50 ? "wind " : ""}${strength > 0 ? "↑" : "↓"}${Math.abs(strength)}`;
    pen.text(text, [x, board.top + board.height + 12], { ...type, room: 0.92 * board.size });
  });
}
