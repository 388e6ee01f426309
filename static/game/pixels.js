/** Bytes as pictures. Each canvas has one pixel to a byte, and CSS enlarges it. */

import { packed } from "../palette.js";

const RAM_COLUMNS = 16;
/** Games are mostly dark or warm, so this stands out on them in either theme. */
const GLOW = [90, 235, 255];
const GREYS = Uint32Array.from({ length: 256 }, (_, grey) => packed([grey, grey, grey]));
/** From a slight shade to the glow. Squaring keeps a gradient's noise from veiling the game. */
const VEILS = Uint32Array.from({ length: 256 }, (_, level) => {
  const share = Math.min(1, 1.5 * (level / 255) ** 2);
  const colour = packed(GLOW.map((channel) => Math.round(channel * Math.sqrt(share))));
  return (colour & 0xffffff) | (Math.round(70 + 150 * share) << 24);
});

/** A blob goes by way of another process, which costs more than the decoding. @param {Uint8Array} png */
export async function decoded(png) {
  if (typeof ImageDecoder === "undefined") return createImageBitmap(new Blob([png.slice()]));
  const decoder = new ImageDecoder({ data: png, type: "image/png" });
  return (await decoder.decode().finally(() => decoder.close())).image;
}

/** @param {Uint8Array | undefined} a @param {Uint8Array | undefined} b */
export function sameBytes(a, b) {
  if (!a || !b || a.length !== b.length) return a === b;
  for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
  return true;
}

/**
 * One observation's frames, the oldest on the left; they arrive newest first.
 * @param {HTMLCanvasElement[]} canvases @param {Uint8Array} stack @param {number} columns 0 for memory
 */
export function paintStack(canvases, stack, columns) {
  const length = stack.length / canvases.length;
  for (const [n, canvas] of canvases.toReversed().entries())
    paint(canvas, stack.subarray(n * length, (n + 1) * length), columns, GREYS);
}

/** @param {HTMLCanvasElement} canvas @param {Uint8Array} saliency @param {number} columns */
export function paintSaliency(canvas, saliency, columns) {
  paint(canvas, saliency, columns, VEILS);
}

/** @param {HTMLCanvasElement} canvas @param {Uint8Array} bytes @param {number} columns @param {Uint32Array} inks */
function paint(canvas, bytes, columns, inks) {
  const width = columns || RAM_COLUMNS;
  const image = new ImageData(width, bytes.length / width);
  const pixels = new Uint32Array(image.data.buffer);
  for (let n = 0; n < bytes.length; n++) pixels[n] = inks[bytes[n]];
  if (canvas.width !== width || canvas.height !== image.height)
    [canvas.width, canvas.height] = [width, image.height];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
