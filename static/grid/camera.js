/** Zooms and pans over a large grid, and tells the server which part of it is in sight. */

import { send } from "../link.js";

/**
 * @import {Board} from "./board.js"
 * @import {Point} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

const LARGEST_CELL = 120;
const SMALLEST_CELL_WITHOUT_ZOOM = 50;
const MOST_CELLS_IN_FULL = 2500;
const SPARE_ROWS = 8;

export class Camera {
  zoom = 1;
  /** What is in the middle of the picture, as shares of the world's width and height. @type {Point} */
  centre = [0.5, 0.5];
  #reported = "";

  /** @param {Board} board */
  static suits(board) {
    return board.fitted < SMALLEST_CELL_WITHOUT_ZOOM && board.rows * board.columns > 100;
  }

  /** Zoom so that what is under a point stays there. @param {Board} board @param {Point} middle of the picture @param {number} factor @param {Point} point */
  zoomAt(board, middle, factor, point = middle) {
    this.zoom = Math.max(1, Math.min(this.zoom * factor, LARGEST_CELL / board.fitted));
    const size = this.zoom * board.fitted;
    this.centre = [
      (point[0] - board.left) / board.width + (middle[0] - point[0]) / (size * board.columns),
      (point[1] - board.top) / board.height + (middle[1] - point[1]) / (size * board.rows),
    ];
  }

  /** @param {Board} board @param {Point} middle of the picture @param {Point} by pixels */
  pan(board, middle, [across, down]) {
    this.centre = [
      (middle[0] - board.left - across) / board.width,
      (middle[1] - board.top - down) / board.height,
    ];
  }

  /** @param {Board} board @param {Frame} frame */
  report(board, { world, run }) {
    if (world.states <= MOST_CELLS_IN_FULL) return;
    // Whole bands of rows, so that a small pan asks for nothing new.
    const [top, bottom] = board.rowsOnScreen.map((row) => Math.floor(row / SPARE_ROWS));
    const band = SPARE_ROWS * board.columns;
    /** @type {[number, number]} */
    const span = [Math.max(0, top - 1) * band, (bottom + 2) * band];
    const cell = Math.floor(board.size);
    const report = String([run, span, cell]);
    if (report !== this.#reported && send({ type: "look", span, cell })) this.#reported = report;
  }
}
