/** Reset, Back, Step, Episode, Play, the speed, and the counts. */

import { find, findButton, setShown, setText } from "./dom.js";
import { clock, compact, count, number } from "./format.js";
import { onFrame, reflects, send } from "./link.js";

export class TransportBar extends HTMLElement {
  /** @type {(number | null)[]} */
  #speeds = JSON.parse(this.dataset.speeds ?? "[]");
  #speed = find(this, "[name=speed]", HTMLInputElement);
  #play = findButton(this, "play");
  #sent = 0;

  connectedCallback() {
    for (const type of /** @type {const} */ (["reset", "back", "step", "episode", "phase"])) {
      findButton(this, type).onclick = () => send({ type });
    }
    findButton(this, "new-game").onclick = () => send({ type: "episode" });
    this.#play.onclick = () => {
      const pausing = this.#play.textContent === "Pause";
      this.#sent = send({ type: pausing ? "pause" : "play" });
      if (this.#sent) setText(this.#play, pausing ? "Play" : "Pause");
    };
    this.#speed.oninput = () => {
      this.#sent = send({ type: "speed", speed: this.#speeds[this.#speed.valueAsNumber] });
    };

    const [unit, steps, name, tally, pace] = [
      ".counts .unit",
      "output[name=steps]",
      ".counts .tally",
      "output[name=episode]",
      ".speed span",
    ].map((selector) => find(this, selector, HTMLElement));
    onFrame((frame) => {
      setText(steps, count(frame.steps));
      const [word, value] = tallyOf(frame);
      setText(unit, frame.agent.plans ? "backup" : "step");
      setText(name, word);
      setText(tally, value);
      setText(findButton(this, "episode"), frame.agent.plans ? "Sweep" : "Episode");
      findButton(this, "back").toggleAttribute("disabled", frame.game?.can_rewind === false);
      setShown(findButton(this, "phase"), frame.agent.has_phases);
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
function tallyOf({ position, world, episodes, game, wall, seconds }) {
  const scored = world.continuing || world.picture === "arms";
  if (game || (wall && scored)) return ["trained for", clock(seconds ?? 0)];
  if (position && scored)
    return [
      "score",
      Math.abs(position.score) < 1e4 ? number(position.score) : compact(position.score),
    ];
  return [position ? "episode" : "sweep", count(episodes + 1)];
}

/** @param {import("./protocol.js").Frame} frame */
function paceOf({ speed, rate, agent }) {
  if (speed === null) return rate ? `flat out: ${compact(rate)}/s` : "flat out";
  const pace = speed === 1 ? "1 step/s" : `${compact(speed)} steps/s`;
  return agent.parallel ? `${pace} each` : pace;
}
