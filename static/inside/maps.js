/** A heat map for each series, all on one scale, over its key. */

import { brief } from "../format.js";
import { cheapest } from "../graph/geometry.js";
import { write } from "../graph/marks.js";
import { drawHeatMap } from "../heat-map.js";
import { colours } from "../palette.js";
import { numbersOf, reachOf } from "./series.js";

/**
 * @import {Pen} from "../pen.js"
 * @import {Figure} from "../protocol.js"
 * @import {Room} from "../easel.js"
 */

// In rems.
const [HEADING, KEY, GAP] = [1.25, 1.4, 0.6];
const USUAL = { width: 21.5, height: 17, rem: 1 };
const KEY_SHARES = Array.from({ length: 41 }, (_, n) => n / 20 - 1);

/** @type {import("./inside-panel.js").Kind} */
export const MAPS = {
  height(figure) {
    const { cell, down, rows, heading } = arranged(figure, abreastOf(figure), USUAL);
    return down * (heading + rows * cell) + KEY;
  },
  draw,
};

/** As many abreast as makes the cells largest in a panel of the usual size. @param {Figure} figure */
function abreastOf(figure) {
  const counts = figure.series.map((_, n) => n + 1);
  return cheapest(counts, (abreast) => {
    const { cell, down } = arranged(figure, abreast, USUAL);
    return -cell / 1.12 ** down; // maps are easiest to compare in one row
  });
}

/** @param {Figure} figure @param {number} abreast @param {Room} room */
function arranged({ series, columns }, abreast, { width, height, rem }) {
  const [rows, down] = [series[0].values.length / columns, Math.ceil(series.length / abreast)];
  const heading = series.length > 1 ? HEADING * rem : 0;
  const cell = Math.min(
    (width - (0.15 + (abreast - 1) * GAP) * rem) / abreast / columns,
    ((height - KEY * rem) / down - heading) / rows,
    3 * rem,
  );
  return { down, cell: Math.max(cell, 0.01), rows, heading };
}

/** @param {Pen} pen @param {Figure} figure @param {Room} room */
function draw(pen, figure, room) {
  const [{ series, columns, marked }, { width, rem }, abreast] = [figure, room, abreastOf(figure)];
  const { down, cell, rows, heading } = arranged(figure, abreast, room);
  const [reach, wide, tall] = [reachOf(series), columns * cell, rows * cell];
  const margin = (width - abreast * (wide + GAP * rem) + GAP * rem) / 2;
  const type = { size: 0.92 * rem, colour: colours.muted };
  for (const [n, each] of series.entries()) {
    const left = margin + (n % abreast) * (wide + GAP * rem);
    const top = 1 + heading + Math.floor(n / abreast) * (tall + heading);
    if (heading)
      write(pen, each.name, [left + wide / 2, top - heading / 2], { ...type, room: wide });
    const shares = numbersOf(each).map((value) => value / reach);
    drawHeatMap(pen, shares, columns, { left, top, width: wide, height: tall });
    for (const place of marked) {
      const [x, y] = [(place % columns) + 0.5, Math.floor(place / columns) + 0.5];
      const outline = { stroke: colours.accent, width: marked.length > 8 ? 1 : 2 };
      pen.box([left + x * cell, top + y * cell], cell, cell, outline);
    }
  }

  const [y, half] = [down * (tall + heading) + 0.85 * rem, 3.5 * rem];
  const key = { left: width / 2 - half, top: y - 0.3 * rem, width: 2 * half, height: 0.6 * rem };
  drawHeatMap(pen, KEY_SHARES, KEY_SHARES.length, key);
  pen.text(brief(-reach, 6), [key.left - 6, y], { ...type, align: "right" });
  pen.text(brief(reach, 5), [key.left + key.width + 6, y], { ...type, align: "left" });
}
