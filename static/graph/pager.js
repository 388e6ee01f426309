/** Pages through a chart of more states than one frame carries. */

import { element, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { send } from "../link.js";

/** `MOST_WORDS` in `runs/views/scenery.py`. */
const PAGE = 1000;

export class Pager {
  #bar;
  #words = element("span", "");
  #first = 0;
  #earlier = this.#button("‹", "Earlier states", -PAGE);
  #later = this.#button("›", "Later states", PAGE);

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.#bar = parent.appendChild(
      element("div", "pages", this.#words, this.#earlier, this.#later),
    );
    setShown(this.#bar, false);
  }

  /** @param {import("../protocol.js").Frame} frame */
  show({ world: { picture, first, stop, states } }) {
    setShown(this.#bar, picture === "chart" && stop - first < states);
    setText(this.#words, `${count(first + 1)}–${count(stop)} of ${count(states)}`);
    this.#first = first;
    this.#earlier.disabled = first === 0;
    this.#later.disabled = stop === states;
  }

  /** @param {string} face @param {string} label @param {number} by */
  #button(face, label, by) {
    const button = document.createElement("button");
    button.textContent = face;
    button.title = button.ariaLabel = label;
    button.onclick = () => {
      const first = Math.max(0, this.#first + by);
      send({ type: "look", span: [first, first + PAGE] });
    };
    return button;
  }
}
