/** The joystick's positions, which are named as the game's actions are: `up-left-fire`, `noop`. */

/** @typedef {{across: number, down: number, fire: boolean}} Position each way is −1, 0 or 1 */

/** @type {Position} */
export const CENTRED = { across: 0, down: 0, fire: false };

/** @param {string} action @returns {Position} */
export function positionOf(action) {
  const has = (/** @type {string} */ word) => Number(action.includes(word));
  return { across: has("right") - has("left"), down: has("down") - has("up"), fire: !!has("fire") };
}

/** @param {Position} position */
export function nameOf({ across, down, fire }) {
  const words = [["up", "", "down"][down + 1], ["left", "", "right"][across + 1], fire && "fire"];
  return words.filter(Boolean).join("-") || "noop";
}

/** The actions whose Q is highest, ties included. @param {number[]} q */
export function bestOf(q) {
  const most = Math.max(...q);
  return [...q.keys()].filter((n) => q[n] === most);
}
