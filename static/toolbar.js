/** The bars around the world: layers, brushes and the colour key. */

import { find, findButton, setPressed, setShown, setText } from "./dom.js";
import { compact, number } from "./format.js";
import { onFrame, send } from "./link.js";

/** @import {Frame, Layer} from "./protocol.js" */

/** Makes a button switch one part of the look. @param {ParentNode} root @param {"arrows" | "table" | "hide_results"} name */
export function bindToggle(root, name) {
  const button = findButton(root, name);
  button.onclick = () => {
    setPressed(button, button.ariaPressed !== "true");
    send({ type: "look", [name]: button.ariaPressed === "true" });
  };
  onFrame(({ look }) => setPressed(button, look[name]));
}

export class LayerBar extends HTMLElement {
  connectedCallback() {
    bindToggle(this, "arrows");
    bindToggle(this, "table");
    for (const button of find(this, ".segments", HTMLElement).querySelectorAll("button")) {
      const layer = /** @type {Layer} */ (button.value);
      button.onclick = () => send({ type: "look", layer });
      onFrame(({ look, agent }) => {
        setPressed(
          button,
          layer === (look.layer === "q" && !agent.learns_q ? "values" : look.layer),
        );
        setShown(button, layer !== "q" || agent.learns_q);
      });
    }
  }
}

export class BrushBar extends HTMLElement {
  /** @type {string | null} */
  brush = null;

  connectedCallback() {
    for (const button of this.querySelectorAll("button")) {
      button.onclick = () => this.choose(this.brush === button.value ? null : button.value);
    }
  }

  /** @param {string | null} brush */
  choose(brush) {
    this.brush = brush;
    document.body.classList.toggle("painting", brush !== null);
    for (const button of this.querySelectorAll("button"))
      setPressed(button, button.value === brush);
  }
}

export class ColourKey extends HTMLElement {
  connectedCallback() {
    const [caption, low, high] = ["p", ".low", ".high"].map((selector) =>
      find(this, selector, HTMLElement),
    );
    onFrame((frame) => {
      const counts = frame.look.layer === "visits";
      this.classList.toggle("counts", counts);
      setText(caption, captionOf(frame));
      setText(low, counts ? "0" : `≤ ${number(-frame.scale)}`);
      setText(high, counts ? compact(frame.scale) : `≥ ${number(frame.scale)}`);
    });
  }
}

/** @param {Frame} frame */
function captionOf({ look, agent, field, solving }) {
  const value = agent.learns_q ? "max Q" : "V";
  if (look.layer === "visits")
    return "How often the agent has acted in each cell; colours are on a log scale.";
  if (look.layer === "error")
    return solving
      ? "Solving for the exact answer…"
      : `Learned ${value} minus exact. Exact here means ${agent.target}.`;
  if (!field) return "Each wedge is Q(s,a): what the agent thinks that move is worth.";
  if (agent.learns_q)
    return "Each cell shows max Q(s,·): what the agent thinks its best move is worth.";
  return "Each cell shows V(s). Arrows point to the best move, looking one step ahead.";
}
