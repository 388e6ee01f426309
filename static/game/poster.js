/** A game that is not running, for the picker and the preview: only its picture. */

import { photoOf } from "../screen/photos.js";

/** @import {Pen, Point} from "../pen.js" */

export class Poster {
  size = 0;
  shape = 1;
  #frame;
  #width;
  #height;

  /** @param {import("../protocol.js").Frame} frame @param {number} width @param {number} height */
  constructor(frame, width, height) {
    this.#frame = frame;
    this.#width = width;
    this.#height = height;
  }

  /** @returns {Point} */
  at() {
    return [this.#width / 2, this.#height / 2];
  }

  stateAt() {
    return null;
  }

  /** @param {number} state */
  beside(state) {
    return state;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const image = photoOf(this.#frame);
    if (!image) return;
    const zoom = Math.min(this.#width / image.width, this.#height / image.height);
    const [[x, y], width, height] = [this.at(), zoom * image.width, zoom * image.height];
    pen.image(image, [x - width / 2, y - height / 2], width, height, zoom < 1);
  }
}
