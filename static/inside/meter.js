/** How full something is, with a tick for each place that was drawn from. */

import { colours } from "../palette.js";
import { numbersOf } from "./series.js";

/** @type {import("./inside-panel.js").Kind} */
export const METER = {
  height: () => 1.3,
  draw(pen, { series, labels: [first, last] }, { width, height, rem }) {
    const [[filled], ticks] = series.map(numbersOf);
    const type = { size: 0.86 * rem, colour: colours.muted };
    const [left, y] = [pen.measure(first, type) + 6, height / 2];
    const span = width - left - pen.measure(last, type) - 6;
    pen.text(first, [0, y], { ...type, align: "left" });
    pen.text(last, [width, y], { ...type, align: "right" });
    const wash = { fill: colours.grid, opacity: 0.45 };
    pen.box([left + (filled * span) / 2, y], filled * span, height - 2, wash);
    pen.box([left + span / 2, y], span, height - 2, { stroke: colours.grid }, 2);
    pen.shapes(
      ticks.map((share) => [
        [left + share * span, 2],
        [left + share * span, height - 2],
      ]),
      { stroke: colours.accent },
    );
  },
};
