/** Routes a graph's edges around its nodes, and finds each label a clear place. */

import { number } from "../format.js";
import {
  along,
  angleOf,
  around,
  between,
  cheapest,
  crosses,
  distance,
  gap,
  holds,
  onCurve,
  port,
  toward,
} from "./geometry.js";
import { rewardText } from "./marks.js";

/**
 * @import {Point} from "../pen.js"
 * @import {Drawing, Edge} from "../protocol.js"
 * @import {Box} from "./geometry.js"
 * @import {Nodes} from "./layout.js"
 *
 * @typedef {object} Wire one edge, as it is drawn
 * @property {number} state the one that it leaves
 * @property {Edge} edge
 * @property {Box} target
 * @property {Point[]} path from rim to rim
 * @property {[chance: string, reward: string]} words
 * @property {Box} [label]
 * @property {boolean} [crowded] whether its label found no clear place
 * @property {boolean} [adrift] whether its label stands off from it
 * @property {boolean} [spare] whether another wire is drawn in its place, until it is taken
 * @property {boolean} [dashed]
 */

/** Labels are this much smaller than names. */
export const LABEL = 0.88;
const BENDS = [0, 0.2, -0.2, 0.36, -0.36, 0.5, -0.5, 0.7, -0.7, 0.95, -0.95];
const TURNS = [-2, 2, 4, 0, -3, -1, 3, 1].map((eighth) => (eighth * Math.PI) / 4);
const SHARES = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
const SMALLEST_FAN = 5;
const DETOUR = 0.7;
const SAMPLES = 24;

/** @param {Nodes} nodes @param {Drawing} drawing @param {number} width @param {number} height @param {boolean} labelled @returns {Wire[]} */
export function wire({ unit, states, actions, ends }, drawing, width, height, labelled) {
  const boxes = [...states, ...actions.values(), ...ends.values()];
  /** @type {Box} */
  const page = { at: [width / 2, height / 2], width, height };
  const owners = new Map(drawing.actions.map(({ pair, state }) => [pair, state]));
  const stems = [...actions].map(([pair, box]) => route(box, states[owners.get(pair) ?? 0], 0));
  const links = drawing.edges.map((edge) => {
    const state = owners.get(edge.pair) ?? 0;
    const target = /** @type {Box} */ (edge.to === null ? ends.get(state) : states[edge.to]);
    return { state, edge, target, source: actions.get(edge.pair) ?? states[state] };
  });

  const taken = [...stems];
  /** @type {Wire[]} */
  const wires = [];
  // Ways back and loops go last, into whatever room the others leave.
  const isLoop = (/** @type {number} */ n) => Number(links[n].source === links[n].target);
  const turn = (/** @type {number} */ n) => isLoop(n) + Number(links[n].edge.to === links[n].state);
  for (const n of [...links.keys()].sort((a, b) => turn(a) - turn(b))) {
    const { state, edge, source, target } = links[n];
    const twoWay =
      (target === states[state] && source !== target) ||
      links.some((other) => other.source === target && other.target === source);
    const bends = twoWay ? BENDS.slice(BENDS.indexOf(source.round ? 0.5 : 0.36)) : BENDS;
    const paths = isLoop(n)
      ? TURNS.map((angle) => loop(source, angle, unit))
      : bends.map((bend) => route(source, target, bend, unit));
    const others = boxes.filter((box) => box !== source && box !== target);
    let [path, least] = [paths[0], Infinity];
    for (const [rank, points] of paths.entries()) {
      if (DETOUR * rank >= least) break;
      const cost =
        DETOUR * rank + clutter(points, taken, others, page, isLoop(n) ? null : target, unit);
      if (cost < least) [path, least] = [points, cost];
    }
    taken.push(path);
    wires[n] = { state, edge, target, path, words: wordsOf(edge) };
  }
  labelFansOnce(wires);
  if (labelled) placeLabels(wires, stems, boxes, page, unit);
  return wires;
}

/**
 * How badly a path runs over other things. Edges cannot help meeting at their `target`.
 * @param {Point[]} path @param {Point[][]} lines @param {Box[]} nodes @param {Box} page
 * @param {Box | null} target @param {number} unit
 */
function clutter(path, lines, nodes, page, target, unit) {
  const area = around(path, unit);
  const nearLines = lines.filter((line) => line.some((point) => holds(area, point)));
  const nearPoints = nearLines.flatMap((line) => line.filter((point) => holds(area, point)));
  const nearNodes = nodes.filter((box) => gap(box, area) < 0);
  let cost = 5 * nearLines.filter((line) => crosses(path, line)).length;
  for (const point of path) {
    if (!holds(page, point, -2) || nearNodes.some((box) => holds(box, point, 0.1 * unit)))
      cost += 6;
    if (target && holds(target, point, 2.5 * unit)) continue;
    if (nearPoints.some((other) => distance(point, other) < 0.7 * unit)) cost += 0.5;
  }
  return cost;
}

/** Many edges that say the same thing share the first one's label. @param {Wire[]} wires */
function labelFansOnce(wires) {
  for (const { state, target, words } of wires) {
    const fan = wires.filter(
      (other) =>
        other.state === state && other.target === target && String(other.words) === String(words),
    );
    if (fan.length < SMALLEST_FAN || !words.join("")) continue;
    for (const each of fan) each.words = ["", ""];
    fan[0].words = [`each ${words[0]}`.trim(), words[1]];
  }
}

/** @param {Edge} edge @returns {[string, string]} */
export function wordsOf({ probability, reward, noise }) {
  const paid = `${rewardText(reward)}${noise ? ` ± ${number(noise, 3)}` : ""}`;
  return [probability > 1 - 1e-6 ? "" : number(probability, 3), reward || noise ? paid : ""];
}

/** @param {Box} from @param {Box} to @param {number} bend to the left, as a share of the distance */
function route(from, to, bend, unit = 0) {
  // A short edge still bows enough to clear its twin, and a long one does not balloon.
  const length = Math.max(9 * unit, Math.min(distance(from.at, to.at), 18 * unit));
  const start = bend ? from.at : port(from, to.at);
  const aside = angleOf(start, to.at) - Math.PI / 2;
  const control = toward(between(start, to.at, 0.5), aside, bend * length);
  return trimmed([start, control, to.at], from, to);
}

/** @param {Box} box @param {number} turn @param {number} unit */
function loop(box, turn, unit) {
  const controls = [-0.55, 0.55].map((aside) => toward(box.at, turn + aside, 7.2 * unit));
  return trimmed([box.at, ...controls, box.at], box, box);
}

/** The part of a curve that lies between two nodes' rims. @param {Point[]} controls @param {Box} from @param {Box} to */
function trimmed(controls, from, to) {
  /** @type {(box: Box, share: number, step: number) => number} */
  const rim = (box, share, step) => {
    while (share >= 0 && share <= 1 && holds(box, onCurve(controls, share))) share += step;
    return share;
  };
  const [first, last] = [rim(from, 0, 0.008), rim(to, 1, -0.008)];
  return Array.from({ length: SAMPLES + 1 }, (_, n) =>
    onCurve(controls, first + ((last - first) * n) / SAMPLES),
  );
}

/**
 * A label lies on its own edge where it can, so that there is no doubt whose it is.
 * @param {Wire[]} wires @param {Point[][]} stems @param {Box[]} nodes @param {Box} page @param {number} unit
 */
function placeLabels(wires, stems, nodes, page, unit) {
  /** @type {Box[]} */
  const heads = wires.map(({ path }) => ({
    at: path[SAMPLES],
    width: 1.7 * unit,
    height: 1.7 * unit,
    round: true,
  }));
  // The second round lets the first labels make way for the last.
  for (const own of [...wires, ...wires]) {
    const letters = own.words.join(" ").trim().length;
    if (!letters) continue;
    const [width, height] = [(0.56 * letters + 0.6) * LABEL * unit, 1.2 * LABEL * unit];
    const rest = wires.filter((other) => other !== own);
    const solid = [
      ...nodes,
      ...heads,
      ...rest.flatMap(({ label, crowded }) => (label && !crowded ? [label] : [])),
    ];
    const area = around(own.path, 1.5 * width);
    const near = solid.filter((box) => gap(box, area) < 0);
    const lines = [...stems, ...rest.map(({ path }) => path)].flatMap((line) =>
      line.filter((point) => holds(area, point)),
    );
    const spots = [0, 1, -1, 1.7, -1.7].flatMap((side) =>
      SHARES.map((share, rank) => {
        const point = along(own.path, share);
        const aside = angleOf(point, along(own.path, share + 0.02)) - Math.PI / 2;
        const clear = Math.abs(width * Math.cos(aside)) + Math.abs(height * Math.sin(aside));
        const label = { at: toward(point, aside, side * (clear / 2 + 1)), width, height };
        const inside =
          Math.abs(label.at[0] - page.at[0]) * 2 + width <= page.width &&
          holds(page, label.at, -height / 2);
        const crowded = !inside || near.some((box) => gap(box, label) < 0);
        const crossed = lines.filter((other) => holds(label, other, 2)).length;
        const hidden = own.path.filter((other) => holds(label, other)).length / SAMPLES;
        const cost = 100 * Number(crowded) + 2 * crossed + 0.15 * rank + 3 * Math.abs(side);
        return { label, crowded, adrift: Math.abs(side) > 1, cost: cost + (hidden > 0.6 ? 5 : 0) };
      }),
    );
    const { label, crowded, adrift } = cheapest(spots, ({ cost }) => cost);
    Object.assign(own, { label, crowded, adrift });
  }
}
