/** The three curves, as Plotly figures. */

import { number } from "./format.js";
import { colours, laneColour } from "./palette.js";

/**
 * @import {Frame} from "./protocol.js"
 * @typedef {{data: object[], layout: object}} Figure
 * @typedef {{title: (frame: Frame) => string[], shown: (frame: Frame) => boolean, latest: (frame: Frame) => string, figure: (frame: Frame, rem: number) => Figure}} Chart
 */

/** @type {Record<string, Chart>} */
export const CHARTS = {
  return: {
    shown: (frame) => !hasScores(frame),
    title: ({ agent, world }) =>
      agent.plans
        ? ["Largest change", "sweep"]
        : world.continuing
          ? ["Reward per step", "step"]
          : [world.one_return ? "Steps taken" : "Return", "episode"],
    latest({ position, progress, world }) {
      if (position && !world.one_return)
        return position.last_return === null ? "" : `last ${number(position.last_return)}`;
      return number(rowOf(progress, 1, 3).findLast(Number.isFinite) ?? Number.NaN, 3);
    },
    figure: (frame, rem) => (frame.agent.plans ? contraction : returns)(frame, rem),
  },
  greedy: {
    shown: hasExactAnswer,
    title: (frame) => [frame.agent.samples ? "Policy's value" : "Greedy value", unitOf(frame)],
    latest({ checks, solving, look }) {
      if (look.blind) return "hidden";
      const [value, best] = [2, 3].map((n) => rowOf(checks, n, 4).at(-1) ?? Number.NaN);
      if (solving) return "solving…";
      if (Math.abs(value) === Infinity) return "never reaches an end";
      return Number.isNaN(value) ? "" : `${number(value, 3)} (best ${number(best, 3)})`;
    },
    figure(frame, rem) {
      const [x, y, best] = [0, 2, 3].map((n) => [...rowOf(frame.checks, n, 4)]);
      const optimal = {
        x,
        y: best,
        mode: "lines",
        line: { color: colours.muted, width: 1, dash: "dash", shape: "hv" },
        hoverinfo: "skip",
      };
      const unbounded = [...y.keys()].filter((n) => Math.abs(y[n]) === Infinity);
      const gaps = {
        x: unbounded.map((n) => x[n]),
        y: unbounded.map((n) => (y[n] < 0 ? 0.05 : 0.95)),
        yaxis: "y2",
        mode: "markers+text",
        text: unbounded.map((_, n) => (n === 0 ? "no end reached" : "")),
        textposition: `${y[unbounded[0]] < 0 ? "top" : "bottom"} ${x[unbounded[0]] > frame.steps / 2 ? "left" : "right"}`,
        textfont: { color: colours.danger },
        marker: { symbol: "line-ns", size: 5, line: { width: 2, color: colours.danger } },
        hovertemplate: "never reaches an end<extra></extra>",
      };
      const lines = linesOf(frame, ({ checks }) => [0, 2].map((n) => rowOf(checks, n, 4)));
      return figureOf(
        [optimal, ...lines, gaps, ...editMarks(frame, 0)],
        frame.steps,
        rangeOfAll(lines, best),
        rem,
      );
    },
  },
  distance: {
    shown: hasExactAnswer,
    title: (frame) => ["Distance from exact", unitOf(frame)],
    latest: ({ checks, solving, look }) =>
      look.blind
        ? "hidden"
        : solving
          ? "solving…"
          : number(rowOf(checks, 1, 4).at(-1) ?? Number.NaN, 3),
    figure(frame, rem) {
      const lines = linesOf(frame, ({ checks }) => [0, 1].map((n) => rowOf(checks, n, 4)));
      const top = Math.max(0, ...lines.flatMap(({ y }) => y.filter(Number.isFinite))) || 1;
      return figureOf(
        [...lines, ...editMarks(frame, 0)],
        frame.steps,
        [-0.04 * top, 1.1 * top],
        rem,
        // Past the trillions, Plotly's own labels outgrow the margin.
        { tickformat: top > 1e14 ? ".1~e" : "", labelalias: { "0e+0": "0" } },
      );
    },
  },
};

/** Whether returns can go by steps or by the clock, in place of by episode. @param {Frame} frame */
export function hasScores({ lanes }) {
  return lanes.every(({ scores }) => scores);
}

/** @param {Frame} frame */
function hasExactAnswer({ world }) {
  return !world.simulated;
}

/** @param {Frame} frame */
function unitOf({ agent }) {
  return agent.plans ? "backup" : "step";
}

/** @param {Frame} frame @param {number} rem */
function returns(frame, rem) {
  const [x, y, cut] = [0, 1, 2].map((n) => [...rowOf(frame.progress, n, 3)]);
  const cuts = {
    x: x.filter((_, n) => cut[n] > 0),
    y: y.filter((_, n) => cut[n] > 0),
    mode: "markers",
    marker: { symbol: "x-thin", size: 5, line: { width: 1, color: colours.danger } },
    hovertemplate: "cut at the step limit<extra></extra>",
  };
  const byStep = frame.world.continuing;
  const marks = editMarks(frame, byStep ? 0 : 1, true);
  const lines = progressLines(frame);
  return figureOf(
    [...lines, cuts, ...marks],
    byStep ? frame.steps : Math.max(frame.episodes, ...lines.map(({ x }) => x.at(-1) ?? 0)),
    rangeOfAll(lines),
    rem,
  );
}

/** On a log scale, where the γᵏ bound is a straight line. @param {Frame} frame @param {number} rem */
function contraction(frame, rem) {
  const [x, bounds] = [0, 2].map((n) => [...rowOf(frame.progress, n, 3)]);
  const last = bounds.findLastIndex((bound) => bound > 0);
  const bound = {
    x,
    y: bounds,
    mode: "lines+text",
    text: x.map((_, n) => (n === last ? "γᵏ bound" : "")),
    textposition: x[last] > 4 ? "top left" : "top right",
    cliponaxis: false,
    line: { color: colours.muted, width: 1, dash: "dash" },
    hoverinfo: "skip",
  };
  const lines = progressLines(frame);
  const powers = lines.flatMap(({ y }) => y.filter((change) => change > 0).map(Math.log10));
  const high = powers.length ? Math.max(...powers) : 0;
  const range = [Math.min(high - 2, ...powers) - 0.2, high + 0.2];
  const axis = {
    type: "log",
    exponentformat: "power",
    dtick: Math.ceil((range[1] - range[0]) / 3),
  };
  return figureOf([bound, ...lines, ...editMarks(frame, 1)], frame.episodes, range, rem, axis);
}

/** @param {Float64Array} array @param {number} row @param {number} rows */
export function rowOf(array, row, rows) {
  return array.subarray((row * array.length) / rows, ((row + 1) * array.length) / rows);
}

/** One line for each run on screen. @param {Frame} frame @param {(lane: Frame) => Float64Array[]} pointsOf */
function linesOf({ lanes }, pointsOf) {
  return lanes.map((lane, n) => {
    const [x = [], y = []] = pointsOf(lane);
    return line([...x], [...y], laneColour(n));
  });
}

/** A planner's sweeps and a learner's returns cannot share an axis. @param {Frame} frame */
function progressLines(frame) {
  return linesOf(frame, ({ agent, progress }) =>
    agent.plans === frame.agent.plans ? [0, 1].map((n) => rowOf(progress, n, 3)) : [],
  );
}

/** @param {{y: number[]}[]} lines @param {number[]} others */
function rangeOfAll(lines, others = []) {
  const ranges = lines.filter(({ y }) => y.length).map(({ y }) => rangeOf(y, others));
  return ranges.length ? [Math.min(...ranges.flat()), Math.max(...ranges.flat())] : [-1, 1];
}

/** @param {number[]} x @param {number[]} y @param {string} color */
function line(x, y, color) {
  const sparse = y.filter(Number.isFinite).length <= 30;
  return {
    x,
    y,
    mode: sparse ? "lines+markers" : "lines",
    line: { color, width: 1.5 },
    marker: { size: 4 },
    hovertemplate: "%{x:,}: %{y:.4~g}<extra></extra>",
  };
}

/** A line at each edit. @param {Frame} frame @param {0 | 1} axis step or episode */
export function editMarks({ marks, steps, episodes }, axis, labelled = false) {
  const extent = Math.max(10, axis ? episodes : steps);
  if (marks.length === 0) return [];
  // Plotly reads text as a kind of HTML, and a label can hold a cell's name.
  const labels = marks.map((mark) =>
    mark[2].map((label) => label.replaceAll("&", "&amp;").replaceAll("<", "&lt;")),
  );
  const last = marks.length - 1;
  return [
    {
      x: marks.flatMap((mark) => [mark[axis], mark[axis], null]),
      y: marks.flatMap(() => [0, 1.1, null]),
      yaxis: "y2",
      mode: "lines",
      line: { color: colours.grid, width: 1 },
      hoverinfo: "skip",
    },
    {
      x: marks.map((mark) => mark[axis]),
      y: marks.map(() => 1.1),
      yaxis: "y2",
      mode: labelled ? "markers+text" : "markers",
      text: labels.map((label, n) => (n === last ? label.at(-1) : "")),
      textposition: marks[last][axis] > extent / 2 ? "middle left" : "middle right",
      cliponaxis: false,
      marker: { symbol: "diamond", size: 6, color: colours.muted },
      hovertext: labels.map((label) => label.join("<br>")),
      hoverinfo: "text",
    },
  ];
}

/** A range that a few terrible early values do not flatten. @param {number[]} values @param {number[]} others */
function rangeOf(values, others = []) {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  const needed = [values.at(-1), ...others, sorted.at(-1)].map(Number).filter(Number.isFinite);
  if (needed.length === 0) return [-1, 1];
  const high = Math.max(...needed);
  const usual = sorted[Math.floor(sorted.length / 8)] ?? high;
  // Beside the best possible value, one that is many times worse than the latest says nothing more.
  const telling = others.length && high ? Math.min(...needed) : usual;
  const floor = high - 3 * Math.max(high - telling, Math.abs(high));
  const low = Math.min(...needed, Math.max(sorted[0] ?? high, floor));
  const pad = 0.12 * (high - low > 1e-9 * Math.abs(high) ? high - low : Math.abs(high) || 1);
  return [low - pad, high + pad];
}

/** @param {object[]} data @param {number} extent @param {number[]} range @param {number} rem @returns {Figure} */
export function figureOf(data, extent, [low, high], rem, vertical = {}, horizontal = {}) {
  const axis = {
    fixedrange: true,
    zeroline: false,
    gridcolor: colours.line,
    linecolor: colours.grid,
    exponentformat: "B",
  };
  return {
    data,
    layout: {
      margin: { l: 2.9 * rem, r: 0.9 * rem, t: 0.4 * rem, b: 1.35 * rem },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { family: colours.font, size: 0.8 * rem, color: colours.muted },
      hoverlabel: {
        bgcolor: colours.paper,
        bordercolor: colours.line,
        font: { color: colours.ink },
      },
      showlegend: false,
      dragmode: false,
      xaxis: {
        ...axis,
        range: [0, Math.max(10, 1.02 * extent)],
        showgrid: false,
        showline: true,
        nticks: 6,
        ...horizontal,
      },
      yaxis: {
        ...axis,
        range: [low, high + 0.15 * (high - low)],
        nticks: 4,
        ticklabelstandoff: 3,
        type: "linear",
        ...vertical,
      },
      // Edits are marked in a strip above the data.
      yaxis2: { range: [0, 1.15], overlaying: "y", visible: false, fixedrange: true },
    },
  };
}
