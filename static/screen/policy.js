/** The policy on a map: a sign for each action, thinned out, and a line where the best one changes. */

import { colours } from "../palette.js";
import { HEADINGS } from "../protocol.js";

/**
 * @import {Area, Pen, Point} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

const FAINTEST = 0.15 * 255;

/** @param {Pen} pen @param {Frame} frame @param {number} columns @param {number} rows @param {Area} box @param {number} size of the type */
export function drawPolicy(pen, { map_arrows: arrows, world }, columns, rows, box, size) {
  if (!arrows) return;
  const [count, wide, tall] = [world.actions.length, box.width / columns, box.height / rows];
  /** @type {(column: number, row: number) => Point} */
  const at = (column, row) => [box.left + column * wide, box.top + row * tall];
  /** @type {(cell: number) => Uint8Array} */
  const strengthsOf = (cell) => arrows.subarray(cell * count, (cell + 1) * count);

  /** By cell: its one best action, or −1. */
  const best = Array.from({ length: columns * rows }, (_, cell) => {
    const first = strengthsOf(cell).indexOf(255);
    return first === strengthsOf(cell).lastIndexOf(255) ? first : -1;
  });
  const [across, down] = [wide, tall].map((side) => Math.ceil((1.7 * size) / side));
  /** @type {Point[][]} */
  const borders = [];
  // Where every cell has its own sign, borders would only be clutter.
  for (const [cell, action] of across * down > 1 ? best.entries() : []) {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    const differs = (/** @type {number} */ other) => action >= 0 && other >= 0 && other !== action;
    if (column && differs(best[cell - 1])) borders.push([at(column, row), at(column, row + 1)]);
    if (row && differs(best[cell - columns])) borders.push([at(column, row), at(column + 1, row)]);
  }
  pen.shapes(borders, { stroke: colours.ink, opacity: 0.4 });

  const longest = Math.min(0.4 * across * wide, 0.42 * down * tall, 0.8 * size);
  for (let row = ((rows - 1) % down) >> 1; row < rows; row += down) {
    for (let column = ((columns - 1) % across) >> 1; column < columns; column += across) {
      const strengths = strengthsOf(row * columns + column);
      if (strengths.every((strength) => strength === 255)) continue; // it prefers nothing yet
      const lone = strengths.filter((strength) => strength > FAINTEST).length === 1;
      strengths.forEach((strength, action) => {
        if (strength <= FAINTEST) return;
        const reach = longest * (0.3 + (0.7 * strength) / 255);
        const place = at(column + 0.5, row + 0.5);
        drawSign(pen, world.actions[action], place, reach, lone);
      });
    }
  }
}

/**
 * An arrow, a ring for keeping still, or else the action's initial.
 * @param {Pen} pen @param {string} action @param {Point} at @param {number} reach
 * @param {boolean} lone whether it may run through the centre
 */
function drawSign(pen, action, [x, y], reach, lone) {
  const [ink, way, opacity] = [colours.ink, HEADINGS.get(action), 0.85];
  if (way === undefined) {
    if (lone) pen.text([...action][0], [x, y], { size: 1.5 * reach, colour: ink });
  } else if (way === 0) pen.circle([x, y], 0.3 * reach, { stroke: ink, width: 1.5, opacity });
  else {
    const [tip, head] = [x + way * (lone ? 0.8 : 1) * reach, (lone ? 0.7 : 0.55) * reach];
    const neck = tip - way * head;
    pen.line([lone ? 2 * x - tip : x, y], [neck, y], { stroke: ink, width: 1.5, opacity });
    /** @type {Point[]} */
    const barbs = [-0.55, 0.55].map((side) => [neck, y + side * head]);
    pen.shapes([[[tip, y], ...barbs]], { fill: ink, opacity });
  }
}
