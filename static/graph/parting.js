/** Nudges a graph's nodes apart, since the server lays it out without knowing the screen or the type. */

import { angleOf, distance, gap, toward } from "./geometry.js";

const ROUNDS = 60;
/** As the type nears this size, the figure gives up its shape rather than its words. */
export const SMALLEST_TYPE = 7.5;

/**
 * @param {import("./layout.js").Nodes} nodes @param {number} width @param {number} height
 * @returns {boolean} whether they are now clear of each other, and the figure has kept its shape
 */
export function part({ unit, states, actions, ends }, width, height) {
  const boxes = [...states, ...actions.values(), ...ends.values()];
  const before = boxes.map(({ at }) => at);
  const small = unit < 1.5 * SMALLEST_TYPE;
  const lastChance = unit >= SMALLEST_TYPE && unit < 1.12 * SMALLEST_TYPE;
  let worst = Infinity;
  for (let round = 0; round < ROUNDS && worst > 0.25 * unit; round++) {
    worst = 0;
    boxes.forEach((box, n) => {
      // An arrow must fit beside a state; actions may stand closer to each other.
      const wanted = (n < states.length ? (small ? 1.7 : 2.4) : 0.6) * unit;
      for (const other of boxes.slice(n + 1)) {
        const lack = wanted - gap(box, other);
        if (lack <= 0) continue;
        worst = Math.max(worst, lack);
        // A row that cannot fit is pushed askew, so that it folds.
        const askew = lastChance && round > ROUNDS / 3 && !other.round ? 0.3 : 0;
        const angle = angleOf(box.at, other.at) + askew;
        box.at = toward(box.at, angle, -lack / 2);
        other.at = toward(other.at, angle, lack / 2);
      }
    });
    for (const box of boxes) {
      const inset = (box.round ? 0.6 : 0.3) * unit + 2;
      box.at = [
        within(box.at[0], box.width / 2 + inset, width),
        within(box.at[1], box.height / 2 + inset, height),
      ];
    }
  }
  const furthest = Math.max(...boxes.map(({ at }, n) => distance(at, before[n])));
  return (
    worst <= 0.25 * unit &&
    furthest < (lastChance ? 8 : small && unit >= SMALLEST_TYPE ? 3.5 : 2) * unit
  );
}

/** @param {number} place @param {number} margin @param {number} side */
function within(place, margin, side) {
  return Math.max(margin, Math.min(side - margin, place));
}
