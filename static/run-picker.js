/** Names the world, chooses the agent, and returns to an earlier run. */

import { find, findButton, setShown, setText } from "./dom.js";
import { onFrame, reflects, send } from "./link.js";

export class RunPicker extends HTMLElement {
  #agent = find(this, "[name=agent]", HTMLSelectElement);
  #earlier = findButton(this, "earlier");
  #sent = 0;
  /** The run that the header names; none while a choice is on its way. */
  #run = 0;

  connectedCallback() {
    this.#agent.onchange = () => {
      [this.#sent, this.#run] = [send({ type: "agent", name: this.#agent.value }), 0];
    };
    this.#earlier.onclick = () => send({ type: "earlier" });
    onFrame((frame) => {
      setShown(this.#earlier, frame.earlier !== null);
      this.#earlier.title = `Return to ${frame.earlier}`;
      if (frame.run !== this.#run && reflects(frame, this.#sent)) this.#show(frame);
    });
  }

  /** @param {import("./protocol.js").Frame} frame */
  #show({ run, world, agent, unfit }) {
    this.#run = run;
    setText(find(this, "[name=world] span", HTMLElement), world.name);
    this.#agent.value = agent.name;
    for (const option of document.querySelectorAll("option[data-agent]"))
      option.toggleAttribute("disabled", unfit.includes(option.getAttribute("value") ?? ""));
    const teaches = find(this, ".teaches", HTMLElement);
    setText(teaches, world.teaches);
    teaches.title = world.teaches;
    document.title = `${world.name} · bellmap`;
  }
}
