/** The score of episodes that are played many at once, by steps or by the clock, as a Plotly figure. */

import { editMarks, figureOf, hasScores, rowOf } from "../charts.js";
import { find } from "../dom.js";
import { number } from "../format.js";
import { colours, laneColour } from "../palette.js";

/** @import {Frame} from "../protocol.js" */

const POINTS_AVERAGED = 10;

/** @type {import("../charts.js").Chart} */
export const SCORE = {
  shown: hasScores,
  title: ({ game, world }) => [game ? "Score" : world.continuing ? "Reward" : "Return", ""],
  latest({ scores = new Float64Array() }) {
    const latest = rowOf(scores, 2, 3).subarray(-POINTS_AVERAGED);
    return latest.length ? `lately ${number(meanOf(latest), 3)}` : "";
  },
  figure(frame, rem) {
    const { scores = new Float64Array(), lanes, game } = frame;
    const byClock = find(document, "[name=by][value=clock]", HTMLElement).ariaPressed === "true";
    const [steps, seconds] = [0, 1].map((n) => [...rowOf(scores, n, 3)]);
    const now = Math.max(...lanes.map((lane) => (byClock ? (lane.seconds ?? 0) : lane.steps)));
    const traces = lanes.flatMap((lane, n) => tracesOf(lane, byClock, laneColour(n)));
    const y = traces.flatMap((trace) => trace.y);
    /** @type {Frame["marks"]} */
    const marks = frame.marks.map(([step, episode, labels]) => [
      byClock
        ? between([0, ...steps, frame.steps], [0, ...seconds, frame.seconds ?? 0], step)
        : step,
      episode,
      labels,
    ]);
    const [low, high] = y.length ? [Math.min(...y), Math.max(...y)] : [0, 0];
    const pad = 0.06 * (high - low) || 1;
    const edits = editMarks({ ...frame, marks, steps: now }, 0, true);
    const [vertical, horizontal] = [
      { nticks: game ? 6 : 4, showticklabels: y.length > 0 },
      { ticksuffix: byClock ? " s" : "" },
    ];
    const range = [low - pad, high + pad];
    const { data, layout } = figureOf([...traces, ...edits], now, range, rem, vertical, horizontal);
    const text = "Each training game's raw score<br>appears here when it is over.";
    const note = { text, showarrow: false, xref: "paper", yref: "paper", bgcolor: colours.panel };
    return { data, layout: { ...layout, annotations: y.length || !game ? [] : [note] } };
  },
};

/** One run's points, and their running mean. @param {Frame} lane @param {boolean} byClock @param {string} color */
function tracesOf({ scores = new Float64Array() }, byClock, color) {
  const [x, y] = [Number(byClock), 2].map((n) => [...rowOf(scores, n, 3)]);
  const points = {
    x,
    y,
    mode: "markers",
    marker: { size: 4, color, opacity: 0.3 },
    hovertemplate: `%{x:,.0f}${byClock ? " s" : ""}: %{y:.4~g}<extra></extra>`,
  };
  const mean = {
    x,
    y: y.map((_, n) => meanOf(y.slice(Math.max(0, n + 1 - POINTS_AVERAGED), n + 1))),
    mode: "lines",
    line: { color, width: 2 },
    hoverinfo: "skip",
  };
  return [points, mean];
}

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
