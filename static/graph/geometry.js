/** Points, boxes and paths. */

/**
 * @import {Point} from "../pen.js"
 * @typedef {{at: Point, width: number, height: number, round?: boolean}} Box
 */

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function between([x, y], [toX, toY], share) {
  return [x + share * (toX - x), y + share * (toY - y)];
}

/** @param {Point} from @param {number} angle @param {number} length @returns {Point} */
export function toward([x, y], angle, length) {
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

/** @param {Point} from @param {Point} to */
export function angleOf([x, y], [toX, toY]) {
  return Math.atan2(toY - y, toX - x);
}

/** @param {Point} from @param {Point} to */
export function distance(from, to) {
  // Routing calls this a million times, and `Math.hypot` is slow.
  return Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2);
}

/** The least box around some points, and a margin. @param {Point[]} points @param {number} margin @returns {Box} */
export function around(points, margin) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const places = points.map((point) => point[axis]);
    return [Math.min(...places) - margin, Math.max(...places) + margin];
  });
  return {
    at: [(left + right) / 2, (top + bottom) / 2],
    width: right - left,
    height: bottom - top,
  };
}

/** @param {Box} box @param {Point} point */
export function holds({ at, width, height, round }, point, margin = 0) {
  if (round) return distance(at, point) < width / 2 + margin;
  return (
    Math.abs(point[0] - at[0]) < width / 2 + margin &&
    Math.abs(point[1] - at[1]) < height / 2 + margin
  );
}

/** The space between two boxes, which is negative if they overlap. @param {Box} a @param {Box} b */
export function gap(a, b) {
  const [radiusA, radiusB] = [a.round ? a.width / 2 : 0, b.round ? b.width / 2 : 0];
  const across = Math.abs(a.at[0] - b.at[0]) - (a.width + b.width) / 2 + radiusA + radiusB;
  const down = Math.abs(a.at[1] - b.at[1]) - (a.height + b.height) / 2 + radiusA + radiusB;
  const apart = across > 0 && down > 0 ? Math.hypot(across, down) : Math.max(across, down);
  return apart - radiusA - radiusB;
}

/** Where a line to a point meets a node: the middle, or the facing end of a wide one. @param {Box} box @param {Point} point @returns {Point} */
export function port({ at: [x, y], width, height }, [toX]) {
  const reach = Math.abs(toX - x) > width ? (width > height ? width / 2 - 1.5 : 0) : 0;
  return [x + Math.sign(toX - x) * reach, y];
}

/** A point on a Bézier curve. @param {Point[]} controls @param {number} share @returns {Point} */
export function onCurve(controls, share) {
  if (controls.length === 1) return controls[0];
  return onCurve(
    controls.slice(1).map((point, n) => between(controls[n], point, share)),
    share,
  );
}

/** The point so far along a path, by length. @param {Point[]} path @param {number} share */
export function along(path, share) {
  const lengths = path.slice(1).map((point, n) => distance(path[n], point));
  let left = share * lengths.reduce((sum, length) => sum + length, 0);
  for (const [n, length] of lengths.entries()) {
    if (left < length) return between(path[n], path[n + 1], left / length);
    left -= length;
  }
  return path[path.length - 1];
}

/** @param {Point[]} path @param {Point[]} other */
export function crosses(path, other) {
  /** @type {(from: Point, to: Point, point: Point) => boolean} */
  const onLeft = ([x, y], [toX, toY], point) =>
    (toX - x) * (point[1] - y) > (toY - y) * (point[0] - x);
  /** @type {(a: Point, b: Point, c: Point, d: Point) => boolean} */
  const parts = (a, b, c, d) => onLeft(a, b, c) !== onLeft(a, b, d);
  // Every third point is close enough, and a ninth of the work.
  for (let n = 3; n < path.length; n += 3) {
    for (let m = 3; m < other.length; m += 3) {
      const [a, b, c, d] = [path[n - 3], path[n], other[m - 3], other[m]];
      if (parts(a, b, c, d) && parts(c, d, a, b)) return true;
    }
  }
  return false;
}

/** @template T @param {T[]} options @param {(option: T) => number} costOf */
export function cheapest(options, costOf) {
  const costs = options.map(costOf);
  return options[costs.indexOf(Math.min(...costs))];
}
