/** A pen that leaves no mark, and finds how far a drawing reaches. */

import { Pen } from "../pen.js";

/** @import {Area, Bitmap, Point, Style, Type} from "../pen.js" */

const SHARE_LEFT_OF_THE_ANCHOR = { left: 0, start: 0, center: 0.5, right: 1, end: 1 };

export class Ruler extends Pen {
  #least = [Infinity, Infinity];
  #most = [-Infinity, -Infinity];

  constructor() {
    super(document.createElement("canvas"), 1, 1, 1); // which measures text
  }

  /** The part of a box that has been drawn on. @param {number} width @param {number} height @returns {Area} */
  covered(width, height) {
    const [left, top] = this.#least.map((edge) => Math.max(0, Math.floor(edge)));
    const [right, bottom] = [width, height].map((side, axis) =>
      Math.ceil(Math.min(side, this.#most[axis])),
    );
    if (right <= left || bottom <= top) return { left: 0, top: 0, width: 1, height: 1 };
    return { left, top, width: right - left, height: bottom - top };
  }

  /** @param {Point[][]} shapes @param {Style} style */
  shapes(shapes, style) {
    for (const point of shapes.flat()) this.box(point, 0, 0, style);
  }

  /** @param {Point} centre @param {number} width @param {number} height @param {Style} style */
  box(centre, width, height, style) {
    for (const [axis, side] of [width, height].entries()) {
      const reach = (Math.abs(side) + (style.width ?? 1)) / 2;
      // Not Math.min: a canvas skips a stroke at NaN, and so must this.
      if (centre[axis] - reach < this.#least[axis]) this.#least[axis] = centre[axis] - reach;
      if (centre[axis] + reach > this.#most[axis]) this.#most[axis] = centre[axis] + reach;
    }
  }

  /** @param {string} text @param {Point} at @param {Type} type */
  text(text, [x, y], type) {
    const width = Math.min(this.measure(text, type), type.room ?? Infinity);
    const middle = x + (0.5 - SHARE_LEFT_OF_THE_ANCHOR[type.align ?? "center"]) * width;
    // The viewer's font may be wider than this one.
    if (text) this.box([middle, y], width + type.size, 1.3 * type.size, {});
  }

  /** @param {Bitmap} _ @param {Point} corner @param {number} width @param {number} height */
  image(_, [x, y], width, height) {
    this.box([x + width / 2, y + height / 2], width, height, {});
  }
}
