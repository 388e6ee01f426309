/** The actions open to the agent now, each with a bar for its Q or its chance. */

import { brief } from "../format.js";
import { write } from "../graph/marks.js";
import { colours } from "../palette.js";

/**
 * @import {Area, Pen} from "../pen.js"
 * @import {Frame, Readout} from "../protocol.js"
 */

/** With a row for the heading. @param {number} count @param {number} size of the type */
export function heightOfChoices(count, size) {
  return (count + 1) * 1.65 * size;
}

/** @param {Pen} pen @param {Frame} frame @param {Readout} readout @param {Area} area @param {number} largest size of type */
export function drawChoices(pen, frame, { measure, bars }, { left, top, width, height }, largest) {
  const pitch = height / (bars.length + 1);
  const [size, right] = [Math.min(largest, 0.85 * pitch), left + width];
  const type = { size, colour: colours.ink };
  const muted = { size: 0.92 * size, colour: colours.muted };
  const known = bars.some(({ exact }) => exact !== null);
  const digits = 3.3 * size;
  const [start, column] = [left + 3.4 * size, right - (known ? digits : 0)];
  pen.text("now", [left, top + pitch / 2], { ...muted, align: "left" });
  pen.text(`${measure}(${measure === "Q" ? "s,a" : "a|s"})`, [column, top + pitch / 2], {
    ...muted,
    align: "right",
  });
  if (known) pen.text("exact", [right, top + pitch / 2], { ...muted, align: "right" });

  // The scale is the map's, so that a bar moves only when its value does.
  const values = bars.map(({ value }) => Number(value)).filter(Number.isFinite);
  const steady = frame.look.layer === "values" || frame.look.layer === "q" ? frame.scale : 0;
  const reach = measure === "Q" ? Math.max(steady, ...values.map(Math.abs)) || 1 : 1;
  const span = Math.max(0, column - digits - start);
  const choosy = bars.some(({ best }) => !best);
  for (const [row, { action, value, exact, best }] of bars.entries()) {
    const y = top + (row + 1.5) * pitch;
    const own = best && choosy ? { ...type, colour: colours.accent, weight: 700 } : type;
    write(pen, action, [left, y], { ...own, align: "left", room: 3.1 * size });
    const length = (Math.min(Math.abs(value), reach) / reach) * span;
    const fill = value < 0 ? colours.negative : colours.positive;
    pen.box([start + span / 2, y], span, 0.6 * pitch, { fill: colours.line, opacity: 0.5 }, 2);
    if (length) pen.box([start + length / 2, y], length, 0.6 * pitch, { fill }, 2);
    const room = digits - 0.3 * size;
    pen.text(brief(Number(value), 5), [column, y], { ...own, align: "right", room });
    if (exact !== null)
      pen.text(brief(Number(exact), 5), [right, y], { ...muted, size, align: "right", room });
  }
}
