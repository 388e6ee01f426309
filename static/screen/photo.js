/** Draws what the world looks like now: a simulator's own picture, or a few lit pixels. */

import { colours } from "../palette.js";
import { photoOf } from "./photos.js";

/**
 * @import {Area, Pen, Point} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

/** @param {Pen} pen @param {Frame} frame @param {Area} area @param {number} size of the type; 0 for none */
export function drawPhoto(pen, frame, area, size) {
  /** @type {Point} */
  const centre = [area.left + area.width / 2, area.top + area.height / 2];
  const image = photoOf(frame);
  if (!image) {
    pen.box(centre, area.width - 2, area.height - 2, { fill: colours.panel }, 4);
    const type = { size, colour: colours.muted, room: area.width };
    if (size && !frame.png?.length) pen.text("This world cannot draw itself.", centre, type);
    return;
  }
  const zoom = Math.min((area.width - 2) / image.width, (area.height - 2) / image.height);
  const [width, height] = [zoom * image.width, zoom * image.height];
  /** @type {Point} */
  const corner = [centre[0] - width / 2, centre[1] - height / 2];
  if (frame.world.simulated) pen.image(image, corner, width, height, true);
  else {
    pen.box(centre, width, height, { fill: colours.panel });
    for (const [column, row] of litPixels(image)) {
      const [x, y] = [corner[0] + (column + 0.5) * zoom, corner[1] + (row + 0.5) * zoom];
      pen.box([x, y], zoom, zoom, { fill: colours.ink });
    }
  }
  pen.box(centre, width, height, { stroke: colours.grid });
}

/** @param {ImageBitmap} image @returns {Point[]} */
function litPixels(image) {
  const { width, height } = image;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) return [];
  context.drawImage(image, 0, 0);
  const pixels = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
  return [...pixels.keys()]
    .filter((n) => pixels[n] & 0x80)
    .map((n) => [n % width, Math.floor(n / width)]);
}
