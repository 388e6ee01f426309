/** Fits the tiles of a wall into its box, with their numbers beside or under each screen. */

/**
 * @import {Area} from "../pen.js"
 * @typedef {"beside" | "under" | "none"} Words where a tile's numbers go
 * @typedef {{columns: number, width: number, height: number, left: number, words: Words,
 *   screen: [width: number, height: number], size: number}} Tiling `size` is that of the type
 */

export const GAP = 3;
export const LEADING = 1.15;
/** In sizes of the type. */
const WORDS_BESIDE = 5.2;
const WORDS_UNDER = 7.4;
const SMALLEST_SIDE = 17;

/** @param {number} count @param {number} shape of a screen @param {number} width @param {number} height @param {number} rem @returns {Tiling} */
export function tilingOf(count, shape, width, height, rem) {
  const size = (count <= 6 ? 0.9 : 0.74) * rem;
  /** @type {(words: Words) => Tiling[]} */
  const ways = (words) =>
    Array.from({ length: count }, (_, n) => {
      const columns = n + 1;
      const [across, down] = [
        width / columns - 2 * GAP,
        height / Math.ceil(count / columns) - 2 * GAP,
      ];
      const beside = words === "beside" ? WORDS_BESIDE * size : 0;
      const under = words === "under" ? 2 * LEADING * size : 0;
      const least = [under && WORDS_UNDER * size, beside && 4 * size];
      const fits = across >= least[0] && down >= least[1];
      const tall = fits ? Math.max(0, Math.min(down - under, (across - beside) / shape)) : 0;
      const wide = Math.max(tall * shape + beside, least[0]) + 2 * GAP;
      return {
        columns,
        width: wide,
        height: Math.max(tall + under, least[1]) + 2 * GAP,
        left: (width - columns * wide) / 2,
        words,
        screen: [tall * shape, tall],
        size,
      };
    });
  /** @type {(all: Tiling[]) => Tiling} */
  const largest = (all) => all.reduce((a, b) => (b.screen[1] > a.screen[1] ? b : a));
  const worded = largest([...ways("beside"), ...ways("under")]);
  const legible = Math.sqrt(worded.screen[0] * worded.screen[1]) >= SMALLEST_SIDE;
  return legible ? worded : largest(ways("none"));
}

/** @param {Tiling} tiling @param {number} seat @returns {Area} */
export function tileOf({ columns, width, height, left }, seat) {
  return {
    left: left + (seat % columns) * width,
    top: Math.floor(seat / columns) * height,
    width,
    height,
  };
}
