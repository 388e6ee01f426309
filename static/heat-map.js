/** A block of cells on the diverging scale. */

import { channels, colours, packed, packedShade } from "./palette.js";

/** @import {Area, Pen} from "./pen.js" */

const bitmap = new OffscreenCanvas(1, 1);

/**
 * @param {Pen} pen @param {number[]} shares row by row, from −1 to 1; NaN is left blank
 * @param {number} columns @param {Area} area
 */
export function drawHeatMap(pen, shares, columns, { left, top, width, height }) {
  const image = new ImageData(columns, shares.length / columns);
  const blank = packed(channels(colours.line));
  new Uint32Array(image.data.buffer).set(
    shares.map((share) => (Number.isNaN(share) ? blank : packedShade(share))),
  );
  [bitmap.width, bitmap.height] = [image.width, image.height];
  bitmap.getContext("2d")?.putImageData(image, 0, 0);
  pen.image(bitmap, [left, top], width, height);
  pen.box([left + width / 2, top + height / 2], width, height, { stroke: colours.grid });
}
