/** Says why the page is waiting, or why it has stopped. */

import { count } from "./format.js";
import { hint } from "./link.js";

/** @type {Record<string, string>} */
const HAPPENED = {
  episode: "the episode has ended",
  state: "the state has been entered",
  policy: "the greedy policy has changed",
  optimal: "the greedy policy is now optimal",
};

/** @param {import("./protocol.js").Frame} frame @returns {string} empty if there is nothing to say */
export function statusOf({ compiling, agent, past, steps, moving, game }) {
  if (compiling) {
    const work = agent.neural ? "Starting torch in a worker process" : `Compiling ${agent.title}`;
    return `${work}.${hint(" Your clicks will count in a moment.")}`;
  }
  if (agent.asynchronous && moving && !steps && !game) return "Starting the workers' processes…";
  if (past.seeking !== null)
    return `Replaying: step ${count(steps)} of ${count(past.seeking)}.${hint(" Pause stops here.")}`;
  return past.event && past.paused_by_event ? `Paused: ${HAPPENED[past.event.kind]}.` : "";
}
