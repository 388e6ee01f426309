/** The canvas: keeps the picture drawn, and knows which state is being pointed at. */

import { CellCard } from "./cell-card.js";
import { find, findButton, setShown } from "./dom.js";
import { drawAnchor } from "./editing/teleporting.js";
import { Pager } from "./graph/pager.js";
import { Board } from "./grid/board.js";
import { Camera } from "./grid/camera.js";
import { onFrame, send } from "./link.js";
import { Motion } from "./motion.js";
import { onThemeChange } from "./palette.js";
import { Pen } from "./pen.js";
import { pictureOf } from "./pictures.js";
import { onPhoto } from "./screen/photos.js";

/**
 * @import {Point} from "./pen.js"
 * @import {Frame} from "./protocol.js"
 */

export class WorldView extends HTMLElement {
  canvas = find(this, "canvas", HTMLCanvasElement);
  card = find(this, "cell-card", CellCard);
  /** @type {import("./pictures.js").Picture | undefined} */
  picture;
  /** @type {Frame | undefined} */
  frame;
  /** The state under the pointer, or chosen by keyboard. @type {number | null} */
  cursor = null;
  /** Where the agent is while it is being dragged. @type {Point | null} */
  carried = null;
  /** The cell that a teleport will leave from, until it has a target. @type {number | null} */
  anchor = null;
  #zoomBar = find(this, ".zoom", HTMLElement);
  #pager = new Pager(this);
  camera = new Camera();
  #motion = new Motion();
  size = { width: 0, height: 0 };
  #request = 0;

  connectedCallback() {
    onFrame((frame) => {
      if (frame.run !== this.frame?.run) this.#beginRun(frame);
      this.#motion.follow(this.frame, frame);
      this.frame = frame;
      this.#draw();
    });
    onThemeChange(() => this.redraw());
    onPhoto(() => this.redraw());
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.#draw();
    }).observe(this);
    findButton(this, "zoom-in").onclick = () => this.zoom(2);
    findButton(this, "zoom-out").onclick = () => this.zoom(0.5);
    findButton(this, "zoom-fit").onclick = () => this.zoom(0);
  }

  /** The picture, if it is a grid's. */
  get board() {
    return this.picture instanceof Board ? this.picture : undefined;
  }

  get zoomed() {
    return this.camera.zoom > 1;
  }

  /** @param {number} factor @param {Point} [point] stays where it is @returns {boolean} whether this world zooms */
  zoom(factor, point) {
    if (!this.board || !(this.zoomed || Camera.suits(this.board))) return false;
    this.camera.zoomAt(this.board, this.#middle, factor, point);
    this.#lay();
    this.redraw();
    return true;
  }

  /** @param {Point} by pixels */
  pan(by) {
    if (this.board) this.camera.pan(this.board, this.#middle, by);
    this.#lay();
    this.redraw();
  }

  /** Pan, if need be, so that a state can be seen. @param {number} state */
  bringIntoSight(state) {
    const [x, y] = this.picture?.at(state) ?? this.#middle;
    const by = /** @type {Point} */ ([this.#middle[0] - x, this.#middle[1] - y]);
    if (this.zoomed && by.some((gap, axis) => Math.abs(gap) > 0.9 * this.#middle[axis]))
      this.pan(by);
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

  /** @returns {Point} */
  get #middle() {
    return [this.size.width / 2, this.size.height / 2];
  }

  /** @param {Frame} frame */
  #beginRun({ world }) {
    this.anchor = null;
    this.card.unpin();
    this.pointAt(null);
    const before = this.frame?.world;
    if (world.width !== before?.width || world.height !== before.height) this.camera = new Camera();
  }

  #lay() {
    const { width, height } = this.size;
    if (this.frame && width > 0) this.picture = pictureOf(this.frame, width, height, this.camera);
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#lay();
    const { frame, picture, board, cursor, carried } = this;
    if (!frame || !picture || frame.game) return; // a game has a screen of its own
    const [progress, revealing] = [this.#motion.progress(frame), this.#motion.revealing];
    const pen = new Pen(this.canvas, this.size.width, this.size.height);
    picture.draw(pen, { cursor, carried, progress, revealing });
    drawAnchor(pen, this);
    this.card.show(frame, picture, this.size);
    this.style.setProperty("--shape", String(picture.shape));
    this.classList.toggle("zoomed", this.zoomed);
    setShown(this.#zoomBar, board !== undefined && (this.zoomed || Camera.suits(board)));
    this.#pager.show(frame);
    if (board) this.camera.report(board, frame);
    const named = frame.world.simulated ? undefined : frame.position?.name;
    const where = named === undefined ? "" : ` The agent is in ${named}.`;
    this.canvas.ariaLabel = `${frame.world.name}.${where}`;
    this.dispatchEvent(new Event("drawn"));
    if (progress !== null || revealing !== null) this.redraw();
  }
}
