/** Goes to a step or an episode, and chooses what Play pauses on. */

import { find, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { onFrame, reflects, send } from "../link.js";
import { complain } from "../notices.js";
import { stateName } from "../protocol.js";

/** @import {Frame} from "../protocol.js" */

export class HistoryMenu extends HTMLElement {
  #event = find(this, "select", HTMLSelectElement);
  #state = find(this, "[name=watched]", HTMLInputElement);
  #sent = 0;

  connectedCallback() {
    for (const button of find(this, ".segments", HTMLElement).querySelectorAll("button"))
      button.onclick = () => this.#go({ type: "visit", episode: button.value });
    this.#onNumber("to-episode", (episode) => this.#go({ type: "visit", episode }));
    this.#onNumber("to-step", (step) => this.#go({ type: "seek", step }));
    this.#event.onchange = this.#state.onchange = () => {
      const [event, state] = [this.#event.value || null, this.#state.value];
      setShown(this.#state, event === "state");
      if (event === "state") this.#state.focus();
      if (event !== "state" || state) this.#sent = send({ type: "pause-on", event, state });
    };
    onFrame((frame) => {
      document.body.classList.toggle("watching", frame.past.event !== null);
      if (this.matches(":popover-open")) this.#show(frame);
    });
    this.addEventListener("toggle", () => send({ type: "look" }));
  }

  /** @param {Frame} frame */
  #show(frame) {
    const { past, agent, world, look } = frame;
    setText(find(this, ".unit", HTMLElement), agent.plans ? "sweep" : "episode");
    find(this, "[name=to-step]", HTMLInputElement).placeholder = `0 to ${count(past.length)}`;
    find(this, "[name=to-episode]", HTMLInputElement).placeholder =
      `1 to ${count(past.episodes + 1)}`;
    for (const part of this.querySelectorAll("[value=best], [value=worst]"))
      part.toggleAttribute("hidden", agent.plans);
    const lacking = { state: agent.plans || agent.parallel, policy: false, optimal: look.blind };
    for (const [event, lacks] of Object.entries(lacking))
      setShown(find(this, `[value=${event}]`, HTMLElement), !lacks && !world.simulated);
    setShown(find(this, ".networks", HTMLElement), agent.neural && !agent.asynchronous);
    setShown(find(this, ".asynchronous", HTMLElement), agent.asynchronous);
    const typing = document.activeElement === this.#state;
    if (typing || !reflects(frame, this.#sent)) return;
    this.#event.value = past.event?.kind ?? "";
    setShown(this.#state, past.event?.kind === "state");
    this.#state.placeholder = `such as ${stateName(world, world.first)}`;
  }

  /** @param {import("../protocol.js").Command} command */
  #go(command) {
    send(command);
    this.hidePopover();
  }

  /** @param {string} name @param {(value: number) => void} go */
  #onNumber(name, go) {
    const input = find(this, `[name=${name}]`, HTMLInputElement);
    input.addEventListener("keydown", ({ key }) => {
      if (key !== "Enter") return;
      const digits = input.value.replace(/[\s,]/g, "");
      if (!/^\d{1,15}$/.test(digits)) return complain("That must be a whole number.");
      input.value = "";
      go(Number(digits));
    });
  }
}
