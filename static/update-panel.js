/** The last step in words, and its update in numbers. */

import { sketchOf } from "./backup-sketch.js";
import { element, find, findButton, setShown, setText } from "./dom.js";
import { inOrder } from "./format.js";
import { formulaOf } from "./formula.js";
import { onFrame, send } from "./link.js";
import { isRacing } from "./protocol.js";
import { bindToggle } from "./toolbar.js";

const RACING_REFRESH_MS = 400;

export class UpdatePanel extends HTMLElement {
  #formula = find(this, ".formula", HTMLElement);
  #shown = "";
  #shownAt = 0;
  #run = 0;

  connectedCallback() {
    const reveal = findButton(this, "reveal");
    reveal.onclick = () => send({ type: "reveal" });
    bindToggle(this, "hide_results");
    new ResizeObserver(() => this.#fit()).observe(this.#formula);
    onFrame((frame) => {
      setShown(reveal, frame.withheld);
      this.classList.toggle("begun", frame.steps > 0);
      if (frame.run !== this.#run) this.#sketch(frame);
      if (isRacing(frame) && performance.now() < this.#shownAt + RACING_REFRESH_MS) return;
      const content = JSON.stringify([frame.run, frame.working]);
      if (content === this.#shown) return;
      [this.#shown, this.#shownAt] = [content, performance.now()];
      const { tags, story, aside } = frame.working;
      const pills = tags.map(([word, marked]) =>
        element("span", marked ? "tag chance" : "tag", word),
      );
      find(this, ".story p", HTMLElement).replaceChildren(...pills, inOrder(story));
      const lines = aside
        ? [element("p", frame.agent.plans ? "worked" : "aside", inOrder(aside))]
        : [];
      // Once given, the room is kept for the run, so that the settings below hold still.
      if (aside) this.classList.add("wordy");
      this.#formula.replaceChildren(element("div", "", formulaOf(frame), ...lines));
      this.#fit();
    });
  }

  /** @param {import("./protocol.js").Frame} frame */
  #sketch({ run, agent }) {
    const { figure, words } = sketchOf(agent);
    find(this, ".sketch svg", SVGElement).replaceWith(figure);
    setText(find(this, ".sketch figcaption", HTMLElement), words.join("\n"));
    this.classList.remove("wordy");
    this.#run = run;
  }

  /** Shrinks the formula until all of it shows. */
  #fit() {
    const [box, content] = [this.#formula, this.#formula.firstElementChild];
    if (!(content instanceof HTMLElement)) return;
    const fit = Math.min(
      1,
      box.clientWidth / content.offsetWidth,
      box.clientHeight / content.offsetHeight,
    );
    content.style.scale = String(fit);
  }
}
