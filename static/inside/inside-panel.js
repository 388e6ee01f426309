/** An approximator's insides, as a column of small figures beside the world. */

import { element, setShown, setText } from "../dom.js";
import { onFrame } from "../link.js";
import { onThemeChange } from "../palette.js";
import { Pen } from "../pen.js";
import { BARS } from "./bars.js";
import { EPISODES } from "./episodes.js";
import { LINE } from "./line.js";
import { MAPS } from "./maps.js";
import { METER } from "./meter.js";

/**
 * @import {Figure} from "../protocol.js"
 *
 * @typedef {{width: number, height: number, rem: number}} Room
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
  /** @type {Figure | undefined} */
  #figure;
  #shown = "";
  #room = { width: 0, height: 0, rem: 14 };

  /** @param {HTMLElement} panel */
  constructor(panel) {
    panel.append(this.#whole);
    onThemeChange(() => this.#draw());
    new ResizeObserver(([{ contentRect }]) => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      this.#room = { width: contentRect.width, height: contentRect.height, rem };
      this.#draw();
    }).observe(this.#box);
  }

  /** @param {Figure | undefined} figure */
  show(figure) {
    const shown = JSON.stringify(figure ?? null);
    if (shown === this.#shown) return;
    [this.#shown, this.#figure] = [shown, figure];
    setShown(this.#whole, figure !== undefined);
    if (!figure) return;
    setText(this.#title, figure.title);
    setText(this.#note, figure.note);
    this.#canvas.ariaLabel = figure.title;
    this.#whole.className = figure.kind;
    this.#box.style.height = `${KINDS[figure.kind].height(figure)}rem`;
    this.#draw();
  }

  #draw() {
    const [figure, room] = [this.#figure, this.#room];
    if (!figure || room.width === 0) return;
    KINDS[figure.kind].draw(new Pen(this.#canvas, room.width, room.height), figure, room);
  }
}
