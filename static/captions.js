/** The line under the picture, which says what its colours and marks are. */

import { hint } from "./link.js";
import { HEADINGS } from "./protocol.js";

/** @import {Frame} from "./protocol.js" */

/** @param {Frame} frame */
export function captionOf(frame) {
  const { look, agent, field, solving, settings, world } = frame;
  const value = agent.learns_q ? "max Q" : "V";
  if (world.picture === "game") return "";
  if (world.picture === "arms") return armsCaption(frame);
  const place = world.picture === "grid" || frame.screen ? "cell" : "state";
  if (frame.screen && !frame.screen.map)
    return frame.wall ? followed(frame) : hint("Click an action to take it.");
  if (look.layer === "visits")
    return `How often the agent has acted in each ${place}; colours are on a log scale.`;
  if (look.layer === "error") {
    if (look.blind) return "The exact answer is hidden with the model.";
    return solving
      ? "Solving for the exact answer…"
      : `Learned ${value} minus exact. Exact here means ${agent.target}.`;
  }
  const worth = agent.learns_q ? "max Q(s,·)" : agent.samples ? "the critic's V(s)" : "V(s)";
  if (world.picture === "screen") return screenCaption(frame, worth);
  const shown = {
    grid: field ? `Each cell shows ${worth}` : "Each wedge is Q(s,a)",
    graph: `States show ${worth}${agent.learns_q ? " and actions Q(s,a)" : ""}`,
    chart: `Each bar is a state's ${worth}`,
  }[world.picture];
  if (frame.wall) return `${shown}. ${followed(frame)}`;
  const marks = agent.approximates ? marksCaption(frame, place) : "";
  if (marks) return `${shown}. ${marks}`;
  if ("lambda" in settings) return `${shown}. Violet marks the traces, z.`;
  if ("replays" in settings) return `${shown}. Violet marks the latest replays.`;
  if (("n" in settings && !agent.neural) || "visits" in settings)
    return `${shown}. Violet marks the steps being summed.`;
  if (world.picture === "chart") return `${shown}.${hint(" Point at one to read it.")}`;
  if (world.picture === "graph")
    return look.blind
      ? hint(
          `Click an action to take it.${frame.lesson ? "" : " Untick Hide model to see how the world works."}`,
        )
      : `${shown}. Edges show probability, and any reward in green.`;
  if (!agent.learns_q && !look.arrows) return `${shown}.`;
  if (agent.has_policy && !look.lookahead) return `${shown}. Arrows show the policy.`;
  if (!agent.learns_q) return `${shown}. Arrows point to the best move, looking one step ahead.`;
  return `${shown}: what the agent thinks ${field ? "its best" : "that"} move is worth.`;
}

/** @param {Frame} frame */
function followed({ agent, wall }) {
  return `The picture follows ${agent.asynchronous ? "worker" : "environment"} ${(wall?.selected ?? 0) + 1}.`;
}

/** @param {Frame} frame */
function armsCaption({ look, agent }) {
  if (look.layer === "visits")
    return `How often each arm has been pulled.${agent.parallel ? "" : hint(" Click one to pull it.")}`;
  if (look.layer === "error" && look.blind) return "The exact answer is hidden with the model.";
  const whose = agent.has_policy && !look.lookahead ? "The policy's" : "The best";
  return `${whose} arms have filled labels.${agent.plans || agent.parallel ? "" : hint(" Click an arm to pull it.")}`;
}

/** An approximator's, if the picture has any. @param {Frame} frame @param {string} place */
function marksCaption({ agent, world, look, kin, glow, pushes }, place) {
  if (world.picture === "chart" || look.blind) return "";
  if (kin) return `Violet marks the ${place}s that share features with this one.`;
  if (pushes?.length) return "The last batch made + actions likelier, and − actions rarer.";
  if (agent.samples) return "";
  const marks = world.picture === "grid" ? "Violet dots mark" : "Violet marks";
  if (agent.neural) return glow?.length ? `${marks} the batch drawn from the buffer.` : "";
  return glow?.length
    ? "Violet marks how far the last update reaches."
    : hint(`Point at a ${place} to see which others share its features.`);
}

/** @param {Frame} frame @param {string} worth */
function screenCaption(frame, worth) {
  const { agent, look, world, map_dots, wall } = frame;
  const still = world.actions.find((action) => HEADINGS.get(action) === 0);
  const arrows = agent.has_policy && !look.lookahead ? "the policy" : "the best action";
  return [
    `The map shows ${worth}`,
    look.arrows ? ` and ${arrows}${still ? ` (○ is ${still})` : ""}.` : ".",
    wall
      ? ` ${followed(frame)}`
      : map_dots?.length
        ? " The big dot is the agent; small ones are the batch."
        : " The dot is the agent.",
  ].join("");
}
