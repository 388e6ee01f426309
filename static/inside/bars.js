/** A table of numbers with a bar for each: a row for each label, a column for each series. */

import { brief } from "../format.js";
import { write } from "../graph/marks.js";
import { colours } from "../palette.js";
import { numbersOf, rangeOf } from "./series.js";

/**
 * @import {Pen} from "../pen.js"
 * @import {Figure} from "../protocol.js"
 * @import {Room} from "../easel.js"
 */

/** @type {import("./inside-panel.js").Kind} */
export const BARS = { height: (figure) => 1.45 * rowsOf(figure), draw };

/** A lone series needs no heading. @param {Figure} figure */
function rowsOf({ labels, series }) {
  return labels.length + Number(series.length > 1);
}

/** @param {Pen} pen @param {Figure} figure @param {Room} room */
function draw(pen, figure, { width, height, rem }) {
  const { labels, series, marked, logarithmic } = figure;
  if (series.length === 0) return;
  const pitch = height / rowsOf(figure);
  const type = { size: Math.min(rem, 0.82 * pitch), colour: colours.ink };
  const yOf = (/** @type {number} */ row) => height - (labels.length - row - 0.5) * pitch;
  const widest = Math.max(0, ...labels.map((label) => pen.measure(label, type)));
  const left = Math.min(widest + 1.2 * rem, 0.4 * width);
  for (const [row, label] of labels.entries()) {
    const inUse = marked.includes(row);
    const wash = { fill: colours.accent, opacity: 0.13 };
    if (inUse) pen.box([width / 2, yOf(row)], width, pitch - 1, wash, 4);
    const look = inUse ? { colour: colours.accent, weight: 700 } : {};
    write(pen, label, [0.3 * rem, yOf(row)], { ...type, ...look, align: "left", room: left - 8 });
  }

  // On a log scale only the first series has bars, which need all the room.
  const digits = 3.7 * rem;
  const scale = logarithmic ? logScale(numbersOf(series[0])) : plainScale(rangeOf(series));
  let x = left;
  for (const [n, each] of series.entries()) {
    const even = (width - left) / series.length;
    const column = !logarithmic ? even : n ? digits : width - left - (series.length - 1) * digits;
    const barred = !(logarithmic && n);
    // In a narrow column the number lies over its bar.
    const span = column > 1.8 * digits ? column - digits : column - 0.4 * rem;
    const right = x + column - 0.3 * rem;
    if (series.length > 1) {
      const heading = logarithmic && barred ? `${each.name}, on a log scale` : each.name;
      const small = { size: 0.92 * type.size, colour: colours.muted, room: column - 4 };
      write(pen, heading, [right, pitch / 2], { ...small, align: "right" });
    }
    for (const share of barred ? scale.rules : []) {
      const at = x + share * span;
      pen.line([at, yOf(-0.5)], [at, height], { stroke: share ? colours.line : colours.grid });
    }
    for (const [row, value] of numbersOf(each).entries()) {
      if (barred && value) {
        const [from, to] = [scale.share(0), scale.share(value)];
        const fill = value < 0 ? colours.negative : colours.positive;
        const length = Math.abs(to - from) * span;
        pen.box([x + ((from + to) / 2) * span, yOf(row)], length, 0.66 * pitch, { fill }, 2);
      }
      const text = Number.isNaN(value) ? "–" : brief(value, 6);
      const room = Math.min(column, digits) - 0.4 * rem;
      pen.text(text, [right, yOf(row)], { ...type, align: "right", room });
    }
    x += column;
  }
}

/** @param {[low: number, high: number]} range */
function plainScale([low, high]) {
  const share = (/** @type {number} */ value) =>
    (clamp(value, low, high) - low) / (high - low || 1);
  return { share, rules: [share(0)] };
}

/** From a power of ten well under the least, with a rule at each power. @param {number[]} values */
function logScale(values) {
  const powers = values.map(Math.log10).filter(Number.isFinite);
  if (powers.length === 0) return plainScale([0, 1]);
  const high = Math.max(...powers);
  const low = Math.floor(Math.max(Math.min(...powers) - 0.2, high - 9));
  return {
    share: (/** @type {number} */ value) => clamp((Math.log10(value) - low) / (high - low), 0, 1),
    rules: Array.from({ length: Math.floor(high - low) + 1 }, (_, n) => n / (high - low)),
  };
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
