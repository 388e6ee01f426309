/** The raw score of the training games, by steps or by the clock, as a Plotly figure. */

import { editMarks, figureOf, rowOf } from "../charts.js";
import { find } from "../dom.js";
import { number } from "../format.js";
import { colours } from "../palette.js";

/** @import {Frame} from "../protocol.js" */

const POINTS_AVERAGED = 10;

/** @type {import("../charts.js").Chart} */
export const SCORE = {
  shown: ({ game }) => game !== null,
  title: () => ["Score", ""],
  latest({ scores = new Float64Array() }) {
    const latest = rowOf(scores, 2, 3).subarray(-POINTS_AVERAGED);
    return latest.length ? `lately ${number(meanOf(latest), 3)}` : "";
  },
  figure(frame, rem) {
    const { scores = new Float64Array(), game } = frame;
    const byClock = find(document, "[name=by][value=clock]", HTMLElement).ariaPressed === "true";
    const [steps, seconds, y] = [0, 1, 2].map((n) => [...rowOf(scores, n, 3)]);
    const [x, now] = byClock ? [seconds, game?.seconds ?? 0] : [steps, frame.steps];
    const games = {
      x,
      y,
      mode: "markers",
      marker: { size: 4, color: colours.accent, opacity: 0.3 },
      hovertemplate: `%{x:,.0f}${byClock ? " s" : ""}: %{y:.4~g}<extra></extra>`,
    };
    const mean = {
      x,
      y: y.map((_, n) => meanOf(y.slice(Math.max(0, n + 1 - POINTS_AVERAGED), n + 1))),
      mode: "lines",
      line: { color: colours.accent, width: 2 },
      hoverinfo: "skip",
    };
    /** @type {Frame["marks"]} */
    const marks = frame.marks.map(([step, episode, labels]) => [
      byClock ? between([0, ...steps, frame.steps], [0, ...seconds, now], step) : step,
      episode,
      labels,
    ]);
    const [low, high] = y.length ? [Math.min(...y), Math.max(...y)] : [0, 0];
    const pad = 0.06 * (high - low) || 1;
    const edits = editMarks({ ...frame, marks, steps: now }, 0, true);
    const [vertical, horizontal] = [
      { nticks: 6, showticklabels: y.length > 0 },
      { ticksuffix: byClock ? " s" : "" },
    ];
    const range = [low - pad, high + pad];
    const { data, layout } = figureOf(
      [games, mean, ...edits],
      now,
      range,
      rem,
      vertical,
      horizontal,
    );
    const text = "Each training game's raw score<br>appears here when it is over.";
    const note = { text, showarrow: false, xref: "paper", yref: "paper", bgcolor: colours.panel };
    return { data, layout: { ...layout, annotations: y.length ? [] : [note] } };
  },
};

/** @param {number[] | Float64Array} values */
function meanOf(values) {
  return [...values].reduce((sum, value) => sum + value) / values.length;
}

/** Reads off a broken line. @param {number[]} xs rising @param {number[]} ys @param {number} x */
function between(xs, ys, x) {
  const n = xs.findIndex((each) => each > x);
  if (n < 1) return ys[ys.length - 1];
  return ys[n - 1] + ((x - xs[n - 1]) / (xs[n] - xs[n - 1])) * (ys[n] - ys[n - 1]);
}
