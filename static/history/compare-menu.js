/** Puts another agent, or an earlier run, beside the runs on screen. */

import { find, findButton, setShown, setText } from "../dom.js";
import { onFrame, send } from "../link.js";

const MOST_LANES = 4;

export class CompareMenu extends HTMLElement {
  /** By a world's title: the two agents that it is famous for telling apart. @type {Record<string, [name: string, title: string][]>} */
  #rivals = JSON.parse(this.dataset.rivals ?? "{}");

  connectedCallback() {
    const [menu, earlier] = [
      find(this, "select", HTMLSelectElement),
      findButton(this, "compare-earlier"),
    ];
    const rival = findButton(document, "rival");
    menu.onchange = () => {
      send({ type: "compare", agents: [menu.value], keep: true });
      menu.selectedIndex = 0;
      this.hidePopover();
    };
    earlier.onclick = () => send({ type: "compare-earlier" });
    for (const button of this.querySelectorAll("button"))
      button.addEventListener("click", () => this.hidePopover());
    onFrame(({ world, agent, lanes, past, earlier: name }) => {
      const full = lanes.length >= MOST_LANES;
      if (menu.disabled !== full) menu.disabled = earlier.disabled = full;
      setText(menu.options[0], full ? "Four at most: close one first" : "Add an agent…");
      setShown(earlier, past.can_compare_earlier);
      setText(earlier, past.branched_at === null ? "Add the earlier run" : "Add the old future");
      earlier.title = name ?? "";

      const pair = Object.hasOwn(this.#rivals, world.name) ? this.#rivals[world.name] : [];
      const others = pair.filter(([name]) => name !== agent.name);
      setShown(rival, lanes.length === 1 && others.length === 1);
      setText(rival, `vs ${others[0]?.[1]}`);
      rival.onclick = () => send({ type: "compare", agents: [others[0][0]], keep: true });
    });
  }
}
