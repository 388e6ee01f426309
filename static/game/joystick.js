/** The drawn joystick: Q as its colours, the policy as its arrow, and a handle for a finger. */

import { find, findButton } from "../dom.js";
import { onFrame, send } from "../link.js";
import { onThemeChange, shade } from "../palette.js";
import { Hand } from "./hand.js";
import { bestOf, nameOf, positionOf } from "./positions.js";

export class GameJoystick extends HTMLElement {
  hand = new Hand();
  #pad = find(this, ".pad", HTMLElement);
  #spots = [...this.#pad.querySelectorAll("button")];
  #fire = findButton(this, "fire");
  #arrow = find(this, ".policy", SVGElement);
  /** @type {string[]} */
  #actions = [];
  /** @type {number[]} */
  #q = [];

  connectedCallback() {
    for (const button of [...this.#spots, this.#fire])
      button.onclick = () => this.hand.steering || send({ type: "move", action: button.value });
    this.#followPointer(this.#pad, (event) => this.#wayTo(event));
    this.#followPointer(this.#fire, () => "fire");
    this.hand.addEventListener("change", () => this.#showHand());
    onThemeChange(() => this.#showValues());
    onFrame(({ game, world }) => {
      if (!game || String([world.actions, game.q]) === String([this.#actions, this.#q])) return;
      [this.#actions, this.#q] = [world.actions, game.q.map(Number)];
      this.#showValues();
    });
  }

  /** @param {HTMLElement} part @param {(event: PointerEvent) => string} positionAt */
  #followPointer(part, positionAt) {
    part.onpointerdown = (event) => {
      if (!this.hand.steering) return;
      part.setPointerCapture(event.pointerId);
      this.hand.hold(event.pointerId, positionAt(event));
    };
    part.onpointermove = (event) => {
      if (part.hasPointerCapture(event.pointerId))
        this.hand.hold(event.pointerId, positionAt(event));
    };
    part.addEventListener("lostpointercapture", ({ pointerId }) => this.hand.release(pointerId));
    // A long press is a held joystick, not a call for the menu.
    part.oncontextmenu = () => !this.hand.steering;
  }

  /** @param {PointerEvent} event */
  #wayTo({ clientX, clientY }) {
    const { left, top, width, height } = this.#pad.getBoundingClientRect();
    const [across, down] = [(clientX - left) / width, (clientY - top) / height].map(
      (share) => Number(share > 2 / 3) - Number(share < 1 / 3),
    );
    return nameOf({ across, down, fire: false });
  }

  #showValues() {
    const [q, positions] = [this.#q, this.#actions.map(positionOf)];
    const [least, most] = [Math.min(...q), Math.max(...q)];
    const ways = positions.map((position) => nameOf({ ...position, fire: false }));
    for (const button of [...this.#spots, this.#fire]) {
      const mine = [...ways.keys()].filter((n) =>
        button === this.#fire ? positions[n].fire : ways[n] === button.value,
      );
      // Actions differ by far less than they are worth, so the colours span only their differences.
      const share = (Math.max(least, ...mine.map((n) => q[n])) - least) / (most - least);
      button.classList.toggle("unused", mine.length === 0);
      button.style.setProperty("--worth", `rgb(${shade(share)})`);
    }
    const best = positions[bestOf(q)[0]];
    this.#fire.classList.toggle("best", Boolean(best?.fire));
    this.#arrow.dataset.way = !best ? "none" : best.across || best.down ? "out" : "still";
    if (best) this.#arrow.style.rotate = `${Math.atan2(best.down, best.across)}rad`;
  }

  #showHand() {
    const { taken, position } = this.hand;
    const way = nameOf({ ...position, fire: false });
    this.classList.toggle("taken", taken);
    for (const spot of this.#spots) spot.classList.toggle("held", taken && spot.value === way);
    this.#fire.classList.toggle("held", taken && position.fire);
  }
}
