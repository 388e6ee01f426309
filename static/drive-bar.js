/** The actions that the agent can take where it stands, for taking them by hand. */

import { element, find, setShown } from "./dom.js";
import { onFrame, send } from "./link.js";
import { isRacing } from "./protocol.js";

const MOST_BUTTONS = 8;
/** In the order of the buttons. @type {Record<string, [word: string, degrees: number]>} */
const COMPASS = {
  W: ["west", 270],
  N: ["north", 0],
  S: ["south", 180],
  E: ["east", 90],
  NW: ["north-west", 315],
  NE: ["north-east", 45],
  SW: ["south-west", 225],
  SE: ["south-east", 135],
};

export class DriveBar extends HTMLElement {
  #choices = find(this, "div", HTMLElement);
  #arrow = find(this, "template", HTMLTemplateElement);
  #shown = "";

  connectedCallback() {
    onFrame((frame) => {
      const { position, world } = frame;
      setShown(this, position !== null && !frame.agent.parallel);
      const shown = JSON.stringify([frame.run, position?.choices]);
      if (!position || shown === this.#shown || (isRacing(frame) && this.#shown)) return;
      this.#shown = shown;
      const { choices } = position;
      if (choices.length > MOST_BUTTONS) this.#choices.replaceChildren(menuOf(choices));
      else if (world.picture === "grid" && choices.length > 1) {
        const directions = Object.keys(COMPASS).filter((name) => choices.includes(name));
        this.#choices.replaceChildren(...directions.map((name) => this.#arrowButton(name)));
      } else this.#choices.replaceChildren(...choices.map((name) => buttonOf(name, name)));
    });
  }

  /** @param {string} action */
  #arrowButton(action) {
    const [word, degrees] = COMPASS[action];
    const button = buttonOf(action, this.#arrow.content.cloneNode(true));
    button.ariaLabel = `Go ${word}`;
    find(button, "svg", SVGElement).style.rotate = `${degrees}deg`;
    return button;
  }
}

/** @param {string} action @param {Node | string} face */
function buttonOf(action, face) {
  const button = element("button", "", typeof face === "string" ? element("span", "", face) : face);
  button.onclick = () => send({ type: "move", action });
  return button;
}

/** @param {string[]} choices */
function menuOf(choices) {
  const menu = Object.assign(document.createElement("select"), { ariaLabel: "Take an action" });
  menu.append(new Option("Take…"), ...choices.map((name) => new Option(name, name)));
  menu.onchange = () => {
    send({ type: "move", action: menu.value });
    menu.selectedIndex = 0;
  };
  return menu;
}
