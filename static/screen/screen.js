/** A world that is seen as a picture, with its actions' worth now and a map of values. */

import { isThumbnail } from "../graph/marks.js";
import { drawChoices, heightOfChoices } from "./choices.js";
import { drawMap } from "./map.js";
import { drawPhoto } from "./photo.js";

/**
 * @import {Area, Pen, Point} from "../pen.js"
 * @import {Frame, Readout} from "../protocol.js"
 */

const USUAL_SHAPE = 1.5;

export class Screen {
  #frame;
  #readout;
  #type;
  /** @type {{photo: Area, choices?: Area, map?: Area}} */
  #areas;
  size = 0;
  shape = 1.25;

  /** @param {Frame} frame @param {number} width @param {number} height */
  constructor(frame, width, height) {
    this.#frame = frame;
    this.#readout = /** @type {Readout} */ (frame.screen);
    this.#type = Math.max(10, Math.min(width / 34, height / 29));
    this.#areas = isThumbnail(width, height)
      ? { photo: { left: 0, top: 0, width, height } }
      : this.#lay(width, height);
  }

  /** @returns {Point} */
  at() {
    return [0, 0];
  }

  /** No state of it can be pointed at. */
  stateAt() {
    return null;
  }

  /** @param {number} state */
  beside(state) {
    return state;
  }

  /** A click on an action's row takes it. @param {Point} point */
  choiceAt([x, y]) {
    const [{ choices }, { bars }] = [this.#areas, this.#readout];
    if (!choices || !this.#frame.position || x < choices.left || x > choices.left + choices.width)
      return null;
    const row = Math.floor(((y - choices.top) / choices.height) * (bars.length + 1)) - 1;
    return bars[row]?.action ?? null;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const [frame, readout, { photo, choices, map }] = [this.#frame, this.#readout, this.#areas];
    drawPhoto(pen, frame, photo, choices ? this.#type : 0);
    if (choices) drawChoices(pen, frame, readout, choices, this.#type);
    if (map && readout.map) drawMap(pen, frame, readout.map, map, this.#type);
  }

  /** @param {number} width @param {number} height */
  #lay(width, height) {
    const [{ map, bars, shape }, gap] = [this.#readout, this.#type];
    const rows = Math.min(heightOfChoices(bars.length, this.#type), 0.45 * height);
    if (map && width < 0.85 * height) {
      const [half, top] = [(width - gap) / 2, Math.max(rows, 0.3 * height)];
      return {
        photo: { left: 0, top: 0, width: half, height: top },
        choices: { left: half + gap, top: (top - rows) / 2, width: half, height: rows },
        map: { left: 0, top: top + gap, width, height: height - top - gap },
      };
    }
    const across = map ? 0.44 * width : width;
    const tall = Math.min(across / (shape || USUAL_SHAPE), height - rows - gap);
    const [top, narrow] = [(height - tall - gap - rows) / 2, Math.min(across, 24 * gap)];
    return {
      photo: { left: 0, top, width: across, height: tall },
      choices: { left: (across - narrow) / 2, top: top + tall + gap, width: narrow, height: rows },
      map: { left: across + gap, top: 0, width: width - across - gap, height },
    };
  }
}
