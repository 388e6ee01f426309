/** A batch of episodes, one to a row, with each step as a bar that pushes up or down. */

import { colours } from "../palette.js";
import { numbersOf, reachOf } from "./series.js";

/**
 * @import {Pen} from "../pen.js"
 * @import {Figure} from "../protocol.js"
 * @import {Room} from "../easel.js"
 */

/** @type {import("./inside-panel.js").Kind} */
export const EPISODES = { height: ({ series }) => Math.min(3 * series.length, 13), draw };

/** @param {Pen} pen @param {Figure} figure @param {Room} room */
function draw(pen, { series }, { width, height, rem }) {
  const [pitch, reach] = [height / series.length, reachOf(series)];
  const type = { size: Math.min(0.92 * rem, 0.85 * pitch), colour: colours.ink };
  const left = 4.7 * rem;
  const longest = Math.max(...series.map(({ values }) => values.length));
  const step = Math.min((width - left) / longest, 3.2 * rem);
  const small = { size: 0.75 * rem, colour: colours.muted, room: step - 3 };
  for (const [row, episode] of series.entries()) {
    const y = (row + 0.5) * pitch;
    pen.text(episode.name, [0.3 * rem, y], { ...type, align: "left", room: left - 0.6 * rem });
    pen.line([left, y], [left + step * episode.values.length, y], { stroke: colours.grid });
    for (const [n, push] of numbersOf(episode).entries()) {
      const x = left + (n + 0.5) * step;
      // Even a slight push shows which way it goes.
      const rise = push && Math.sign(push) * (1 + (Math.abs(push) / reach) * (0.5 * pitch - 1.5));
      const fill = push > 0 ? colours.goal : colours.pit;
      if (rise) pen.box([x, y - rise / 2], Math.max(1, 0.75 * step), Math.abs(rise), { fill });
      // A step is named on its empty side, where there is room.
      if (step > 2.2 * rem && pitch > 1.5 * rem)
        pen.text(episode.labels[n], [x, y + (push < 0 ? -0.45 : 0.45) * rem], small);
    }
  }
}
