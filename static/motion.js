/** Times the agent's way from state to state, so that a single step can be seen. */

import { isRacing } from "./protocol.js";

/** @import {Frame} from "./protocol.js" */

const MOVE_MS = 170;
const REVEAL_MS = 1100;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  #began = -Infinity;
  #duration = MOVE_MS;
  #revealed = -Infinity;

  /** @param {Frame | undefined} before @param {Frame} frame */
  follow(before, frame) {
    const reveals = before?.run === frame.run && before.look.blind && !frame.look.blind;
    if (reveals && !prefersStillness.matches) this.#revealed = performance.now();
    const steps = before?.run === frame.run ? frame.steps - before.steps : Number.NaN;
    if (steps === 0 && before?.position?.state === frame.position?.state) return;
    const shown = steps === 1 && !isRacing(frame) && !prefersStillness.matches;
    this.#began = shown ? performance.now() : -Infinity;
    const leisurely = (frame.world.picture === "graph" ? 2 : 1) * MOVE_MS;
    this.#duration = frame.moving ? Math.min(leisurely, 700 / (frame.speed ?? 1)) : leisurely;
  }

  /** From 0 to 1 while a hidden model comes into view, and otherwise null. */
  get revealing() {
    const time = (performance.now() - this.#revealed) / REVEAL_MS;
    return time < 1 ? time : null;
  }

  /** @param {Frame} frame @returns {number | null} from 0 to 1, and null once it is at rest */
  progress({ working: { move }, position }) {
    const time = (performance.now() - this.#began) / this.#duration;
    // At an end or a cliff it lingers, before it is taken back to the start.
    const lingers = move?.ended || move?.entered !== position?.state;
    return !move || time >= (lingers ? 2.5 : 1) ? null : Math.min(time, 1);
  }
}
