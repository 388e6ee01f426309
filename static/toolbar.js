/** The bars around the world: the layers and the colour key. */

import { captionOf } from "./captions.js";
import { find, findButton, setPressed, setShown, setText } from "./dom.js";
import { compact, number } from "./format.js";
import { onFrame, reflects, send } from "./link.js";

/** @import {Frame, Layer, Panel} from "./protocol.js" */

/**
 * Makes a button switch one part of the look.
 * @param {ParentNode} root
 * @param {"arrows" | "lookahead" | "saliency" | "hide_results" | "blind" | Panel} name
 * @param {(frame: Frame) => boolean} fits
 */
export function bindToggle(root, name, fits = () => true) {
  const button = findButton(root, name);
  const isPanel = name === "table" || name === "backup" || name === "inside";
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
    bindToggle(this, "arrows", hasPlaces);
    bindToggle(
      this,
      "lookahead",
      (frame) =>
        frame.agent.has_policy && !frame.look.blind && !frame.agent.has_phases && hasPlaces(frame),
    );
    bindToggle(this, "table", ({ agent, world }) => !(agent.neural && world.simulated));
    bindToggle(this, "inside", ({ agent }) => agent.approximates);
    bindToggle(this, "backup", ({ agent }) => agent.plans);
    bindToggle(
      this,
      "blind",
      ({ agent, world }) => !agent.plans && world.picture !== "grid" && !world.simulated,
    );
    const layers = find(this, ".segments", HTMLElement);
    onFrame((frame) => setShown(layers, hasPlaces(frame)));
    const buttons = layers.querySelectorAll("button");
    let sent = 0;
    for (const button of buttons) {
      const layer = /** @type {Layer} */ (button.value);
      button.onclick = () => {
        sent = send({ type: "look", layer });
        if (sent) for (const each of buttons) setPressed(each, each === button);
      };
      onFrame((frame) => {
        if (!reflects(frame, sent)) return;
        const { look, agent, world } = frame;
        // Only a grid has to choose between showing states and showing actions.
        const offered = {
          values: true,
          q: agent.learns_q && world.picture === "grid",
          visits: !agent.plans,
          error: !look.blind && !world.simulated,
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
      setShown(find(this, "div", HTMLElement), hasPlaces(frame));
      setText(caption, captionOf(frame));
      setText(low, least);
      setText(high, most);
    });
  }
}

/** Whether the picture has states to colour: a screen with no map has none. @param {Frame} frame */
export function hasPlaces({ screen }) {
  return screen?.map !== null;
}

/** What the two ends of the colour key say. @param {Frame} frame */
export function keyEnds({ look, scale }) {
  if (look.layer === "visits") return ["0", compact(scale)];
  return [`≤ ${number(-scale)}`, `≥ ${number(scale)}`];
}
