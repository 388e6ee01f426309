/** A wall for each parallel run on screen. Training needs the cores, so they skip most frames. */

import { setShown } from "../dom.js";
import { onFrame } from "../link.js";
import { WallView } from "./wall.js";

/** @import {Frame} from "../protocol.js" */

const GAP_MS = 80;

export class WorkerWalls extends HTMLElement {
  /** By lane. @type {WallView[]} */
  #walls = [];
  #timer = 0;
  #shownAt = 0;
  #command = 0;

  connectedCallback() {
    const forGames = this.closest(".game-only") !== null;
    onFrame((frame) => {
      const wanted = (frame.game !== null) === forGames && frame.look.panel === null;
      setShown(this, wanted && frame.lanes.some(({ wall }) => wall));
      clearTimeout(this.#timer);
      const routine = frame.moving && frame.command === this.#command;
      const wait = routine ? this.#shownAt + GAP_MS - performance.now() : 0;
      if (this.hidden) return;
      if (wait > 0) this.#timer = setTimeout(() => this.#show(frame), wait);
      else this.#show(frame);
    });
  }

  /** @param {Frame} frame */
  #show({ lanes, command }) {
    [this.#shownAt, this.#command] = [performance.now(), command];
    while (this.#walls.length < lanes.length) {
      const wall = new WallView();
      wall.whole.style.setProperty("--lane", `var(--lane-${this.#walls.length})`);
      this.append(wall.whole);
      this.#walls.push(wall);
    }
    this.classList.toggle("several", lanes.length > 1);
    for (const [n, wall] of this.#walls.entries()) wall.show(lanes[n]);
  }
}
