/** One curve, on a log scale: a loss falls by powers of ten, and its spikes are what matter. */

import { brief, compact } from "../format.js";
import { drawTick } from "../graph/plot.js";
import { colours } from "../palette.js";
import { numbersOf } from "./series.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {Figure} from "../protocol.js"
 * @import {Room} from "../easel.js"
 */

const MOST_POWERS = 8;

/** @type {import("./inside-panel.js").Kind} */
export const LINE = { height: () => 6.5, draw };

/** @param {Pen} pen @param {Figure} figure @param {Room} room */
function draw(pen, { series }, { width, height, rem }) {
  const [xs, powers] = [numbersOf(series[0]), numbersOf(series[1]).map(Math.log10)];
  const [finite, size] = [powers.filter(Number.isFinite), 0.86 * rem];
  const type = { size, colour: colours.muted };
  if (finite.length === 0) return pen.text("No updates yet", [width / 2, height / 2], type);

  const bounds = {
    left: 3.3 * rem,
    right: width - 2,
    top: 0.6 * size,
    bottom: height - 1.5 * size,
  };
  const high = Math.ceil(Math.max(...finite));
  const low = Math.max(high - MOST_POWERS, Math.min(high - 1, Math.floor(Math.min(...finite))));
  const tall = bounds.bottom - bounds.top;
  /** @type {(power: number) => number} */
  const yOf = (power) => bounds.bottom - (Math.max(0, power - low) / (high - low)) * tall;
  const stride = Math.max(1, Math.ceil(((high - low) * 1.3 * size) / Math.max(tall, 1)));
  for (let power = high; power >= low; power -= stride)
    drawTick(pen, bounds, yOf(power), brief(10 ** power, 5), size);

  const last = xs[xs.length - 1];
  /** @type {Point[]} */
  const points = xs.map((x, n) => [
    bounds.left + (x / last) * (bounds.right - bounds.left),
    yOf(powers[n]),
  ]);
  pen.shapes([[points[0], ...points]], { stroke: colours.accent, width: 1.5 });
  const y = height - 0.6 * size;
  pen.text("log scale", [bounds.left, y], { ...type, align: "left" });
  pen.text(`${series[0].name} ${compact(last)}`, [bounds.right, y], { ...type, align: "right" });
}
