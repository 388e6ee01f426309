/** Draws one frame of a gridworld, layer upon layer. */

import { drawFills } from "./fills.js";
import { drawBadge, drawMarkings, drawNumbers, hasCellNumbers } from "./lettering.js";
import { colours } from "./palette.js";
import { isRacing, Kind } from "./protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen, Point} from "./pen.js"
 * @import {Frame} from "./protocol.js"
 */

export const SMALLEST_CELL_WITH_ARROWS = 7;

/**
 * @param {Pen} pen @param {Board} board @param {Frame} frame
 * @param {Point} agent the centre of the cell that it is in, or somewhere between two
 * @param {number | null} cursor
 */
export function drawFigure(pen, board, frame, agent, cursor) {
  // A cell's number sits above its centre, so the arrows, the trail and the agent move down.
  const down = hasCellNumbers(board, frame) ? 0.13 : 0;
  const slow = !isRacing(frame);
  drawFills(pen, board, frame);
  drawLines(pen, board, frame);
  drawTrail(pen, board, frame, down);
  if (slow) drawTerms(pen, board, frame);
  drawArrows(pen, board, frame, down);
  drawNumbers(pen, board, frame);
  drawMarkings(pen, board, frame);
  const latest = frame.updates.at(-1);
  if (slow && latest)
    drawBadge(pen, board, latest.entered, latest.terms.reward ?? 0, colours.reward);
  if (cursor !== null)
    pen.box(board.at(cursor), board.size, board.size, { stroke: colours.ink, width: 2 });
  const radius = Math.max(4.5, (frame.field ? 0.115 : 0.085) * board.size);
  pen.circle([agent[0], agent[1] + down * board.size], radius, {
    fill: colours.accent,
    stroke: colours.paper,
    width: Math.max(1.5, radius / 6),
  });
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
function drawLines(pen, board, { kinds, field }) {
  const { left, top, width, height, size } = board;
  /** @type {Point[][][]} */
  const [diagonals, lines] = [[], []];
  kinds.forEach((kind, state) => {
    const ends = kind === Kind.GOAL || kind === Kind.PIT;
    if (ends && size >= 20) {
      // A second border means that the episode ends here.
      pen.box(board.at(state), 0.88 * size, 0.88 * size, {
        stroke: colours.paper,
        width: 1.5,
        opacity: 0.6,
      });
    } else if (kind === Kind.START && size < 56) {
      pen.box(
        board.at(state),
        0.86 * size,
        0.86 * size,
        { stroke: colours.accent, width: 1.5 },
        0.15 * size,
      );
    } else if ((kind === Kind.BONUS || kind === Kind.PENALTY) && size < 26) {
      pen.circle(board.at(state, 0.25, 0.25), 0.22 * size, {
        fill: kind === Kind.BONUS ? colours.goal : colours.pit,
      });
    }
    if (kind < Kind.WALL && !field && size >= 22) {
      diagonals.push(
        [board.at(state, -0.5, -0.5), board.at(state, 0.5, 0.5)],
        [board.at(state, 0.5, -0.5), board.at(state, -0.5, 0.5)],
      );
    }
  });
  pen.shapes(diagonals, { stroke: colours.grid, opacity: 0.35 });
  if (size >= 10) {
    for (let x = left + size + 0.5; x < left + width; x += size)
      lines.push([
        [x, top],
        [x, top + height],
      ]);
    for (let y = top + size + 0.5; y < top + height; y += size)
      lines.push([
        [left, y],
        [left + width, y],
      ]);
  }
  pen.shapes(lines, { stroke: colours.grid, opacity: size >= 22 ? 1 : 0.4 });
  pen.box(
    [left + width / 2, top + height / 2],
    width,
    height,
    { stroke: colours.muted, width: 2 },
    2,
  );
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame @param {number} down */
function drawTrail(pen, board, { trail, kinds }, down) {
  const segments = [];
  for (let n = 0; n < trail.length; n += 4) {
    const [state, direction, entered] = trail.subarray(n, n + 3);
    // It stops at the edge of whatever the agent bumped into or could not stand on.
    const reach = entered === state ? 0.2 : kinds[entered] >= Kind.WALL ? 0.62 : 1;
    segments.push([board.at(state, 0, down), board.toward(state, direction, reach, 0, down)]);
  }
  const thin = board.size < 22;
  pen.shapes(segments, {
    stroke: colours.accent,
    width: Math.max(1.5, 0.1 * board.size),
    opacity: thin ? 0.6 : 0.2,
  });
}

/** Outlines the entries that the last update read and wrote. @param {Pen} pen @param {Board} board @param {Frame} frame */
function drawTerms(pen, board, frame) {
  const width = Math.min(3.5, Math.max(1.5, 0.035 * board.size));
  /** @type {(state: number, action: number | null, side: number, style: import("./pen.js").Style) => void} */
  const outline = (state, action, side, style) => {
    if (action !== null && !frame.field) pen.shapes([board.wedge(state, action)], style);
    else pen.box(board.at(state), side, side, style, width);
  };
  for (const { ended, next_state, next_action } of frame.updates) {
    if (!ended)
      outline(next_state, next_action, board.size - 2 * width, {
        stroke: colours.next,
        width,
        dash: [2 * width, 2.2 * width],
      });
  }
  for (const { state, action } of frame.updates)
    outline(state, action, board.size, { stroke: colours.accent, width });
}

/** An arrow for every best action. @param {Pen} pen @param {Board} board @param {Frame} frame @param {number} down */
function drawArrows(pen, board, { best, kinds, field }, down) {
  if (!best || board.size < SMALLEST_CELL_WITH_ARROWS) return;
  // They keep clear of whatever numbers the cell holds.
  const reach = down ? 0.26 : !field && board.size >= 47 ? 0.16 : 0.38;
  const head = reach / 2;
  /** Cells that prefer nothing yet are drawn faintly. @type {{heads: Point[][], shafts: Point[][]}[]} */
  const groups = [
    { heads: [], shafts: [] },
    { heads: [], shafts: [] },
  ];
  kinds.forEach((kind, state) => {
    if (kind >= Kind.WALL) return;
    const actions = [0, 1, 2, 3].filter((action) => best[4 * state + action]);
    const { heads, shafts } = groups[actions.length === 4 ? 1 : 0];
    // A lone arrow runs through the centre, which makes it long enough to see from afar.
    const tail = actions.length === 1 ? -0.7 * reach : 0;
    const wide = actions.length === 1 ? 0.72 : 0.55;
    for (const action of actions) {
      /** @type {(ahead: number, aside?: number) => Point} */
      const point = (ahead, aside = 0) => board.toward(state, action, ahead, aside, down);
      heads.push([
        point(reach),
        point(reach - head, wide * head),
        point(reach - head, -wide * head),
      ]);
      if (board.size >= 14) shafts.push([point(tail), point(reach - head)]);
    }
  });
  groups.forEach(({ heads, shafts }, faint) => {
    const colour = faint ? colours.grid : colours.ink;
    pen.shapes(shafts, { stroke: colour, width: Math.max(1, 0.14 * reach * board.size) });
    pen.shapes(heads, { fill: colour });
  });
}
