/** The bars around the world: the layers and the colour key. */

import { find, findButton, setPressed, setShown, setText } from "./dom.js";
import { compact, number } from "./format.js";
import { onFrame, send } from "./link.js";

/** @import {Frame, Layer} from "./protocol.js" */

/**
 * Makes a button switch one part of the look.
 * @param {ParentNode} root
 * @param {"arrows" | "lookahead" | "hide_results" | "blind" | "table" | "backup"} name
 * @param {(frame: Frame) => boolean} fits
 */
export function bindToggle(root, name, fits = () => true) {
  const button = findButton(root, name);
  const isPanel = name === "table" || name === "backup";
  button.onclick = () => {
    const on = button.ariaPressed !== "true";
    setPressed(button, on);
    send(isPanel ? { type: "look", panel: on ? name : null } : { type: "look", [name]: on });
  };
  onFrame((frame) => {
    setPressed(button, isPanel ? frame.look.panel === name : frame.look[name]);
    setShown(button, fits(frame));
  });
}

export class LayerBar extends HTMLElement {
  connectedCallback() {
    bindToggle(this, "arrows");
    bindToggle(
      this,
      "lookahead",
      ({ agent, look }) => agent.has_policy && !look.blind && !agent.has_phases,
    );
    bindToggle(this, "table");
    bindToggle(this, "backup", ({ agent }) => agent.plans);
    bindToggle(this, "blind", ({ agent, world }) => !agent.plans && world.picture !== "grid");
    for (const button of find(this, ".segments", HTMLElement).querySelectorAll("button")) {
      const layer = /** @type {Layer} */ (button.value);
      button.onclick = () => send({ type: "look", layer });
      onFrame(({ look, agent, world }) => {
        // Only a grid has to choose between showing states and showing actions.
        const offered = {
          values: true,
          q: agent.learns_q && world.picture === "grid",
          visits: !agent.plans,
          error: !look.blind,
        };
        setPressed(button, layer === (look.layer === "q" && !offered.q ? "values" : look.layer));
        setShown(button, offered[layer]);
      });
    }
  }
}

export class ColourKey extends HTMLElement {
  connectedCallback() {
    const [caption, low, high] = ["p", ".low", ".high"].map((selector) =>
      find(this, selector, HTMLElement),
    );
    onFrame((frame) => {
      const [least, most] = keyEnds(frame);
      this.classList.toggle("counts", frame.look.layer === "visits");
      setText(caption, captionOf(frame));
      setText(low, least);
      setText(high, most);
    });
  }
}

/** What the two ends of the colour key say. @param {Frame} frame */
export function keyEnds({ look, scale }) {
  if (look.layer === "visits") return ["0", compact(scale)];
  return [`≤ ${number(-scale)}`, `≥ ${number(scale)}`];
}

/** @param {Frame} frame */
function captionOf(frame) {
  const { look, agent, field, solving, settings, world } = frame;
  const value = agent.learns_q ? "max Q" : "V";
  if (world.picture === "arms") return armsCaption(frame);
  const place = world.picture === "grid" ? "cell" : "state";
  if (look.layer === "visits")
    return `How often the agent has acted in each ${place}; colours are on a log scale.`;
  if (look.layer === "error") {
    if (look.blind) return "The exact answer is hidden with the model.";
    return solving
      ? "Solving for the exact answer…"
      : `Learned ${value} minus exact. Exact here means ${agent.target}.`;
  }
  const worth = agent.learns_q ? "max Q(s,·)" : "V(s)";
  const shown = {
    grid: field ? `Each cell shows ${worth}` : "Each wedge is Q(s,a)",
    graph: `States show ${worth}${agent.learns_q ? " and actions Q(s,a)" : ""}`,
    chart: `Each bar is a state's ${worth}`,
  }[world.picture];
  if ("lambda" in settings) return `${shown}. Violet marks the traces, z.`;
  if ("replays" in settings) return `${shown}. Violet marks the latest replays.`;
  if ("n" in settings || "visits" in settings)
    return `${shown}. Violet marks the steps being summed.`;
  if (world.picture === "chart") return `${shown}. Point at one to read it.`;
  if (world.picture === "graph")
    return look.blind
      ? "Click an action to take it. Untick Hide model to see how the world works."
      : `${shown}. Edges show probability, and any reward in green.`;
  if (agent.has_policy && !look.lookahead) return `${shown}. Arrows show the policy.`;
  if (!agent.learns_q) return `${shown}. Arrows point to the best move, looking one step ahead.`;
  return `${shown}: what the agent thinks ${field ? "its best" : "that"} move is worth.`;
}

/** @param {Frame} frame */
function armsCaption({ look, agent }) {
  if (look.layer === "visits") return "How often each arm has been pulled. Click one to pull it.";
  if (look.layer === "error" && look.blind) return "The exact answer is hidden with the model.";
  const whose = agent.has_policy && !look.lookahead ? "The policy's" : "The best";
  return `${whose} arms have filled labels.${agent.plans ? "" : " Click an arm to pull it."}`;
}
