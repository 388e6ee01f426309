/** The axis that V over time and the Q bars share. */

const ROUND = [1, 1.5, 2, 3, 5, 10];
const SMALLEST = 0.1;

/**
 * Round ends that take in zero and every recent value, so that the axis seldom moves.
 * @param {import("../protocol.js").Frame} frame @returns {[low: number, high: number]}
 */
export function valueRange({ game, agent, value_trace = new Float32Array() }) {
  const values = [
    ...value_trace.subarray(0, value_trace.length / 2),
    ...(game && !agent.samples ? game.q : []),
  ]
    .map(Number)
    .filter(Number.isFinite);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const smallest = Math.max(SMALLEST, most / 5, -least / 5);
  // A value that wavers about zero must not flip the axis to and fro.
  return [-roundedUp(Math.max(smallest, -least)), roundedUp(Math.max(smallest, most))];
}

/** @param {number} size */
function roundedUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  const ends = ROUND.map((factor) => factor * power);
  return ends.find((end) => end >= size) ?? size;
}

/** Two decimals, or fewer as it grows, so that a changing number keeps its width. @param {number} value */
export function steady(value) {
  const size = Math.abs(value);
  const text =
    size >= 1e5 ? size.toExponential(0) : size.toFixed(size < 10 ? 2 : Number(size < 100));
  return value < 0 && Number(text) ? `−${text}` : text;
}
