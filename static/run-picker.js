/** Chooses the world and the agent, opens world files, and returns to an earlier run. */

import { find, findButton, setShown, setText } from "./dom.js";
import { onFrame, reflects, send } from "./link.js";
import { complain } from "./notices.js";

export class RunPicker extends HTMLElement {
  #world = find(this, "[name=world]", HTMLSelectElement);
  #agent = find(this, "[name=agent]", HTMLSelectElement);
  #file = find(this, "input", HTMLInputElement);
  #earlier = findButton(this, "earlier");
  #sent = 0;
  /** The run that the menus name; none while a choice is on its way. */
  #run = 0;
  #chosen = 0;

  connectedCallback() {
    this.#agent.onchange = () => this.#ask({ type: "agent", name: this.#agent.value });
    this.#world.onchange = () => {
      if (this.#world.value !== "open")
        return this.#ask({ type: "world", name: this.#world.value });
      this.#world.selectedIndex = this.#chosen;
      this.#file.click();
    };
    this.#file.onchange = async () => {
      await this.#open(this.#file.files?.[0]);
      this.#file.value = "";
    };
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      event.preventDefault();
      this.#open(event.dataTransfer?.files[0]);
    };
    this.#earlier.onclick = () => send({ type: "earlier" });
    onFrame((frame) => frame.run !== this.#run && reflects(frame, this.#sent) && this.#show(frame));
  }

  /** @param {import("./protocol.js").Command} command */
  #ask(command) {
    [this.#sent, this.#run] = [send(command), 0];
  }

  /** @param {File | undefined} file */
  async #open(file) {
    if (!file) return;
    const query = new URLSearchParams({
      session: sessionStorage.getItem("session") ?? "",
      filename: file.name,
    });
    const reply = await fetch(`offer?${query}`, { method: "POST", body: file });
    if (reply.ok) this.#ask({ type: "accept" });
    else complain((await reply.json()).message);
  }

  /** @param {import("./protocol.js").Frame} frame */
  #show({ run, world, agent, earlier }) {
    this.#run = run;
    // The first option is hidden, and names a world that came from a file.
    const options = [...this.#world.options];
    options[0].text = world.name;
    this.#chosen = options.findLastIndex(
      (option) => option.text === world.name && option.value !== "open",
    );
    this.#world.selectedIndex = this.#chosen;
    this.#agent.value = agent.name;
    const teaches = find(this, ".teaches", HTMLElement);
    setText(teaches, world.teaches);
    teaches.title = world.teaches;
    setShown(this.#earlier, earlier !== null);
    this.#earlier.title = `Return to ${earlier}`;
    document.title = `${world.name} · bellmap`;
  }
}
