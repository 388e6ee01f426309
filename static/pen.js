/** The handful of strokes from which the picture is made, on a canvas. */

import { colours } from "./palette.js";

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{fill?: string, stroke?: string, width?: number, dash?: number[], opacity?: number}} Style
 * @typedef {{size: number, colour: string, weight?: number, align?: CanvasTextAlign,
 *   room?: number}} Type
 * @typedef {{left: number, top: number, width: number, height: number}} Area
 * @typedef {OffscreenCanvas | ImageBitmap} Bitmap
 */

export class Pen {
  #context;
  #font = "";

  /**
   * Clears the canvas and sizes it to its box.
   * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
   * @param {number} [fileDensity] pixels to a unit, when the drawing is for a file
   */
  constructor(canvas, width, height, fileDensity) {
    /** Whether it is drawn once and may be enlarged, so that sharpness counts for more than speed. */
    this.forFile = fileDensity !== undefined;
    const density = fileDensity ?? devicePixelRatio;
    const [across, down] = [width, height].map((side) => Math.round(side * density));
    if (canvas.width !== across || canvas.height !== down)
      [canvas.width, canvas.height] = [across, down];
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, width, height);
    context.lineJoin = context.lineCap = "round";
    context.textBaseline = "middle";
    context.imageSmoothingQuality = "medium";
    this.#context = context;
  }

  /** Many polygons, or many lines if there is no fill. @param {Point[][]} shapes @param {Style} style */
  shapes(shapes, style) {
    this.#context.beginPath();
    for (const points of shapes) {
      this.#context.moveTo(...points[0]);
      for (let n = 1; n < points.length; n++) this.#context.lineTo(...points[n]);
    }
    this.#finish(style);
  }

  /** @param {Point} from @param {Point} to @param {Style} style */
  line(from, to, style) {
    this.shapes([[from, to]], style);
  }

  /** @param {Point} centre @param {number} width @param {number} height @param {Style} style */
  box([x, y], width, height, style, radius = 0) {
    this.#context.beginPath();
    this.#context.roundRect(x - width / 2, y - height / 2, width, height, radius);
    this.#finish(style);
  }

  /** @param {Point} centre @param {number} radius @param {Style} style */
  circle(centre, radius, style) {
    this.box(centre, 2 * radius, 2 * radius, style, radius);
  }

  /** Text is squeezed to fit its `room`. @param {string} text @param {Point} at @param {Type} type */
  text(text, [x, y], type) {
    this.#setFont(type);
    this.#context.textAlign = type.align ?? "center";
    this.#context.fillStyle = type.colour;
    this.#context.fillText(text, x, y + 0.05 * type.size, type.room);
  }

  /** @param {string} text @param {Type} type */
  measure(text, type) {
    this.#setFont(type);
    return this.#context.measureText(text).width;
  }

  /** Its pixels stay square, unless it is to be `smooth`. @param {Bitmap} image @param {Point} corner @param {number} width @param {number} height */
  image(image, [x, y], width, height, smooth = false) {
    this.#context.imageSmoothingEnabled = smooth;
    this.#context.drawImage(image, x, y, width, height);
  }

  /** Puts one area of what `draw` draws at a corner. @param {Area} area @param {Point} corner @param {() => void} draw */
  inset({ left, top, width, height }, [x, y], draw) {
    const context = this.#context;
    context.save();
    context.translate(x - left, y - top);
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    draw();
    context.restore();
    this.#font = "";
  }

  /** @param {Type} type */
  #setFont({ size, weight = 500 }) {
    const font = `${weight} ${Math.round(size)}px ${colours.font}`;
    if (font !== this.#font) this.#context.font = this.#font = font;
  }

  /** @param {Style} style */
  #finish({ fill, stroke, width = 1, dash = [], opacity = 1 }) {
    const context = this.#context;
    context.globalAlpha = opacity;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = 1;
  }
}
