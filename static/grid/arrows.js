/** An arrow for every best action or, for a policy of chances, one as long as each is likely. */

import { colours } from "../palette.js";
import { hasWedgeNumbers } from "./lettering.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen, Point} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

const SMALLEST_CELL = 7;
const SHORTEST = 0.08;

/**
 * @param {Pen} pen @param {Board} board @param {Frame} frame @param {number} down
 * @param {Iterable<number>} states @param {string} [colour]
 */
export function drawArrows(pen, board, frame, down, states, colour) {
  const { arrows, world } = frame;
  if (!arrows || board.size < SMALLEST_CELL) return;
  // They keep clear of whatever numbers the cell holds.
  const longest = down ? 0.22 : hasWedgeNumbers(board, frame) ? 0.115 : 0.38;
  /** Cells that prefer nothing yet are drawn faintly. @type {{heads: Point[][], shafts: Point[][]}[]} */
  const groups = [
    { heads: [], shafts: [] },
    { heads: [], shafts: [] },
  ];
  for (const state of states) {
    if (!board.hasMoves(state)) continue;
    const first = (state - world.first) * board.moves;
    const strengths = arrows.subarray(first, first + board.moves);
    const even = strengths.every((strength) => strength === 255);
    if (even && board.size < 14) continue;
    const { heads, shafts } = groups[even ? 1 : 0];
    // A lone arrow runs through the centre, which makes it long enough to see from afar.
    const lone = strengths.filter((strength) => strength > 255 * SHORTEST).length === 1;
    strengths.forEach((strength, slot) => {
      if (strength <= 255 * SHORTEST) return;
      const reach = longest * (0.3 + (0.7 * strength) / 255);
      const [tail, head] = lone
        ? [-0.8 * reach, 0.85 * reach]
        : [0, (board.moves === 4 ? 0.5 : 0.36) * reach];
      /** @type {(ahead: number, aside?: number) => Point} */
      const point = (ahead, aside = 0) => board.toward(state, slot, ahead, aside, down);
      heads.push([point(reach), point(reach - head, 0.6 * head), point(reach - head, -0.6 * head)]);
      if (board.size >= 14) shafts.push([point(tail), point(reach - head)]);
    });
  }
  groups.forEach(({ heads, shafts }, faint) => {
    const ink = colour ?? (faint ? colours.muted : colours.ink);
    const opacity = faint && !colour ? 0.5 : 1;
    const width = Math.max(1, (faint ? 0.12 : 0.2) * longest * board.size);
    pen.shapes(shafts, { stroke: ink, width, opacity });
    pen.shapes(heads, { fill: ink, opacity });
  });
}
