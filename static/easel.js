/** A canvas that is redrawn only when its numbers, its size or the theme have changed. */

import { onThemeChange } from "./palette.js";
import { Pen } from "./pen.js";

/** @typedef {{width: number, height: number, rem: number}} Room */

/** @template T */
export class Easel {
  #canvas;
  #routine;
  /** @type {T | undefined} */
  #subject;
  #shown = "";
  #room = { width: 0, height: 0, rem: 14 };

  /** @param {HTMLCanvasElement} canvas @param {(pen: Pen, subject: T, room: Room) => void} routine */
  constructor(canvas, routine) {
    this.#canvas = canvas;
    this.#routine = routine;
    onThemeChange(() => this.#draw());
    new ResizeObserver(([{ contentRect }]) => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      this.#room = { width: contentRect.width, height: contentRect.height, rem };
      this.#draw();
    }).observe(canvas);
  }

  /** @param {T} subject @returns {boolean} whether it is new */
  show(subject) {
    const shown = JSON.stringify(subject);
    if (shown === this.#shown) return false;
    [this.#shown, this.#subject] = [shown, subject];
    this.#draw();
    return true;
  }

  #draw() {
    const [subject, room] = [this.#subject, this.#room];
    if (subject === undefined || room.width === 0) return;
    this.#routine(new Pen(this.#canvas, room.width, room.height), subject, room);
  }
}
