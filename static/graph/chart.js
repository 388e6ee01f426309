/** A table too large for a graph: values by state and, beneath them, the policy. */

import { colours } from "../palette.js";
import { Kind, stateName } from "../protocol.js";
import { drawAgent, fillOf, glowOf, isThumbnail, shortened, termsOf, write } from "./marks.js";
import { drawKey, drawRule, drawTick, Plot, roundStep } from "./plot.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {Scene} from "../pictures.js"
 * @import {Frame} from "../protocol.js"
 */

const LONGEST_TICK = 10;
/** How many times a line may run the height of the plot and still be a curve. */
const JAGGED = 12;

export class Chart {
  #frame;
  #type;
  #plot;
  #exact;
  /** Where the policy goes, if there is anything to choose. */
  #policy;
  #bottom;
  /** The states in sight, without the ends, whose value is zero by definition. */
  #states;

  /** @param {Frame} frame @param {number} width @param {number} height */
  constructor(frame, width, height) {
    const { world, look, field = [], dots, kinds } = frame;
    this.#frame = frame;
    const type = isThumbnail(width, height) ? 0 : Math.max(11, Math.min(width / 55, height / 26));
    this.#type = type;
    this.#exact = look.layer === "values" || look.layer === "q" ? frame.exact_field : undefined;
    this.#states = Array.from(kinds, (_, n) => world.first + n).filter(
      (state) => kinds[state - world.first] < Kind.WALL,
    );
    const chooses = dots !== undefined && world.actions.length !== 1;
    const named = chooses && world.actions.some((name) => name.length > 5);
    const [left, right] = [4 + (named ? 4.6 : 3.4) * type, width - 4 - type];
    const top = 4 + 2.2 * type;
    this.#bottom = height - 4 - 1.6 * type;
    const split = chooses ? top + 0.54 * (this.#bottom - top) : this.#bottom;
    const values = [...field, ...(this.#exact ?? [])];
    const finest = look.layer === "visits" ? 1 : 0;
    this.#plot = new Plot({ left, right, top, bottom: split }, values, finest);
    this.#policy = chooses && { left, right, top: split + 4 + 2.2 * type, bottom: this.#bottom };
    this.size = (right - left) / (world.stop - world.first);
    this.shape = chooses ? 1.1 : 1.5;
  }

  /** @param {number} state */
  #x(state) {
    return this.#plot.bounds.left + (state - this.#frame.world.first + 0.5) * this.size;
  }

  /** @param {number} state */
  #inSight(state) {
    return state >= this.#frame.world.first && state < this.#frame.world.stop;
  }

  /** @param {number} state @returns {Point} */
  at(state, values = this.#frame.field) {
    return [this.#x(state), this.#plot.y(values?.[state - this.#frame.world.first] ?? 0)];
  }

  /** @param {Point} point */
  stateAt([x, y]) {
    const { left, top } = this.#plot.bounds;
    const state = this.#frame.world.first + Math.floor((x - left) / this.size);
    return this.#inSight(state) && y > top - this.#type ? state : null;
  }

  /** Up and down go ten states at a time. @param {number} state @param {number} direction */
  beside(state, direction) {
    const { first, stop } = this.#frame.world;
    return Math.max(first, Math.min(stop - 1, state + [10, 1, -10, -1][direction]));
  }

  /** @param {Pen} pen @param {Scene} scene */
  draw(pen, scene) {
    const [frame, plot, type] = [this.#frame, this.#plot, this.#type];
    const { top } = plot.bounds;
    /** @type {(state: number, style: import("../pen.js").Style) => void} */
    const column = (state, style) => {
      if (!this.#inSight(state)) return;
      const [width, height] = [Math.max(this.size, 2), this.#bottom - top];
      pen.box([this.#x(state), top + height / 2], width, height, style);
    };
    plot.drawScale(pen, 0.9 * type);
    for (const [{ state }, share] of glowOf(frame))
      column(state, { fill: colours.accent, opacity: 0.2 * share });
    if (scene.cursor !== null) column(scene.cursor, { fill: colours.ink, opacity: 0.14 });
    this.#drawValues(pen);
    this.#drawPolicy(pen);
    if (!type) return;
    this.#drawStates(pen);
    const radius = Math.max(6, Math.min(0.45 * this.size, 0.7 * type));
    for (const [{ state }, style] of termsOf(frame, 2)) {
      const ring = style.dash ? radius + 3 : radius;
      if (this.#inSight(state)) pen.circle(this.at(state), ring, style);
    }
    this.#drawAgent(pen, scene);
  }

  /** @param {Pen} pen */
  #drawValues(pen) {
    const [frame, exact, size] = [this.#frame, this.#exact, this.#type];
    const { field = [], world, look, agent } = frame;
    const known = this.#states.filter((state) => !Number.isNaN(field[state - world.first]));
    for (const state of known) {
      const [value, width] = [field[state - world.first], (this.size > 4 ? 0.8 : 1) * this.size];
      this.#plot.drawBar(pen, this.#x(state), width, value, { fill: fillOf(frame, value) });
    }
    const line = { stroke: colours.ink, width: this.size > 4 ? 1.75 : 1 };
    const curve = exact ? this.#states.map((state) => this.at(state, exact)) : [];
    // Where neighbouring states are unrelated, as in Taxi, a line through them is only a scribble.
    const travel = curve.slice(1).reduce((sum, [, y], n) => sum + Math.abs(y - curve[n][1]), 0);
    const { top, bottom } = this.#plot.bounds;
    const reach = Math.max(size ? 2.5 : 0.5, 0.45 * this.size);
    /** @type {Point[][]} */
    const strokes =
      travel < JAGGED * (bottom - top)
        ? [curve]
        : curve.map(([x, y]) => [
            [x - reach, y],
            [x + reach, y],
          ]);
    if (curve.length) pen.shapes(strokes, line);
    const [radius, dot] = [Math.max(1.3, Math.min(0.3 * this.size, 5)), { fill: colours.goal }];
    for (const state of size ? known : []) pen.circle(this.at(state), radius, dot);
    if (!size) return;

    const learned = `learned ${agent.learns_q ? "max Q" : "V"}`;
    const title = { visits: "visits", error: `${learned} − exact`, values: learned, q: learned };
    /** @type {Parameters<typeof drawKey>[3]} */
    const items = [[title[look.layer], (at) => pen.circle(at, 0.3 * size, dot)]];
    if (exact)
      items.push(["exact", ([x, y]) => pen.line([x - size / 2, y], [x + size / 2, y], line)]);
    drawKey(pen, [this.#plot.bounds.left, size], size, items);
  }

  /** A dot for each best action, or one as strong as each action is likely. @param {Pen} pen */
  #drawPolicy(pen) {
    const [{ dots = [], world, agent, look }, bounds] = [this.#frame, this.#policy];
    if (!bounds) return;
    const size = this.#type;
    let rows = world.actions.length;
    for (let n = 1; n < dots.length; n += 3) rows = Math.max(rows, dots[n] + 1);
    const pitch = (bounds.bottom - bounds.top) / Math.max(rows, 1);
    const y = (/** @type {number} */ action) => bounds.bottom - (action + 0.5) * pitch;
    const ticks = size ? ticksOf(world.actions, (1.05 * size) / pitch) : [];
    for (const action of ticks)
      drawTick(pen, bounds, y(action), shortened(world.actions[action], 9), 0.9 * size);
    drawRule(pen, bounds, bounds.bottom, colours.muted);

    const side = Math.max(size ? 2.6 : 1.2, Math.min(0.6 * this.size, 0.7 * pitch, 9));
    const counts = new Map();
    for (let n = 0; n < dots.length; n += 3) counts.set(dots[n], (counts.get(dots[n]) ?? 0) + 1);
    for (let n = 0; n < dots.length; n += 3) {
      // Wide ties are faint, as on a grid, so that real preferences stand out.
      const opacity =
        ((counts.get(dots[n]) > Math.min(3, Math.max(1, rows - 1)) ? 0.22 : 1) * dots[n + 2]) / 255;
      const style = { fill: colours.ink, opacity };
      pen.box([this.#x(dots[n]), y(dots[n + 1])], side, side, style, side > 3 ? side / 2 : 0);
    }
    if (!size) return;
    const title = agent.has_policy && !look.lookahead ? "the policy's actions" : "best actions";
    drawKey(pen, [bounds.left, bounds.top - 0.8 * size], size, [
      [title, (at) => pen.circle(at, 0.25 * size, { fill: colours.ink })],
    ]);
  }

  /** @param {Pen} pen */
  #drawStates(pen) {
    const { world } = this.#frame;
    const type = { size: 0.9 * this.#type, colour: colours.muted };
    const longest = Math.min(LONGEST_TICK, Math.max(...world.names.map((name) => name.length)));
    const room = (0.62 * longest + 0.8) * type.size;
    const y = this.#bottom + 1.1 * this.#type;
    pen.text("state", [2, y], { ...type, align: "left" });
    for (const n of ticksOf(world.names, (this.size > room ? 1 : 1.5) * (room / this.size))) {
      const x = this.#x(world.first + n);
      pen.line([x, this.#bottom], [x, this.#bottom + 4], { stroke: colours.muted });
      if (x - room / 2 > 2.2 * type.size)
        write(pen, stateName(world, world.first + n), [x, y], { ...type, room });
    }
  }

  /** It walks along the axis. @param {Pen} pen @param {Scene} scene */
  #drawAgent(pen, { carried, progress }) {
    const { position, working } = this.#frame;
    if (!position) return;
    const { move } = working;
    const state =
      move && progress !== null
        ? move.state + progress * (move.entered - move.state)
        : position.state;
    if (!carried && !this.#inSight(state)) return;
    const x = carried?.[0] ?? this.#x(state);
    const style = { stroke: colours.accent, opacity: 0.45 };
    pen.line([x, this.#plot.bounds.top], [x, this.#bottom], style);
    drawAgent(pen, [x, this.#bottom], 0.5 * this.#type);
  }
}

/** Which names to write, at least so many apart: the round ones, if they count upward. @param {string[]} names @param {number} apart */
function ticksOf(names, apart) {
  const step = roundStep(Math.max(1, apart));
  const middle = names.length >> 1;
  const offset = Number(names[middle]) - middle;
  const counted = Number.isInteger(offset) ? offset : 0;
  return [...names.keys()].filter((n) => (n + counted) % step === 0);
}
