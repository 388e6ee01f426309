/** A figure's series as plain numbers. */

/** @import {Series} from "../protocol.js" */

/** A blank becomes NaN. @param {Series} series */
export function numbersOf({ values }) {
  return values.map((value) => (value === null ? Number.NaN : Number(value)));
}

/** The least and the greatest finite value, taking in zero. @param {Series[]} series @returns {[number, number]} */
export function rangeOf(series) {
  const finite = series.flatMap(numbersOf).filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), 0), finite.reduce((a, b) => Math.max(a, b), 0)];
}

/** How far from zero they reach; 1 if they are all zero. @param {Series[]} series */
export function reachOf(series) {
  const [low, high] = rangeOf(series);
  return Math.max(-low, high) || 1;
}
