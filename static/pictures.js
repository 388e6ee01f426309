/** Chooses the picture that suits a world. Each kind answers the same few questions. */

import { Poster } from "./game/poster.js";
import { Arms } from "./graph/arms.js";
import { Chart } from "./graph/chart.js";
import { Diagram } from "./graph/diagram.js";
import { Board } from "./grid/board.js";
import { Screen } from "./screen/screen.js";

/**
 * @import {Camera} from "./grid/camera.js"
 * @import {Pen, Point} from "./pen.js"
 * @import {Frame} from "./protocol.js"
 *
 * @typedef {object} Scene what the page adds to a frame
 * @property {number | null} cursor the state that is pointed at
 * @property {Point | null} carried where the agent is, while it is being dragged
 * @property {number | null} progress from 0 to 1, while the last move is being shown
 * @property {number | null} [revealing] from 0 to 1, while a hidden model comes into view
 *
 * @typedef {object} Picture one frame, laid out in a box
 * @property {number} size how much room a state takes
 * @property {number} shape the width over the height that suits it
 * @property {(state: number) => Point} at
 * @property {(point: Point) => number | null} stateAt
 * @property {(point: Point) => string | null} [choiceAt] an action that a click there takes
 * @property {(state: number, direction: number) => number} beside north, east, south or west
 * @property {(pen: Pen, scene: Scene) => void} draw
 */

/** Nothing is pointed at, and nothing moves. @type {Scene} */
export const STILL = { cursor: null, carried: null, progress: null };

/** @param {Frame} frame @param {number} width @param {number} height @param {Camera} [camera] @returns {Picture} */
export function pictureOf(frame, width, height, camera) {
  const { picture } = frame.world;
  if (picture === "grid") return new Board(frame, width, height, camera);
  const kinds = { graph: Diagram, arms: Arms, chart: Chart, screen: Screen, game: Poster };
  return new kinds[picture](frame, width, height);
}

/** Where a number falls on the colour scale, from −1 to 1. @param {Frame} frame @param {number} value */
export function shareOf({ look, scale }, value) {
  // Visits span powers of ten, so theirs is a log scale.
  return look.layer === "visits" ? Math.log1p(value) / Math.log1p(scale) : value / scale;
}
