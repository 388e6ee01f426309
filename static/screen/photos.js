/** A world's own picture. Decoding takes a moment, in which the run's previous one stands in. */

/**
 * @import {Frame} from "../protocol.js"
 * @typedef {{png: Uint8Array, image: ImageBitmap | null, busy: boolean}} Photo
 */

const MOST_KEPT = 16;
/** By run, the one drawn longest ago first. @type {Map<number, Photo>} */
const photos = new Map();
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener is called when there is a newer picture to draw */
export function onPhoto(listener) {
  listeners.push(listener);
}

/** @param {Frame} frame */
export function photoOf({ run, png }) {
  if (!png?.length) return null;
  const photo = photos.get(run) ?? { png: new Uint8Array(), image: null, busy: false };
  photos.delete(run);
  photos.set(run, photo);
  if (photos.size > MOST_KEPT) photos.delete([...photos.keys()][0]);
  const same = png.length === photo.png.length && png.every((byte, n) => byte === photo.png[n]);
  if (!same && !photo.busy) decode(photo, png);
  return photo.image;
}

/** @param {Photo} photo @param {Uint8Array} png */
async function decode(photo, png) {
  [photo.png, photo.busy] = [png, true];
  const image = await createImageBitmap(new Blob([png.slice()])).catch(() => null);
  photo.image?.close();
  [photo.image, photo.busy] = [image, false];
  for (const listener of listeners) listener();
}
