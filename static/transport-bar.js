/** Reset, Step, Episode, Play, the speed, driving by hand, and the counts. */

import { find, findButton, setText } from "./dom.js";
import { compact, count } from "./format.js";
import { onFrame, reflects, send } from "./link.js";

export class TransportBar extends HTMLElement {
  /** @type {(number | null)[]} */
  #speeds = JSON.parse(this.dataset.speeds ?? "[]");
  #speed = find(this, "[name=speed]", HTMLInputElement);
  #play = findButton(this, "play");
  #sent = 0;

  connectedCallback() {
    for (const type of /** @type {const} */ (["reset", "step", "episode"])) {
      findButton(this, type).onclick = () => send({ type });
    }
    for (const button of find(this, ".drive", HTMLElement).querySelectorAll("button")) {
      button.onclick = () => send({ type: "move", action: button.value });
    }
    this.#play.onclick = () => {
      const pausing = this.#play.textContent === "Pause";
      this.#sent = send({ type: pausing ? "pause" : "play" });
      if (this.#sent) setText(this.#play, pausing ? "Play" : "Pause");
    };
    this.#speed.oninput = () => {
      this.#sent = send({ type: "speed", speed: this.#speeds[this.#speed.valueAsNumber] });
    };

    const [steps, episode, pace] = [
      "output[name=steps]",
      "output[name=episode]",
      ".speed span",
    ].map((selector) => find(this, selector, HTMLElement));
    onFrame((frame) => {
      setText(steps, count(frame.steps));
      setText(episode, count(frame.episodes + 1));
      setText(pace, paceOf(frame));
      if (!reflects(frame, this.#sent)) return;
      setText(this.#play, frame.moving ? "Pause" : "Play");
      const position = this.#speeds.indexOf(frame.speed);
      if (this.#speed.valueAsNumber !== position) this.#speed.valueAsNumber = position;
      this.#speed.ariaValueText = pace.textContent;
    });
  }
}

/** @param {import("./protocol.js").Frame} frame */
function paceOf({ speed, rate }) {
  if (speed === null) return rate ? `flat out: ${compact(rate)} steps/s` : "flat out";
  return speed === 1 ? "1 step/s" : `${compact(speed)} steps/s`;
}
