/** What one tile of a wall shows of its world: a picture, a small map, or a state's name. */

import { colours } from "../palette.js";
import { Kind } from "../protocol.js";

/**
 * @import {Area, Pen, Point} from "../pen.js"
 * @import {Frame, Wall} from "../protocol.js"
 * @typedef {{shape: number, draw: (pen: Pen, seat: number, area: Area) => void}} Screens
 */

const MOST_CELLS = 10_000;

/** @param {Frame} frame @param {Wall} wall @param {ImageBitmap | null} strip @param {number} rem @returns {Screens} */
export function screensOf(frame, wall, strip, rem) {
  if (frame.world.picture === "grid") return maps(frame, wall);
  return strip ? pictures(strip, wall.states.length, frame) : names(frame, wall, rem);
}

/** @param {Area} area @returns {Point} */
export function centreOf({ left, top, width, height }) {
  return [left + width / 2, top + height / 2];
}

/** @param {ImageBitmap} strip @param {number} count @param {Frame} frame @returns {Screens} */
function pictures(strip, count, { world }) {
  return {
    shape: (strip.width * count) / strip.height,
    draw(pen, seat, area) {
      const { left, top, width, height } = area;
      const smooth = world.simulated && width < 1.5 * strip.width;
      pen.inset(area, [left, top], () =>
        pen.image(strip, [left, top - seat * height], width, count * height, smooth),
      );
    },
  };
}

/** @param {Frame} frame @param {Wall} wall @returns {Screens} */
function maps({ world, kinds }, { states }) {
  const plain = kinds.length > MOST_CELLS || kinds.length < world.states;
  const ground = new OffscreenCanvas(plain ? 1 : world.width, plain ? 1 : world.height);
  const context = ground.getContext("2d");
  const fills = {
    [Kind.WALL]: colours.wall,
    [Kind.GOAL]: colours.positive,
    [Kind.EXIT]: colours.grid,
    [Kind.BONUS]: colours.positive,
    [Kind.PIT]: colours.negative,
    [Kind.PENALTY]: colours.negative,
    [Kind.JUMP]: colours.negative,
  };
  for (const [state, kind] of plain ? [] : kinds.entries()) {
    if (!context || !fills[kind]) continue;
    context.fillStyle = fills[kind];
    context.fillRect(state % world.width, Math.floor(state / world.width), 1, 1);
  }
  return {
    shape: world.width / world.height,
    draw(pen, seat, area) {
      const [cell, state] = [area.width / world.width, states[seat]];
      const [column, row] = [state % world.width, Math.floor(state / world.width)];
      pen.box(centreOf(area), area.width, area.height, { fill: colours.zero });
      pen.image(ground, [area.left, area.top], area.width, area.height);
      const at = /** @type {Point} */ ([
        area.left + (column + 0.5) * cell,
        area.top + (row + 0.5) * cell,
      ]);
      pen.circle(at, Math.max(2.2, 0.36 * cell), { fill: colours.accent });
    },
  };
}

/** A dot on the lower edge says how far along the list of states it is. @param {Frame} frame @param {Wall} wall @param {number} rem @returns {Screens} */
function names({ world }, { states, places }, rem) {
  return {
    shape: 2,
    draw(pen, seat, area) {
      const { left, top, width, height } = area;
      const type = { size: Math.min(3 * rem, 0.42 * height), colour: colours.ink, weight: 600 };
      pen.box(centreOf(area), width, height, { fill: colours.panel });
      pen.text(places[seat] ?? "", [left + width / 2, top + 0.44 * height], {
        ...type,
        room: width - 4,
      });
      if (world.picture === "arms" || !places.length) return;
      const x = left + 3 + ((states[seat] + 0.5) / world.states) * (width - 6);
      pen.circle([x, top + 0.85 * height], Math.max(2, Math.min(0.06 * height, 5)), {
        fill: colours.accent,
      });
    },
  };
}
