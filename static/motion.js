/** Carries the agent from cell to cell, so that a single step can be seen. */

import { isRacing } from "./protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Point} from "./pen.js"
 * @import {Frame} from "./protocol.js"
 */

const MOVE_MS = 170;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  #began = -Infinity;
  #duration = MOVE_MS;

  /** @param {Frame | undefined} before @param {Frame} frame */
  follow(before, frame) {
    if (before?.run === frame.run && before.steps === frame.steps && before.state === frame.state)
      return;
    const oneStep = before?.run === frame.run && frame.steps === before.steps + 1;
    this.#began =
      oneStep && !isRacing(frame) && !prefersStillness.matches ? performance.now() : -Infinity;
    this.#duration = frame.moving ? Math.min(MOVE_MS, 700 / (frame.speed ?? 1)) : MOVE_MS;
  }

  /** @param {Board} board @param {Frame} frame @returns {Point | null} null once it is at rest */
  locate(board, { move, state }) {
    const time = (performance.now() - this.#began) / this.#duration;
    // At an end or a cliff it lingers, before it is taken back to the start.
    if (!move || time >= (move.entered === state ? 1 : 2.5)) return null;
    const part = Math.min(time, 1);
    const ahead =
      move.entered === move.state ? 0.35 * Math.sin(Math.PI * part) : 1 - (1 - part) ** 2;
    return board.toward(move.state, move.moved, ahead);
  }
}
