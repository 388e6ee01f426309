/** V over the last ten seconds of the game on show, with its rewards marked. */

import { find, setText } from "../dom.js";
import { Easel } from "../easel.js";
import { number } from "../format.js";
import { onFrame } from "../link.js";
import { colours } from "../palette.js";
import { steady, valueRange } from "./scale.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {Room} from "../easel.js"
 * @typedef {{values: number[], rewards: number[], range: [number, number]}} Trace
 */

/** As in `runs/atari/show.py`. There are 15 to a second. */
const STEPS_SHOWN = 150;

export class ValueTrace extends HTMLElement {
  connectedCallback() {
    const easel = new Easel(find(this, "canvas", HTMLCanvasElement), drawTrace);
    const now = find(this, "b", HTMLElement);
    onFrame((frame) => {
      if (!frame.game) return;
      const rows = [...(frame.value_trace ?? [])];
      const [values, rewards] = [rows.slice(0, rows.length / 2), rows.slice(rows.length / 2)];
      easel.show({ values, rewards, range: valueRange(frame) });
      setText(
        find(this, "small", HTMLElement),
        `${frame.agent.samples ? "the critic's" : "max Q"}, with each reward marked`,
      );
      setText(now, values.length ? steady(values[values.length - 1]) : "");
    });
  }
}

/** @param {Pen} pen @param {Trace} trace @param {Room} room */
function drawTrace(pen, { values, rewards, range: [low, high] }, { width, height, rem }) {
  const size = 0.82 * rem;
  const [left, right, top, bottom] = [
    2.6 * rem,
    width - 0.6 * rem,
    1.3 * size,
    height - 1.45 * size,
  ];
  const type = { size, colour: colours.muted };
  /** @type {(n: number) => number} */
  const xOf = (n) => right - ((values.length - 1 - n) / STEPS_SHOWN) * (right - left);
  /** @type {(value: number) => number} */
  const yOf = (value) => bottom - ((value - low) / (high - low)) * (bottom - top);
  for (const tick of new Set([low, high, 0])) {
    const y = yOf(tick);
    pen.line([left, y], [right, y], { stroke: tick ? colours.line : colours.grid });
    const crowded = tick && Math.abs(y - yOf(0)) < size;
    if (!crowded) pen.text(number(tick, 2), [left - 0.4 * rem, y], { ...type, align: "right" });
  }
  pen.text("10 s ago", [left, height - 0.65 * size], { ...type, align: "left" });
  pen.text("now", [width, height - 0.65 * size], { ...type, align: "right" });

  let labelledAt = -Infinity;
  for (const [n, reward] of rewards.entries()) {
    if (!reward) continue;
    const [x, colour] = [xOf(n), reward > 0 ? colours.reward : colours.danger];
    pen.line([x, top], [x, bottom], { stroke: colour, dash: reward > 0 ? [] : [2, 3] });
    if (x < labelledAt + 2.2 * size) continue;
    labelledAt = x;
    const text = (reward > 0 ? "+" : "") + number(reward, 2);
    pen.text(text, [Math.min(x, width - size), 0.55 * size], { size, colour, weight: 700 });
  }
  /** @type {Point[]} */
  const points = values.map((value, n) => [xOf(n), yOf(value)]);
  if (points.length === 0) return;
  pen.shapes([points], { stroke: colours.accent, width: 2 });
  pen.circle(points[points.length - 1], 0.25 * rem, { fill: colours.accent });
}
