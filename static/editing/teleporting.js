/** The teleport brush: a drag, or two clicks, from a cell to its target. */

import { send } from "../link.js";
import { complain } from "../notices.js";
import { colours } from "../palette.js";
import { Kind, stateName } from "../protocol.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {WorldView} from "../world-view.js"
 */

/** @type {number[]} */
const NOT_FLOOR = [Kind.START, Kind.WALL, Kind.GOAL, Kind.PIT, Kind.EXIT];

export class TeleportStroke {
  #view;
  /** Whether this press chose the cell to leave from, and is not the second of two clicks. */
  #first;

  /** @param {WorldView} view @param {Point} point */
  constructor(view, point) {
    this.#view = view;
    this.#first = view.anchor === null;
    const state = view.board?.stateAt(point) ?? null;
    if (!this.#first || state === null) return;
    if (NOT_FLOOR.includes(view.board?.kind(state) ?? Kind.WALL))
      complain("A teleport begins on a floor cell.");
    else view.anchor = state;
    view.redraw();
  }

  moveTo() {}

  /** @param {Point} point */
  finish(point) {
    const { anchor, board, frame } = this.#view;
    if (anchor === null || !board || !frame) return;
    const target = board.stateAt(point);
    if (target === anchor && this.#first) return;
    this.#view.anchor = null;
    this.#view.redraw();
    if (target === null || target === anchor) return;
    // "start" follows the start when that is painted elsewhere, but needs there to be just one.
    const starts = frame.kinds.filter((kind) => kind === Kind.START).length;
    const toStart = board.kind(target) === Kind.START && starts === 1;
    const value = toStart ? "start" : stateName(frame.world, target);
    send({ type: "set", name: `teleport.${stateName(frame.world, anchor)}`, value });
  }
}

/** The teleport in the making. @param {Pen} pen @param {WorldView} view */
export function drawAnchor(pen, { anchor, board, cursor }) {
  if (anchor === null || !board) return;
  const style = { stroke: colours.goal, width: 3, dash: [1, 6] };
  pen.circle(board.at(anchor), Math.max(6, 0.4 * board.size), style);
  if (cursor !== null) pen.shapes([[board.at(anchor), board.at(cursor)]], style);
}
