/** Someone at the joystick: taking it, what their keys and fingers hold, and handing it back. */

import { findButton, setText } from "../dom.js";
import { onFrame, reflects, send } from "../link.js";
import { CENTRED, nameOf, positionOf } from "./positions.js";

/** @import {Position} from "./positions.js" */

export class Hand extends EventTarget {
  taken = false;
  #button = findButton(document, "take");
  /** By the key or the pointer that holds it. @type {Map<string | number, Position>} */
  #grips = new Map();
  #playing = false;
  #told = "";
  #sent = 0;

  constructor() {
    super();
    this.#button.onclick = () => this.take(!this.taken);
    // A key that comes up in another window would stay down here for good.
    addEventListener("blur", () => {
      this.#grips.clear();
      this.#tell();
    });
    onFrame((frame) => {
      if (!reflects(frame, this.#sent)) return;
      this.#playing = frame.moving;
      if (this.taken !== Boolean(frame.game?.by_hand)) this.#become(!this.taken);
    });
  }

  /** Whether a grip steers a running game. Otherwise a press tries one action. */
  get steering() {
    return this.taken && this.#playing;
  }

  /** @returns {Position} */
  get position() {
    return [...this.#grips.values()].reduce(
      // Of two opposite ways, the later wins.
      (held, { across, down, fire }) => ({
        across: across || held.across,
        down: down || held.down,
        fire: fire || held.fire,
      }),
      CENTRED,
    );
  }

  /** @param {boolean} taken */
  take(taken) {
    if (taken && !this.#playing) send({ type: "play" });
    if (taken) this.#playing = true;
    else this.#sent = send({ type: "joystick", held: null });
    this.#become(taken);
  }

  /** @param {string | number} grip @param {string} name of a position */
  hold(grip, name) {
    this.#grips.set(grip, positionOf(name));
    this.#tell();
  }

  /** @param {string | number} grip */
  release(grip) {
    if (this.#grips.delete(grip)) this.#tell();
  }

  /** @param {boolean} taken */
  #become(taken) {
    [this.taken, this.#told] = [taken, ""];
    this.#grips.clear();
    setText(this.#button, taken ? "Hand it back" : "Take the joystick");
    this.#button.classList.toggle("primary", taken);
    this.#tell();
  }

  #tell() {
    const held = nameOf(this.position);
    if (held === this.#told) return;
    this.#told = held;
    if (this.taken) this.#sent = send({ type: "joystick", held });
    this.dispatchEvent(new Event("change"));
  }
}
