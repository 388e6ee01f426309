/** The canvas: keeps the picture drawn, and knows which cell is being pointed at. */

import { Board } from "./board.js";
import { CellCard } from "./cell-card.js";
import { find } from "./dom.js";
import { drawFigure } from "./figure.js";
import { onFrame, send } from "./link.js";
import { Motion } from "./motion.js";
import { onThemeChange } from "./palette.js";
import { Pen } from "./pen.js";
import { stateName } from "./protocol.js";

/** @import {Frame} from "./protocol.js" */

export class WorldView extends HTMLElement {
  canvas = find(this, "canvas", HTMLCanvasElement);
  card = find(this, "cell-card", CellCard);
  board = new Board({ width: 1, height: 1 }, 0, 0);
  /** @type {Frame | undefined} */
  frame;
  /** The cell under the pointer, or chosen by keyboard. @type {number | null} */
  cursor = null;
  /** Where the agent is while it is being dragged. @type {import("./pen.js").Point | null} */
  carried = null;
  #motion = new Motion();
  #size = { width: 0, height: 0 };
  #request = 0;

  connectedCallback() {
    onFrame((frame) => {
      if (frame.run !== this.frame?.run) this.#beginRun(frame);
      this.#motion.follow(this.frame, frame);
      this.frame = frame;
      this.#draw();
    });
    onThemeChange(() => this.redraw());
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#draw();
    }).observe(this);
  }

  /** @param {number | null} state @param {boolean} inspect whether to show its values */
  pointAt(state, inspect = true) {
    const inspected = inspect ? state : null;
    if (inspected !== this.card.state) send({ type: "look", inspected });
    this.card.state = inspected;
    if (state === this.cursor) return;
    this.cursor = state;
    this.redraw();
  }

  redraw() {
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  /** @param {Frame} frame */
  #beginRun({ world }) {
    this.card.unpin();
    this.pointAt(null);
    this.style.setProperty("--shape", `${world.width} / ${world.height}`);
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const [{ width, height }, frame] = [this.#size, this.frame];
    if (!frame || width === 0) return;
    this.board = new Board(frame.world, width, height);
    const moving = this.#motion.locate(this.board, frame);
    drawFigure(
      new Pen(this.canvas, width, height),
      this.board,
      frame,
      this.carried ?? moving,
      this.cursor,
    );
    this.card.show(frame, this.board, this.#size);
    this.canvas.ariaLabel = `${frame.world.name}. The agent is in cell ${stateName(frame.world, frame.state)}.`;
    if (moving) this.redraw();
  }
}
