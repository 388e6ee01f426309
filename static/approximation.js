/** An approximator's marks on the world: which states share features, and a batch's pushes. */

import { colours } from "./palette.js";

/**
 * @import {Pen, Point} from "./pen.js"
 * @import {Frame} from "./protocol.js"
 */

/** The states that share features with the one pointed at, and how far, from 0 to 1. @param {Frame} frame @returns {[state: number, share: number][]} */
export function kinOf({ kin = new Uint32Array() }) {
  return Array.from({ length: kin.length / 2 }, (_, n) => [kin[2 * n], kin[2 * n + 1] / 255]);
}

/** @param {Frame} frame @returns {{state: number, slot: number, push: number}[]} */
export function pushesOf({ pushes = new Float32Array() }) {
  return Array.from({ length: pushes.length / 3 }, (_, n) => {
    const [state, slot, push] = pushes.subarray(3 * n, 3 * n + 3);
    return { state, slot, push };
  });
}

/** A plus or a minus, whose area is the push. @param {Pen} pen @param {Point} at @param {number} push from −1 to 1 @param {number} largest radius */
export function drawPush(pen, [x, y], push, largest) {
  const radius = largest * Math.sqrt(Math.abs(push));
  if (radius < 2) return;
  pen.circle([x, y], radius, { fill: push > 0 ? colours.goal : colours.pit });
  const [long, thick, style] = [1.2 * radius, 0.32 * radius, { fill: colours.paper }];
  pen.box([x, y], long, thick, style);
  if (push > 0) pen.box([x, y], thick, long, style);
}
