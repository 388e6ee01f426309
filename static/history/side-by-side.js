/** Lays out up to four runs. The chosen one has the live canvas, and the others are pictures. */

import { element, find, setPressed, setShown, setText } from "../dom.js";
import { send } from "../link.js";
import { Pen } from "../pen.js";
import { pictureOf } from "../pictures.js";
import { WorldView } from "../world-view.js";

const MOST_LANES = 4;
const CAPTION_PIXELS = 30;
const STILL = { cursor: null, carried: null, progress: null };

export class SideBySide extends HTMLElement {
  #view = find(this, "world-view", WorldView);
  #panes = Array.from({ length: MOST_LANES }, (_, lane) => this.#addPane(lane));
  #layout = "";
  #size = { width: 0, height: 0 };

  connectedCallback() {
    this.#view.addEventListener("drawn", () => this.#draw());
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#draw();
    }).observe(this);
  }

  /** @param {number} lane */
  #addPane(lane) {
    const [title, close, canvas] = [
      element("button", "quiet"),
      element("button", "quiet", "×"),
      document.createElement("canvas"),
    ];
    const caption = element("div", "caption", element("i", ""), title, close);
    const box = element("div", "pane", canvas);
    caption.style.setProperty("--lane", `var(--lane-${lane})`);
    title.onclick = box.onclick = () => send({ type: "choose-lane", lane });
    close.onclick = () => send({ type: "close-lane", lane });
    title.title = box.title = "Show this run's settings and arithmetic";
    caption.hidden = box.hidden = true;
    this.append(caption, box);
    return { caption, title, close, box, canvas };
  }

  #draw() {
    const { frame, picture, camera, cursor, size } = this.#view;
    if (!frame || !picture) return;
    const { lanes } = frame;
    this.#lay(lanes.length, lanes.indexOf(frame), picture.shape);
    for (const [n, lane] of lanes.length > 1 ? lanes.entries() : []) {
      const { title, close, canvas } = this.#panes[n];
      setText(title, lane.label);
      setPressed(title, lane.chosen);
      close.ariaLabel = `Close ${lane.label}`;
      if (lane.chosen) continue;
      // Every pane is as large as the live one.
      const pen = new Pen(canvas, size.width, size.height);
      pictureOf(lane, size.width, size.height, camera).draw(pen, { ...STILL, cursor });
    }
  }

  /** @param {number} count @param {number} chosen @param {number} shape */
  #lay(count, chosen, shape) {
    const { width, height } = this.#size;
    /** @type {(columns: number) => number} */
    const scale = (columns) =>
      Math.min(width / columns / shape, height / Math.ceil(count / columns) - CAPTION_PIXELS);
    const stacked = matchMedia("(max-width: 820px)").matches;
    const columns = stacked
      ? 1 + Number(count > 1 && shape < 1.3)
      : [1, 2, 3, 4].slice(0, count).reduce((a, b) => (scale(b) > scale(a) ? b : a));
    const layout = String([count, chosen, columns, shape]);
    if (layout === this.#layout) return;
    this.#layout = layout;
    this.classList.toggle("several", count > 1);
    const settings = { columns, rows: Math.ceil(count / columns), shape };
    for (const [name, value] of Object.entries(settings))
      this.style.setProperty(`--${name}`, String(value));
    this.#panes.forEach(({ caption, box }, n) => {
      const [row, column] = [2 * Math.floor(n / columns) + 1, (n % columns) + 1];
      setShown(caption, count > 1 && n < count);
      setShown(box, n < count && n !== chosen);
      caption.style.gridArea = `${row} / ${column}`;
      box.style.gridArea = `${row + 1} / ${column}`;
      if (n === chosen) this.#view.style.gridArea = box.style.gridArea;
    });
  }
}
