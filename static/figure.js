/** Draws one frame of a gridworld, layer upon layer. */

import { drawFills } from "./fills.js";
import {
  drawBadge,
  drawMarkings,
  drawNumbers,
  hasCellNumbers,
  hasCornerWords,
  hasWedgeNumbers,
} from "./lettering.js";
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
 * @param {Point | null} moving where the agent is, while it is between two cells
 * @param {number | null} cursor
 */
export function drawFigure(pen, board, frame, moving, cursor) {
  // A cell's number sits above its centre, so the arrows, the trail and the agent move down.
  const down = hasCellNumbers(board, frame) ? 0.16 : 0;
  const slow = !isRacing(frame);
  drawFills(pen, board, frame);
  drawLines(pen, board, frame);
  drawTrail(pen, board, frame, down);
  if (slow) drawTerms(pen, board, frame);
  drawArrows(pen, board, frame, down, frame.kinds.keys());
  drawNumbers(pen, board, frame);
  drawMarkings(pen, board, frame);
  const latest = frame.updates.at(-1);
  if (slow && latest && hasCornerWords(board, frame))
    drawBadge(pen, board, latest.entered, latest.terms.reward ?? 0, colours.reward);
  if (cursor !== null)
    pen.box(board.at(cursor), board.size, board.size, { stroke: colours.ink, width: 2 });
  const [x, y] = moving ?? board.at(frame.state);
  const radius = Math.max(4.5, (frame.field ? 0.115 : 0.14) * board.size);
  pen.circle([x, y + down * board.size], radius, {
    fill: colours.accent,
    stroke: colours.paper,
    width: Math.max(1.5, radius / 9),
  });
  // Among wedges it covers its cell's arrows, so it wears them.
  if (!moving && hasWedgeNumbers(board, frame))
    drawArrows(pen, board, frame, down, [frame.state], colours.paper);
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
function drawLines(pen, board, frame) {
  const { kinds, field } = frame;
  const { left, top, width, height, size } = board;
  /** @type {Point[][][]} */
  const [diagonals, lines] = [[], []];
  kinds.forEach((kind, state) => {
    const ends = kind === Kind.GOAL || kind === Kind.PIT;
    if (ends && size >= 20) {
      // A second border means that the episode ends here.
      pen.box(board.at(state), 0.93 * size, 0.93 * size, {
        stroke: colours.paper,
        width: 1.5,
        opacity: 0.6,
      });
    } else if (kind === Kind.START && !hasCornerWords(board, frame)) {
      pen.box(
        board.at(state),
        0.93 * size,
        0.93 * size,
        { stroke: colours.accent, width: 1.5 },
        0.08 * size,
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
  pen.shapes(diagonals, { stroke: colours.muted, opacity: 0.2 });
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
  pen.shapes(lines, { stroke: colours.muted, opacity: size >= 22 ? 0.7 : 0.25 });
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
    width: Math.max(1.5, 0.07 * board.size),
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

/**
 * An arrow for every best action.
 * @param {Pen} pen @param {Board} board @param {Frame} frame @param {number} down
 * @param {Iterable<number>} states @param {string} [colour]
 */
function drawArrows(pen, board, frame, down, states, colour) {
  const { best, kinds } = frame;
  if (!best || board.size < SMALLEST_CELL_WITH_ARROWS) return;
  // They keep clear of whatever numbers the cell holds.
  const reach = down ? 0.22 : hasWedgeNumbers(board, frame) ? 0.115 : 0.38;
  /** Cells that prefer nothing yet are drawn faintly. @type {{heads: Point[][], shafts: Point[][]}[]} */
  const groups = [
    { heads: [], shafts: [] },
    { heads: [], shafts: [] },
  ];
  for (const state of states) {
    if (kinds[state] >= Kind.WALL) continue;
    const actions = [0, 1, 2, 3].filter((action) => best[4 * state + action]);
    const { heads, shafts } = groups[actions.length === 4 ? 1 : 0];
    // A lone arrow runs through the centre, which makes it long enough to see from afar.
    const lone = actions.length === 1;
    const [tail, head] = lone ? [-0.8 * reach, 0.85 * reach] : [0, 0.5 * reach];
    for (const action of actions) {
      /** @type {(ahead: number, aside?: number) => Point} */
      const point = (ahead, aside = 0) => board.toward(state, action, ahead, aside, down);
      heads.push([point(reach), point(reach - head, 0.6 * head), point(reach - head, -0.6 * head)]);
      if (board.size >= 14) shafts.push([point(tail), point(reach - head)]);
    }
  }
  groups.forEach(({ heads, shafts }, faint) => {
    const ink = colour ?? (faint ? colours.grid : colours.ink);
    const width = Math.max(1, (faint ? 0.12 : 0.2) * reach * board.size);
    pen.shapes(shafts, { stroke: ink, width });
    pen.shapes(heads, { fill: ink });
  });
}
