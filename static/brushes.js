/** The brushes, and what a stroke of each does to a grid. */

import { find, setPressed, setShown } from "./dom.js";
import { TeleportStroke } from "./editing/teleporting.js";
import { onFrame, send } from "./link.js";
import { complain } from "./notices.js";
import { stateName } from "./protocol.js";

/**
 * @import {Point} from "./pen.js"
 * @import {WorldView} from "./world-view.js"
 */

export class BrushBar extends HTMLElement {
  /** @type {string | null} */
  brush = null;
  /** Some stand in other bars. */
  #buttons = [...document.querySelectorAll("button")].filter(({ name }) => name === "brush");

  connectedCallback() {
    for (const button of this.#buttons)
      button.onclick = () => this.choose(this.brush === button.value ? null : button.value);
    const policy = find(document, "[name=brush][value=policy]", HTMLElement);
    onFrame(({ world, settings }) => {
      const [isGrid, painted] = [world.picture === "grid", settings.policy === "painted"];
      // Choosing a painted policy hands over the brush for it.
      if (isGrid && painted && policy.hidden) this.choose("policy");
      if (this.brush && (!isGrid || (this.brush === "policy" && !painted))) this.choose(null);
      setShown(this, isGrid);
      setShown(policy, painted);
    });
  }

  /** @param {string | null} brush */
  choose(brush) {
    this.brush = brush;
    document.body.classList.toggle("painting", brush !== null);
    for (const button of this.#buttons) setPressed(button, button.value === brush);
    this.dispatchEvent(new Event("choose"));
  }
}

/**
 * A stroke lasts from the button going down to its coming up.
 * @param {WorldView} view @param {string} brush @param {Point} point
 * @returns {{moveTo(point: Point): void, finish(point: Point): void}}
 */
export function beginStroke(view, brush, point) {
  return brush === "teleport" ? new TeleportStroke(view, point) : new Stroke(view, brush, point);
}

class Stroke {
  #view;
  #brush;
  #point;
  /** The cells that it has passed through, in order. @type {number[]} */
  #path = [];
  /** The columns whose wind it has set. @type {Set<number>} */
  #blown = new Set();

  /** @param {WorldView} view @param {string} brush @param {Point} point */
  constructor(view, brush, point) {
    this.#view = view;
    this.#brush = brush;
    this.#point = point;
    this.moveTo(point);
  }

  /** @param {Point} point */
  moveTo(point) {
    const [done, brush] = [this.#path.length, this.#brush];
    this.#extend(point);
    const states = this.#path.slice(done);
    if (states.length === 0) return;
    if (brush === "policy") {
      for (let n = Math.max(done, 1); n < this.#path.length; n++)
        this.#steer(this.#path[n - 1], this.#view.board?.at(this.#path[n]) ?? point);
    } else if (brush === "wind") {
      for (const state of states) this.#blow(state);
    } else {
      const painted = brush === "start" ? states.slice(-1) : states;
      send({ type: "paint", states: painted, brush, same_stroke: done > 0 });
    }
  }

  /** @param {Point} point */
  finish(point) {
    if (this.#brush === "policy" && this.#path.length === 1) this.#steer(this.#path[0], point);
  }

  /** A quick hand skips cells, so take all those along the line. @param {Point} to */
  #extend(to) {
    const [from, board] = [this.#point, this.#view.board];
    this.#point = to;
    if (!board) return;
    const parts = Math.ceil((2 * Math.hypot(to[0] - from[0], to[1] - from[1])) / board.size);
    for (let n = parts; n >= 0; n--) {
      const back = parts && n / parts;
      const state = board.stateAt([
        to[0] + back * (from[0] - to[0]),
        to[1] + back * (from[1] - to[1]),
      ]);
      if (state !== null && state !== this.#path.at(-1)) this.#path.push(state);
    }
  }

  /** Give a cell's column the chosen wind. @param {number} state */
  #blow(state) {
    const strength = find(document, "[name=wind-strength]", HTMLInputElement);
    const world = this.#view.frame?.world;
    if (!world) return;
    if (!strength.validity.valid)
      return complain(
        `A wind's strength is a whole number from −${strength.max} to ${strength.max}.`,
      );
    const [column, value] = [state % world.width, strength.valueAsNumber];
    if (this.#blown.has(column) || (world.wind[column] ?? 0) === value) return;
    send({ type: "set", name: `wind.${column}`, value, same_stroke: this.#blown.size > 0 });
    this.#blown.add(column);
  }

  /** Make a cell's policy head for a point; its very centre makes it uniform. @param {number} state @param {Point} point */
  #steer(state, [x, y]) {
    const { board, frame } = this.#view;
    if (!board?.hasMoves(state) || !frame) return;
    const [across, down] = [x - board.at(state)[0], y - board.at(state)[1]];
    const central = Math.hypot(across, down) < 0.12 * board.size;
    const value = central ? null : frame.world.actions[board.directionOf(across, down)];
    send({ type: "set", name: `policy.${stateName(frame.world, state)}`, value });
  }
}
