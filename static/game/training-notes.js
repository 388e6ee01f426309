/** How training is going: the buffer's fill and the pace. And how the recipe differs from the paper's. */

import { element, find, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { onFrame } from "../link.js";

export class BufferMeter extends HTMLElement {
  connectedCallback() {
    const [fill, held, pace] = ["i", ".held", ".pace"].map((selector) =>
      find(this, selector, HTMLElement),
    );
    onFrame(({ game, settings, rate, moving }) => {
      if (!game || !("buffer" in settings)) return;
      const size = Number(settings.buffer);
      const buffered = Math.min(game.buffered, size);
      fill.style.scale = `${(buffered / size).toFixed(3)} 1`;
      setText(held, `${count(buffered)} of ${count(size)}`);
      const speed = `${count(Math.round(Number(rate.toPrecision(2))))} steps/s`;
      setText(pace, !moving ? "" : buffered && rate > 0 ? speed : "starting the games…");
    });
  }
}

export class RecipeDifferences extends HTMLElement {
  connectedCallback() {
    const list = find(this, "ul", HTMLElement);
    onFrame(({ game }) => {
      const differences = game?.differences ?? [];
      setShown(this, differences.length > 0);
      if (list.textContent !== differences.join(""))
        list.replaceChildren(...differences.map((words) => element("li", "", words)));
    });
  }
}
