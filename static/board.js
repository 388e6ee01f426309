/** Where each cell of a grid lies in the picture. */

/** @import {Point} from "./pen.js" */

/** North, east, south and west, in the order of the actions. @type {Point[]} */
export const DIRECTIONS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

const MARGIN = 3;
const LARGEST_CELL = 320;

export class Board {
  /** @param {{width: number, height: number}} world in cells @param {number} width @param {number} height */
  constructor(world, width, height) {
    this.columns = world.width;
    this.rows = world.height;
    const fits = Math.min(
      (width - 2 * MARGIN) / this.columns,
      (height - 2 * MARGIN) / this.rows,
      LARGEST_CELL,
    );
    /** The side of a cell. */
    this.size = fits >= 3 ? Math.floor(fits) : Math.max(fits, 0.01);
    this.width = this.size * this.columns;
    this.height = this.size * this.rows;
    this.left = Math.round((width - this.width) / 2);
    this.top = Math.round((height - this.height) / 2);
  }

  /** A point in a cell, `across` and `down` from its centre in cell widths. @param {number} state @returns {Point} */
  at(state, across = 0, down = 0) {
    const [row, column] = [Math.floor(state / this.columns), state % this.columns];
    return [
      this.left + (column + 0.5 + across) * this.size,
      this.top + (row + 0.5 + down) * this.size,
    ];
  }

  /** The same, `ahead` in a direction and `aside` to its right. @param {number} state @param {number} direction @param {number} ahead */
  toward(state, direction, ahead, aside = 0, down = 0) {
    const [x, y] = DIRECTIONS[direction];
    return this.at(state, x * ahead - y * aside, y * ahead + x * aside + down);
  }

  /** The triangle of a cell that stands for one action. @param {number} state @param {number} action */
  wedge(state, action) {
    const centre = this.at(state);
    return [
      centre,
      this.toward(state, action, 0.5, -0.5),
      this.toward(state, action, 0.5, 0.5),
      centre,
    ];
  }

  /** @param {Point} point @returns {number | null} */
  stateAt([x, y]) {
    const column = Math.floor((x - this.left) / this.size);
    const row = Math.floor((y - this.top) / this.size);
    const inside = row >= 0 && row < this.rows && column >= 0 && column < this.columns;
    return inside ? row * this.columns + column : null;
  }

  /** The cell next to one, or itself at the edge. @param {number} state @param {number} direction */
  beside(state, direction) {
    return this.stateAt(this.toward(state, direction, 1)) ?? state;
  }
}
