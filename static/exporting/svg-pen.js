/** A pen whose strokes become the elements of an SVG document. */

import { colours } from "../palette.js";
import { Pen } from "../pen.js";

/** @import {Area, Bitmap, Point, Style, Type} from "../pen.js" */

const MOST_PIXELS_AS_RECTANGLES = 10_000;
/** From the middle of a line of text to its baseline, in ems. Editors ignore `dominant-baseline`. */
const BASELINE = 0.35;
const ANCHORS = { left: "start", start: "start", center: "middle", right: "end", end: "end" };
/** What XML has no way to write. */
const FORBIDDEN = /[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;
/** The page's own document would try to load a bitmap, which its security policy forbids. */
const inert = document.implementation.createDocument(null, null);

export class SvgPen extends Pen {
  #root;
  #group;

  /** @param {number} width @param {number} height @param {string} title */
  constructor(width, height, title) {
    super(document.createElement("canvas"), 1, 1, 1); // which measures text
    this.#root = this.#group = shape("svg", {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": colours.font,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    });
    this.#add("title", {}).textContent = title.replace(FORBIDDEN, " ");
  }

  get markup() {
    return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(this.#root)}\n`;
  }

  /** @param {Point[][]} shapes @param {Style} style */
  shapes(shapes, style) {
    const d = shapes.map((points) => `M${points.map((point) => point.map(rounded)).join("L")}`);
    if (d.length) this.#add("path", { d: d.join(""), ...paint(style) });
  }

  /** @param {Point} centre @param {number} width @param {number} height @param {Style} style */
  box([x, y], width, height, style, radius = 0) {
    // A canvas takes negative sides and too large a radius; SVG does not.
    [width, height] = [Math.abs(width), Math.abs(height)];
    const rx = Math.min(radius, width / 2, height / 2) || undefined;
    this.#add("rect", { x: x - width / 2, y: y - height / 2, width, height, rx, ...paint(style) });
  }

  /** @param {Point} centre @param {number} r @param {Style} style */
  circle([cx, cy], r, style) {
    this.#add("circle", { cx, cy, r, ...paint(style) });
  }

  /** @param {string} text @param {Point} at @param {Type} type */
  text(text, [x, y], type) {
    const squeeze = (type.room ?? Infinity) / this.measure(text, type);
    if (!text || squeeze <= 0) return;
    this.#add("text", {
      // A transform, since not every viewer knows `textLength`.
      ...(squeeze < 1 ? { transform: `matrix(${rounded(squeeze)} 0 0 1 ${rounded(x)} 0)` } : { x }),
      y: y + BASELINE * type.size,
      fill: type.colour,
      "font-size": Math.round(type.size),
      "font-weight": type.weight ?? 500,
      "text-anchor": ANCHORS[type.align ?? "center"],
    }).textContent = text.replace(FORBIDDEN, " ");
  }

  /** @param {Bitmap} image @param {Point} corner @param {number} width @param {number} height */
  image(image, [x, y], width, height, smooth = false) {
    const [columns, rows] = [image.width, image.height];
    const canvas = Object.assign(document.createElement("canvas"), {
      width: columns,
      height: rows,
    });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.drawImage(image, 0, 0);
    if (smooth || columns * rows > MOST_PIXELS_AS_RECTANGLES) {
      // Each viewer takes the last of the two that it knows.
      const style = smooth ? undefined : "image-rendering:optimizeSpeed;image-rendering:pixelated";
      const bitmap = this.#add("image", {
        x,
        y,
        width,
        height,
        preserveAspectRatio: "none",
        style,
      });
      bitmap.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
      return;
    }
    const { data } = context.getImageData(0, 0, columns, rows);
    const transform = `matrix(${[width / columns, 0, 0, height / rows, x, y]})`;
    const cells = this.#add("g", { transform, "shape-rendering": "crispEdges" });
    for (let n = 0; n < columns * rows; n++) {
      const place = { x: n % columns, y: Math.floor(n / columns), width: 1, height: 1 };
      cells.append(shape("rect", { ...place, fill: `rgb(${data.subarray(4 * n, 4 * n + 3)})` }));
    }
  }

  /** @param {Area} area @param {Point} corner @param {() => void} draw */
  inset({ left, top, width, height }, [x, y], draw) {
    const outer = this.#group;
    const id = `inset-${this.#root.querySelectorAll("clipPath").length}`;
    this.#add("clipPath", { id }).append(shape("rect", { x: left, y: top, width, height }));
    const transform = `translate(${x - left} ${y - top})`;
    this.#group = this.#add("g", { transform, "clip-path": `url(#${id})` });
    draw();
    this.#group = outer;
  }

  /** @param {string} tag @param {Attributes} attributes */
  #add(tag, attributes) {
    this.#group.append("\n");
    return this.#group.appendChild(shape(tag, attributes));
  }
}

/** @typedef {Record<string, string | number | undefined>} Attributes */

/** @param {string} tag @param {Attributes} attributes */
function shape(tag, attributes) {
  const made = inert.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined)
      made.setAttribute(name, typeof value === "number" ? String(rounded(value)) : value);
  return made;
}

/** @param {Style} style @returns {Attributes} */
function paint({ fill = "none", stroke, width, dash, opacity }) {
  const dashes = dash?.map(rounded).join(" ") || undefined;
  return { fill, stroke, "stroke-width": width, "stroke-dasharray": dashes, opacity };
}

/** @param {number} value */
function rounded(value) {
  return Math.round(100 * value) / 100;
}
