/** An approximator's insides, as a column of small figures beside the world. */

import { element, setShown, setText } from "../dom.js";
import { Easel } from "../easel.js";
import { onFrame } from "../link.js";
import { BARS } from "./bars.js";
import { EPISODES } from "./episodes.js";
import { LINE } from "./line.js";
import { MAPS } from "./maps.js";
import { METER } from "./meter.js";

/**
 * @import {Room} from "../easel.js"
 * @import {Pen} from "../pen.js"
 * @import {Figure} from "../protocol.js"
 *
 * @typedef {object} Kind one way of drawing a figure
 * @property {(figure: Figure) => number} height what it would like, in rems; it may get less
 * @property {(pen: Pen, figure: Figure, room: Room) => void} draw
 */

const KINDS = { bars: BARS, maps: MAPS, line: LINE, meter: METER, episodes: EPISODES };

export class InsidePanel extends HTMLElement {
  /** @type {Slot[]} */
  #slots = [];
  #excuse = element("p", "excuse");

  connectedCallback() {
    this.append(this.#excuse);
    onFrame((frame) => {
      const figures = frame.inside ?? [];
      setShown(this, frame.inside !== null);
      setShown(this.#excuse, figures.length === 0);
      setText(this.#excuse, frame.withheld ? "Hidden with the result." : "Starting…");
      while (this.#slots.length < figures.length) this.#slots.push(new Slot(this));
      for (const [n, slot] of this.#slots.entries()) slot.show(figures[n]);
    });
  }
}

/** The place of one figure. */
class Slot {
  #title = element("h2", "");
  #canvas = Object.assign(document.createElement("canvas"), { role: "img" });
  #box = element("div", "", this.#canvas);
  #note = element("p", "");
  #whole = element("figure", "", this.#title, this.#box, this.#note);
  /** @type {Easel<Figure>} */
  #easel = new Easel(this.#canvas, (pen, figure, room) =>
    KINDS[figure.kind].draw(pen, figure, room),
  );

  /** @param {HTMLElement} panel */
  constructor(panel) {
    panel.append(this.#whole);
  }

  /** @param {Figure | undefined} figure */
  show(figure) {
    setShown(this.#whole, figure !== undefined);
    if (!figure || !this.#easel.show(figure)) return;
    setText(this.#title, figure.title);
    setText(this.#note, figure.note);
    this.#canvas.ariaLabel = figure.title;
    this.#whole.className = figure.kind;
    this.#box.style.height = `${KINDS[figure.kind].height(figure)}rem`;
  }
}
