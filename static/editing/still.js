/** A picture of a world that is not running. It follows the theme and the size of its box. */

import { onThemeChange } from "../palette.js";
import { Pen } from "../pen.js";
import { pictureOf, STILL } from "../pictures.js";
import { onPhoto } from "../screen/photos.js";

/** @import {Frame} from "../protocol.js" */

/** Lines and lettering need room, so a thumbnail is laid out at least this wide and then shrunk. */
const LEAST_WIDTH = { grid: 200, graph: 420, arms: 260, chart: 260, screen: 0, game: 0 };

export class Still {
  #canvas;
  /** @type {Frame | null} */
  #frame = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    onThemeChange(() => this.#draw());
    onPhoto(() => this.#frame?.png && this.#draw());
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  /** @param {Frame | null} frame */
  show(frame) {
    // Nothing has been learned, and a zero in every cell would only hide the layout.
    if (frame?.world.picture === "grid") frame.field?.fill(Number.NaN);
    this.#frame = frame;
    this.#canvas.classList.toggle("drawn", frame !== null);
    this.#draw();
  }

  #draw() {
    const [frame, { clientWidth, clientHeight }] = [this.#frame, this.#canvas];
    if (!frame || clientWidth === 0 || clientHeight === 0) return;
    const scale = Math.max(1, LEAST_WIDTH[frame.world.picture] / clientWidth);
    const [width, height] = [scale * clientWidth, scale * clientHeight];
    const large = document.createElement("canvas");
    pictureOf(frame, width, height).draw(new Pen(large, width, height), STILL);
    // Left to CSS, the shrinking would skip pixels, and thin lines with them.
    [this.#canvas.width, this.#canvas.height] = [large.width / scale, large.height / scale];
    const context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    context.imageSmoothingQuality = "high";
    context.drawImage(large, 0, 0, this.#canvas.width, this.#canvas.height);
  }
}
