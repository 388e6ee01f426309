/** The marks that graphs, arms and charts share, so that they mean the same in each. */

import { number } from "../format.js";
import { colours, shade } from "../palette.js";
import { shareOf } from "../pictures.js";
import { isRacing } from "../protocol.js";

/**
 * @import {Pen, Point, Style, Type} from "../pen.js"
 * @import {Entry, Frame} from "../protocol.js"
 */

/** A thumbnail has no words. @param {number} width @param {number} height */
export function isThumbnail(width, height) {
  return width < 240 || height < 125;
}

/** @param {Frame} frame @param {number} value */
export function fillOf(frame, value) {
  return `rgb(${shade(shareOf(frame, value))})`;
}

/** @param {string} text @param {number} most letters */
export function shortened(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  // Names often differ only in how they end.
  const tail = letters.splice(letters.length - Math.floor(most / 3)).join("");
  return `${letters.slice(0, Math.max(1, most - 1 - Math.floor(most / 3))).join("")}…${tail}`;
}

/** Text that is cut short rather than squeezed flat. @param {Pen} pen @param {string} text @param {Point} at @param {Type & {room: number}} type */
export function write(pen, text, at, type) {
  const fits = (1.2 * type.room) / Math.max(1, pen.measure(text, type));
  pen.text(shortened(text, Math.floor(fits * [...text].length)), at, type);
}

/** The entries that the last update read, then those it wrote, each with its outline. @param {Frame} frame @param {number} width @returns {[Entry, Style][]} */
export function termsOf(frame, width) {
  const updates = isRacing(frame) ? [] : frame.working.updates;
  const dashed = { stroke: colours.next, width, dash: [2 * width, 2.2 * width] };
  /** @type {[Entry, Style][]} */
  const terms = updates.flatMap(({ read }) => read.map((entry) => [entry, dashed]));
  for (const { written } of updates) terms.push([written, { stroke: colours.accent, width }]);
  return terms;
}

/** Traces, steps that wait for their return, replays or a spill, from 0 to 1. @param {Frame} frame @returns {[Entry, number][]} */
export function glowOf(frame) {
  const hidden = frame.kin || (isRacing(frame) && !frame.agent.neural);
  const glow = hidden ? [] : (frame.glow ?? []);
  return Array.from({ length: glow.length / 3 }, (_, n) => [
    { state: glow[3 * n], slot: frame.agent.learns_q ? glow[3 * n + 1] : null },
    glow[3 * n + 2] / 255,
  ]);
}

/** @param {Pen} pen @param {Point} at @param {number} radius */
export function drawAgent(pen, at, radius) {
  pen.circle(at, radius, { fill: colours.accent, stroke: colours.paper, width: 1.5 });
}

/** @param {number} reward */
export function rewardText(reward) {
  return `${reward > 0 ? "+" : ""}${number(reward, 3)}`;
}

/** The reward that was just paid. @param {Pen} pen @param {number} reward @param {Point} at @param {number} size */
export function drawReward(pen, reward, at, size) {
  const [text, type] = [rewardText(reward), { size, colour: colours.paper, weight: 700 }];
  const style = { fill: colours.reward, stroke: colours.paper };
  pen.box(at, pen.measure(text, type) + 0.8 * size, 1.4 * size, style, 0.45 * size);
  pen.text(text, at, type);
}
