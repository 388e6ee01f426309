/** A small MDP as a textbook draws it: which state or action lies where. */

import { count, number } from "../format.js";
import { colours } from "../palette.js";
import { drawFigure } from "./figure.js";
import { angleOf, between, cheapest, distance, holds } from "./geometry.js";
import { BANNER, layoutOf } from "./layout.js";
import { isThumbnail } from "./marks.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {Scene} from "../pictures.js"
 * @import {Drawing, Frame} from "../protocol.js"
 * @import {Box} from "./geometry.js"
 */

export class Diagram {
  #frame;
  #drawing;
  #layoutFor;
  #box;

  /** @param {Frame} frame @param {number} width @param {number} height */
  constructor(frame, width, height) {
    const drawing = /** @type {Drawing} */ (frame.world.drawing);
    this.#frame = frame;
    this.#drawing = drawing;
    this.#box = { width, height };
    this.#layoutFor = (/** @type {boolean} */ blind) =>
      layoutOf(frame, drawing, width, height, blind);
    this.layout = this.#layoutFor(frame.look.blind);
    this.size = 4.4 * this.layout.unit;
    const flat = [...drawing.states, ...drawing.actions.map(({ at }) => at)].every(
      ([, y]) => y === 0.5,
    );
    this.shape = flat && !frame.look.blind ? 2.4 : 1.1;
    if (drawing.circuit && !frame.look.blind) this.shape = 2.1;
  }

  /** @param {number} state */
  at(state) {
    return this.layout.states[state].at;
  }

  /** An action stands for its state. @param {Point} point */
  stateAt(point) {
    const state = this.layout.states.findIndex((box) => holds(box, point, 4));
    return state >= 0 ? state : (this.#actionAt(point)?.state ?? null);
  }

  /** @param {Point} point */
  choiceAt(point) {
    const action = this.#actionAt(point);
    return action && action.state === this.#frame.position?.state ? action.name : null;
  }

  /** The nearest state that way, or the same one. @param {number} state @param {number} direction */
  beside(state, direction) {
    const from = this.at(state);
    return cheapest([...this.layout.states.keys()], (other) => {
      const ahead = Math.cos(angleOf(from, this.at(other)) - ((direction - 1) * Math.PI) / 2);
      if (other === state) return Number.MAX_VALUE;
      return ahead > 0.3 ? distance(from, this.at(other)) / ahead : Infinity;
    });
  }

  /** @param {Pen} pen @param {Scene} scene */
  draw(pen, scene) {
    const time = this.#frame.look.blind ? 1 : (scene.revealing ?? 1);
    // The nodes glide to their true places, and then the edges grow out of them.
    const layout = time < 0.5 ? this.#gliding(Math.sin(Math.PI * time) ** 2) : this.layout;
    drawFigure(pen, layout, this.#frame, this.#drawing, scene, Math.max(0, 2 * time - 1));
    if (this.#frame.look.blind) this.#drawScore(pen);
  }

  /** @param {Pen} pen */
  #drawScore(pen) {
    const [{ position, steps, wall }, { width, height }] = [this.#frame, this.#box];
    if (!position || wall || isThumbnail(width, height)) return;
    const { score } = position;
    const total =
      Math.abs(score) < 1e4 ? number(score) : count(Math.round(score)).replace("-", "−");
    const text = `Score ${total} after ${count(steps)} ${steps === 1 ? "move" : "moves"}`;
    const type = {
      size: Math.min(0.5 * BANNER * height, width / 22),
      colour: colours.ink,
      weight: 700,
      room: width,
    };
    pen.text(text, [width / 2, 0.6 * BANNER * height], type);
  }

  /** @param {number} share @returns {import("./layout.js").Layout} */
  #gliding(share) {
    const [from, to] = [this.#layoutFor(true), this.layout];
    const unit = from.unit + share * (to.unit - from.unit);
    /** @type {(box: Box, before?: Box) => Box} */
    const glide = (box, before = box) => ({
      ...box,
      at: between(before.at, box.at, share),
      width: (box.width * unit) / to.unit,
      height: (box.height * unit) / to.unit,
    });
    const states = to.states.map((box, state) => glide(box, from.states[state]));
    const actions = new Map(to.actions);
    for (const [pair, box] of actions) actions.set(pair, glide(box, from.actions.get(pair)));
    return { ...from, unit, states, actions };
  }

  /** @param {Point} point */
  #actionAt(point) {
    return this.#drawing.actions.find(({ pair }) => {
      const box = this.layout.actions.get(pair);
      return box && holds(box, point, 2);
    });
  }
}
