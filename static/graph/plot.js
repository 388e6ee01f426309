/** A box with a vertical scale, and the key above it. */

import { brief } from "../format.js";
import { colours } from "../palette.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @typedef {{left: number, right: number, top: number, bottom: number}} Bounds
 */

/** The least of 1, 2, 5, 10, 20… that is no smaller. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((n) => n * power >= 0.999 * least) ?? 10);
}

export class Plot {
  /** The scale takes in zero and ends on round numbers, so that it seldom moves. @param {Bounds} bounds @param {number[]} values @param {number} finest step */
  constructor(bounds, values, finest = 0) {
    this.bounds = bounds;
    const finite = values.filter(Number.isFinite);
    const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
    const ticks = Math.max(2, Math.min(8, (bounds.bottom - bounds.top) / 28));
    this.step = Math.max(finest, roundStep((high - low || 1) / ticks));
    this.low = Math.floor(low / this.step + 1e-4) * this.step;
    this.high = Math.ceil((high === low ? 1 : high) / this.step - 1e-4) * this.step;
  }

  /** An unbounded value lies on the edge. @param {number} value */
  y(value) {
    const { top, bottom } = this.bounds;
    const share = ((value || 0) - this.low) / (this.high - this.low);
    return bottom - Math.max(0, Math.min(1, share)) * (bottom - top);
  }

  /** @param {Pen} pen @param {number} size of the type; 0 for none */
  drawScale(pen, size) {
    for (let n = Math.round(this.low / this.step); n <= Math.round(this.high / this.step); n++) {
      const y = this.y(n * this.step);
      if (size) drawTick(pen, this.bounds, y, brief(n * this.step, 6), size);
      if (n === 0) drawRule(pen, this.bounds, y, colours.muted);
    }
  }

  /** From zero to a value. @param {Pen} pen @param {number} x @param {number} width @param {number} value @param {import("../pen.js").Style} style */
  drawBar(pen, x, width, value, style) {
    const [zero, y] = [this.y(0), this.y(value)];
    pen.box([x, (zero + y) / 2], width, Math.abs(zero - y), style);
  }
}

/** @param {Pen} pen @param {Bounds} bounds @param {number} y @param {string} stroke */
export function drawRule(pen, { left, right }, y, stroke) {
  pen.line([left, y], [right, y], { stroke });
}

/** @param {Pen} pen @param {Bounds} bounds @param {number} y @param {string} text @param {number} size */
export function drawTick(pen, bounds, y, text, size) {
  drawRule(pen, bounds, y, colours.line);
  const type = { size, colour: colours.muted, room: bounds.left - 8 };
  pen.text(text, [bounds.left - 6, y], { ...type, align: "right" });
}

/** @param {Pen} pen @param {Point} from @param {number} size @param {[words: string, draw: (at: Point) => void][]} items */
export function drawKey(pen, [x, y], size, items) {
  const type = { size, colour: colours.ink, align: /** @type {const} */ ("left") };
  for (const [words, draw] of items) {
    draw([x + 0.6 * size, y]);
    pen.text(words, [x + 1.6 * size, y], type);
    x += pen.measure(words, type) + 2.8 * size;
  }
}
