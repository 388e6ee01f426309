/** Values over two of a world's measurements, with the policy, the last batch and the agent. */

import { number } from "../format.js";
import { drawAgent } from "../graph/marks.js";
import { drawHeatMap } from "../heat-map.js";
import { colours } from "../palette.js";
import { shareOf } from "../pictures.js";
import { drawPolicy } from "./policy.js";

/**
 * @import {Area, Pen, Point} from "../pen.js"
 * @import {Axis, Frame, ValueMap} from "../protocol.js"
 */

/** @param {Pen} pen @param {Frame} frame @param {ValueMap} map @param {Area} area @param {number} size of the type */
export function drawMap(pen, frame, map, area, size) {
  const { map_field: field = [], map_dots: dots = [] } = frame;
  const [rows, above, below] = [
    field.length / map.columns,
    1.7 * size,
    (map.note ? 3.2 : 1.7) * size,
  ];
  const type = { size: 0.92 * size, colour: colours.muted };
  const [[across, first, last], [down, high, low]] = [map.across, map.down].map(wordsOf);
  const margin = Math.max(pen.measure(high, type), pen.measure(low, type)) + 0.9 * size;
  const room = [area.width - margin - 0.5 * size, area.height - above - below];
  const [width, height] = [Math.min(room[0], 1.25 * room[1]), Math.min(room[1], 1.25 * room[0])];
  if (width <= 0 || height <= 0) return;
  const left = area.left + margin + (room[0] - width) / 2;
  const top = area.top + above + (room[1] - height) / 2;
  const [box, right, bottom] = [{ left, top, width, height }, left + width, top + height];

  const shares = Array.from(field, (value) => shareOf(frame, value));
  drawHeatMap(pen, shares, map.columns, box);
  /** @type {(x: number, y: number) => Point} */
  const at = (x, y) => [left + x * width, top + y * height];
  drawPolicy(pen, frame, map.columns, rows, box, size);
  // Where states are cells, a dot keeps to the corner, clear of the cell's sign.
  const aside = frame.world.simulated ? 0 : 0.34;
  for (let n = 0; n < dots.length; n += 2)
    pen.circle(at(dots[n] + aside / map.columns, dots[n + 1] - aside / rows), 0.17 * size, {
      fill: colours.accent,
      opacity: 0.7,
    });
  if (frame.position) drawAgent(pen, at(...map.at), 0.55 * size);

  const named = { size, colour: colours.ink, weight: 600, room: 0.6 * width };
  const y = bottom + 0.9 * size;
  pen.text(down, [left, top - 0.9 * size], { ...named, align: "left" });
  pen.text(high, [left - 0.45 * size, top + 0.4 * size], { ...type, align: "right" });
  pen.text(low, [left - 0.45 * size, bottom - 0.4 * size], { ...type, align: "right" });
  pen.text(across, [left + width / 2, y], named);
  pen.text(first, [left, y], { ...type, align: "left" });
  pen.text(last, [right, y], { ...type, align: "right" });
  const note = { ...type, size: 0.86 * size, room: width + margin };
  pen.text(map.note, [right, y + 1.4 * size], { ...note, align: "right" });
}

/** @param {Axis} axis */
function wordsOf([name, ...ends]) {
  return [name, ...ends.map((end) => number(end, 3))];
}
