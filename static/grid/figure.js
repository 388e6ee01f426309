/** Draws one frame of a gridworld, layer upon layer. */

import { kinOf } from "../approximation.js";
import { colours } from "../palette.js";
import { isRacing, Kind } from "../protocol.js";
import { drawBatch, drawPushes, drawShared } from "./approximation.js";
import { drawArrows } from "./arrows.js";
import { drawFeatures } from "./features.js";
import { drawFills } from "./fills.js";
import {
  drawBadge,
  drawMarkings,
  drawNumbers,
  hasCellNumbers,
  hasCornerWords,
  hasWedgeNumbers,
} from "./lettering.js";

/**
 * @import {Board} from "./board.js"
 * @import {Pen, Point} from "../pen.js"
 * @import {Scene} from "../pictures.js"
 * @import {Frame} from "../protocol.js"
 */

/** @param {Pen} pen @param {Board} board @param {Frame} frame @param {Scene} scene */
export function drawFigure(pen, board, frame, scene) {
  // A cell's number sits above its centre, so the arrows, the trail and the agent move down.
  const down = hasCellNumbers(board, frame) ? 0.16 : 0;
  const slow = !isRacing(frame);
  drawFills(pen, board, frame);
  // Kin would be mistaken for the glow.
  if (slow && !frame.kin && !frame.agent.neural) drawGlow(pen, board, frame);
  drawLines(pen, board, frame);
  drawFeatures(pen, board, frame);
  drawTrail(pen, board, frame, down);
  if (slow) drawTerms(pen, board, frame);
  for (const [state, share] of kinOf(frame)) drawShared(pen, board, state, share);
  if (frame.agent.neural) drawBatch(pen, board, frame);
  drawPushes(pen, board, frame);
  drawArrows(pen, board, frame, down, board.inSight);
  drawNumbers(pen, board, frame);
  drawMarkings(pen, board, frame);
  // Of Dyna's two updates, the first is the real step.
  const paid = frame.working.updates.findLast(
    ({ entered }) =>
      entered !== null && (!frame.settings.replays || entered === frame.working.move?.entered),
  );
  if (slow && paid && hasCornerWords(board, frame))
    drawBadge(pen, board, Number(paid.entered), paid.terms.reward ?? 0, colours.reward);
  if (scene.cursor !== null)
    pen.box(board.at(scene.cursor), board.size, board.size, { stroke: colours.ink, width: 2 });
  drawAgent(pen, board, frame, scene, down);
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame @param {Scene} scene @param {number} down */
function drawAgent(pen, board, frame, { carried, progress }, down) {
  const { position, working } = frame;
  if (!position) return;
  const moving =
    carried ?? (working.move && progress !== null ? between(board, working.move, progress) : null);
  const [x, y] = moving ?? board.at(position.state);
  const radius = Math.max(4.5, (frame.field ? 0.115 : 0.14) * board.size);
  pen.circle([x, y + down * board.size], radius, {
    fill: colours.accent,
    stroke: colours.paper,
    width: Math.max(1.5, radius / 9),
  });
  // Among wedges it covers its cell's arrows, so it wears them.
  if (!moving && hasWedgeNumbers(board, frame))
    drawArrows(pen, board, frame, down, [position.state], colours.paper);
}

/** @param {Board} board @param {import("../protocol.js").Move} move @param {number} progress @returns {Point} */
function between(board, { state, moved, entered }, progress) {
  if (entered === state) return board.toward(state, moved, 0.35 * Math.sin(Math.PI * progress));
  const [[x, y], [toX, toY]] = [board.at(state), board.at(entered)];
  const part = 1 - (1 - progress) ** 2;
  return [x + part * (toX - x), y + part * (toY - y)];
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame */
function drawLines(pen, board, frame) {
  const { left, top, width, height, size } = board;
  /** @type {Point[][][]} */
  const [spokes, lines] = [[], []];
  for (const state of !frame.field && size >= 22 ? board.inSight : []) {
    for (let slot = 0; slot < board.moves && board.hasMoves(state); slot++)
      spokes.push(board.wedge(state, slot).slice(0, 2));
  }
  pen.shapes(spokes, { stroke: colours.muted, opacity: 0.2 });
  if (size >= 10) {
    const { row, column, rows, columns } = board.window;
    for (let n = Math.max(column, 1); n < column + columns; n++)
      lines.push([
        [left + n * size + 0.5, top],
        [left + n * size + 0.5, top + height],
      ]);
    for (let n = Math.max(row, 1); n < row + rows; n++)
      lines.push([
        [left, top + n * size + 0.5],
        [left + width, top + n * size + 0.5],
      ]);
  }
  pen.shapes(lines, { stroke: colours.muted, opacity: size >= 22 ? 0.7 : 0.25 });
  const centre = /** @type {Point} */ ([left + width / 2, top + height / 2]);
  pen.box(centre, width, height, { stroke: colours.muted, width: 2 }, 2);
}

/** @param {Pen} pen @param {Board} board @param {Frame} frame @param {number} down */
function drawTrail(pen, board, { trail }, down) {
  const segments = [];
  for (let n = 0; trail && n < trail.length; n += 4) {
    const [state, direction, entered] = trail.subarray(n, n + 3);
    if (board.kind(state) === Kind.PORTAL || board.kind(state) === Kind.EXIT) continue;
    const [from, to] = [board.at(state, 0, down), board.at(entered, 0, down)];
    // It stops at the edge of whatever the agent bumped into or could not stand on.
    const reach = board.kind(entered) >= Kind.WALL ? 0.62 : 1;
    /** @type {Point} */
    const stop = [from[0] + reach * (to[0] - from[0]), from[1] + reach * (to[1] - from[1])];
    segments.push([from, entered === state ? board.toward(state, direction, 0.2, 0, down) : stop]);
  }
  pen.shapes(segments, {
    stroke: colours.accent,
    width: Math.max(1.5, 0.07 * board.size),
    opacity: board.size < 22 ? 0.6 : 0.2,
  });
}

/** Traces, steps that wait for their return, replays, or an update's spill. @param {Pen} pen @param {Board} board @param {Frame} frame */
function drawGlow(pen, board, { glow, agent, field }) {
  for (let n = 0; glow && n < glow.length; n += 3) {
    const [state, slot, strength] = glow.subarray(n, n + 3);
    const [fill, share] = [colours.accent, strength / 255];
    if (agent.approximates && field) drawShared(pen, board, state, share);
    else if (agent.learns_q && board.hasMoves(state))
      pen.shapes([board.wedge(state, slot)], { fill, opacity: 0.45 * share });
    // Shading a whole cell would hide its value's colour, so it gets a gauge at its side.
    else
      pen.box(board.at(state, 0.42, 0), 0.08 * board.size, 0.8 * share * board.size, {
        fill,
        opacity: 0.7,
      });
  }
}

/** Outlines the entries that the last update read and wrote. @param {Pen} pen @param {Board} board @param {Frame} frame */
function drawTerms(pen, board, frame) {
  const width = Math.min(3.5, Math.max(1.5, 0.035 * board.size));
  /** @type {(entry: import("../protocol.js").Entry, side: number, style: import("../pen.js").Style) => void} */
  const outline = ({ state, slot }, side, style) => {
    if (slot !== null && !frame.field && board.hasMoves(state))
      pen.shapes([board.wedge(state, slot)], style);
    else pen.box(board.at(state), side, side, style, width);
  };
  const dashed = { stroke: colours.next, width, dash: [2 * width, 2.2 * width] };
  for (const { read } of frame.working.updates)
    for (const entry of read) outline(entry, board.size - 2 * width, dashed);
  for (const { written } of frame.working.updates)
    outline(written, board.size, { stroke: colours.accent, width });
}
