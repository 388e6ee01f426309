/** The browser's side of `server/classroom/protocol.py`. */

/**
 * @typedef {{type: "copy" | "resume" | "follow"}
 *   | {type: "vote", poll: number, answer: string | number}
 *   | {type: "offer", note: string}} ClassCommand
 * @typedef {{label: string, votes: number, right: boolean}} Bar
 * @typedef {{number: number, prompt: string, choices: string[], closed: boolean, bars: Bar[],
 *   about: "action" | "value" | "lesson"}} Poll
 * @typedef {{type: "seat", following: boolean, teacher_here: boolean, cannot_copy: string,
 *   has_copy: boolean, offered: boolean, poll: Poll | null, answer: string | number | null,
 *   right: boolean | null}} Seat
 * @typedef {{number: number, note: string, summary: string}} Offer
 * @typedef {{type: "register", students: number, on_copies: number, poll: Poll | null,
 *   offers: Offer[], leading: boolean}} Register
 */

export const MAX_BYTES_IN_FLIGHT = 24_000;
/** Most frames come without these. */
export const SLOW_ARRAYS = /** @type {const} */ ([
  "checks",
  "progress",
  "scores",
  "mistake_frames",
]);
