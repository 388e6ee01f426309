/** Lays out up to four runs. The chosen one has the live canvas, and the others are pictures. */

import { element, find, setPressed, setShown, setText } from "../dom.js";
import { send } from "../link.js";
import { Pen } from "../pen.js";
import { pictureOf, STILL } from "../pictures.js";
import { WorldView } from "../world-view.js";

const MOST_LANES = 4;
const CAPTION_PIXELS = 30;
/** In a narrower pane, these pictures lose their words. @type {Record<string, number>} */
const LEAST_WIDTH = { graph: 340, arms: 250, chart: 250 };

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
    const least = LEAST_WIDTH[frame.world.picture] ?? 0;
    this.#lay(lanes.length, lanes.indexOf(frame), picture.shape, least);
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

  /** @param {number} count @param {number} chosen @param {number} shape @param {number} least width */
  #lay(count, chosen, shape, least) {
    const { width, height } = this.#size;
    /** @type {(columns: number) => number} */
    const scale = (columns) =>
      Math.min(width / columns / shape, height / Math.ceil(count / columns) - CAPTION_PIXELS);
    const stacked = matchMedia("(max-width: 820px)").matches;
    const roomy = [1, 2, 3, 4].slice(0, count).filter((n) => n === 1 || width / n >= least);
    // A phone can scroll, but on a projector more than two rows would be too low.
    const columns = stacked
      ? Math.min(roomy.length, shape < 1.3 ? 2 : 1)
      : Math.max(
          roomy.reduce((a, b) => (scale(b) > scale(a) ? b : a)),
          least && Math.ceil(count / 2),
        );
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
