/** Where each cell of a grid lies in the picture. */

import { Kind } from "../protocol.js";
import { drawFigure } from "./figure.js";

/**
 * @import {Camera} from "./camera.js"
 * @import {Pen, Point} from "../pen.js"
 * @import {Scene} from "../pictures.js"
 * @import {Frame} from "../protocol.js"
 */

/** In the order of the actions: N, E, S, W, NE, SE, SW, NW. @type {Point[]} */
const DIRECTIONS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];

const MARGIN = 3;
const WIND_MARGIN = 22;
const LARGEST_CELL = 320;
const SMALLEST_CELL_WITH_DETAIL = 3;
const EIGHTH = Math.tan(Math.PI / 8) / 2;

export class Board {
  #frame;

  /** @param {Frame} frame @param {number} width @param {number} height @param {Camera} [camera] */
  constructor(frame, width, height, camera) {
    const { world } = frame;
    this.#frame = frame;
    this.columns = world.width;
    this.rows = world.height;
    this.moves = world.moves;
    this.shape = this.columns / this.rows;
    const room = height - (world.wind.length && height > 150 ? WIND_MARGIN : 0);
    const fits = Math.min(
      (width - 2 * MARGIN) / this.columns,
      (room - 2 * MARGIN) / this.rows,
      LARGEST_CELL,
    );
    /** The side of a cell when the whole world is in sight. */
    this.fitted = fits >= 8 ? Math.floor(fits) : Math.max(fits, 0.01);
    const size = this.fitted * (camera?.zoom ?? 1);
    /** The side of a cell. */
    this.size = size >= 8 ? Math.round(size) : size;
    this.width = this.size * this.columns;
    this.height = this.size * this.rows;
    this.left = cornerOf(this.width, width, camera?.centre[0]);
    this.top = cornerOf(this.height, room, camera?.centre[1]);

    /** @type {(corner: number, room: number, count: number) => number[]} */
    const visible = (corner, room, count) => [
      Math.max(0, Math.floor(-corner / this.size)),
      Math.min(count, Math.ceil((room - corner) / this.size)),
    ];
    const [column, right] = visible(this.left, width, this.columns);
    /** The rows on screen. The frame may not have caught up with them yet. */
    this.rowsOnScreen = visible(this.top, height, this.rows);
    const row = Math.max(this.rowsOnScreen[0], world.first / this.columns);
    const bottom = Math.min(this.rowsOnScreen[1], world.stop / this.columns);
    /** The cells that can be drawn. */
    this.window = { row, column, rows: Math.max(0, bottom - row), columns: right - column };
    /** Their states, unless they are too small for anything but a colour. @type {number[]} */
    this.inSight = [];
    for (let r = row; r < bottom && this.size >= SMALLEST_CELL_WITH_DETAIL; r++)
      for (let c = column; c < right; c++) this.inSight.push(r * this.columns + c);
  }

  /** @param {Pen} pen @param {Scene} scene */
  draw(pen, scene) {
    drawFigure(pen, this, this.#frame, scene);
  }

  /** @param {number} state */
  kind(state) {
    return this.#frame.kinds[state - this.#frame.world.first];
  }

  /** Whether the agent has a choice of directions there. @param {number} state */
  hasMoves(state) {
    return this.kind(state) < Kind.WALL && this.kind(state) !== Kind.EXIT;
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
    const unit = direction < 4 ? 1 : Math.SQRT1_2;
    return this.at(state, unit * (x * ahead - y * aside), unit * (y * ahead + x * aside) + down);
  }

  /** The part of a cell that stands for one action. @param {number} state @param {number} direction */
  wedge(state, direction) {
    const [centre, half, side] = [this.at(state), this.moves === 4 ? 0.5 : EIGHTH, direction % 4];
    const right = this.toward(state, side, 0.5, half);
    if (direction < 4) return [centre, this.toward(state, side, 0.5, -half), right, centre];
    const corner = this.toward(state, side, 0.5, 0.5);
    return [centre, right, corner, this.toward(state, side, half, 0.5), centre];
  }

  /** The action whose wedge lies this way from a cell's centre. @param {number} across @param {number} down */
  directionOf(across, down) {
    const turn =
      Math.round((Math.atan2(across, -down) / (2 * Math.PI)) * this.moves + this.moves) %
      this.moves;
    return this.moves === 4 ? turn : (turn >> 1) + 4 * (turn & 1);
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

/** Where a board begins: centred if it fits, and else as near to the camera's centre as its edges allow. @param {number} length @param {number} room */
function cornerOf(length, room, centre = 0.5) {
  if (length <= room) return Math.round((room - length) / 2);
  return Math.round(Math.min(MARGIN, Math.max(room - length - MARGIN, room / 2 - centre * length)));
}
