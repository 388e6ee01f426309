/** The pictures on screen as one figure: cropped, side by side under their labels, over a key. */

import { colours, shade } from "../palette.js";
import { pictureOf, STILL } from "../pictures.js";
import { hasPlaces, keyEnds } from "../toolbar.js";
import { Ruler } from "./ruler.js";

/**
 * @import {Camera} from "../grid/camera.js"
 * @import {Pen, Point} from "../pen.js"
 * @import {Frame} from "../protocol.js"
 */

const MARGIN = 10;
const GAP = 20;
const LABEL_HEIGHT = 28;
const KEY = { width: 380, height: 30, bar: 128, steps: 64 };

export class Figure {
  #frame;
  #pictures;
  #area;
  #columns;
  #labelHeight;

  /**
   * @param {Frame} frame @param {{width: number, height: number}} size of each picture on screen
   * @param {Camera} camera @param {number} columns how many pictures stand in a row
   */
  constructor(frame, { width, height }, camera, columns) {
    const ruler = new Ruler();
    this.#frame = frame;
    this.#pictures = frame.lanes.map((lane) => pictureOf(lane, width, height, camera));
    for (const picture of this.#pictures) picture.draw(ruler, STILL);
    this.#area = ruler.covered(width, height);
    this.#columns = columns;
    this.#labelHeight = frame.lanes.length > 1 ? LABEL_HEIGHT : 0;
    const rows = Math.ceil(frame.lanes.length / columns);
    this.width = Math.max(this.#rowWidth, KEY.width) + 2 * MARGIN;
    this.height = rows * this.#rowHeight - GAP + KEY.height + 2 * MARGIN;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { width, height } = this;
    const area = this.#area;
    pen.box([width / 2, height / 2], width, height, { fill: colours.paper });
    const left = Math.round((width - this.#rowWidth) / 2);
    for (const [n, picture] of this.#pictures.entries()) {
      const x = left + (n % this.#columns) * (area.width + GAP);
      const y = MARGIN + Math.floor(n / this.#columns) * this.#rowHeight;
      const type = { size: 15, weight: 600, colour: colours.ink, room: area.width };
      if (this.#labelHeight)
        pen.text(this.#frame.lanes[n].label, [x + area.width / 2, y + LABEL_HEIGHT / 2], type);
      pen.inset(area, [x, y + this.#labelHeight], () => picture.draw(pen, STILL));
    }
    if (hasPlaces(this.#frame))
      drawKey(pen, this.#frame, [Math.round(width / 2) + 40, height - MARGIN - 9]);
  }

  get #rowWidth() {
    return this.#columns * (this.#area.width + GAP) - GAP;
  }

  get #rowHeight() {
    return this.#labelHeight + this.#area.height + GAP;
  }
}

/** @param {Pen} pen @param {Frame} frame @param {Point} centre of the bar */
function drawKey(pen, frame, [x, y]) {
  const counts = frame.look.layer === "visits";
  const [left, right, step] = [x - KEY.bar / 2, x + KEY.bar / 2, KEY.bar / KEY.steps];
  for (let n = 0; n < KEY.steps; n++) {
    const share = n / (KEY.steps - 1);
    // Each band runs to the end, under the later ones, so that no seams show.
    const fill = `rgb(${shade(counts ? share : 2 * share - 1)})`;
    pen.box([x + (n * step) / 2, y], KEY.bar - n * step, 16, { fill });
  }
  pen.box([x, y], KEY.bar, 16, { stroke: colours.grid });
  const type = { size: 13, colour: colours.muted };
  const [low, high] = keyEnds(frame);
  if (!counts) pen.text("0", [x, y], type);
  pen.text(low, [left - 6, y], { ...type, align: "right" });
  pen.text(high, [right + 6, y], { ...type, align: "left" });
  const end = left - 20 - pen.measure(low, type);
  pen.text(quantityOf(frame), [end, y], { ...type, colour: colours.ink, align: "right" });
}

/** What the colours stand for. @param {Frame} frame */
function quantityOf({ look, lanes }) {
  if (look.layer === "visits") return "Visits, log scale";
  if (look.layer === "error") return "Learned − exact";
  const symbols = lanes.map(({ agent, entries }) => {
    if (!agent.learns_q) return "V";
    return entries ? "Q" : "max Q";
  });
  return [...new Set(symbols)].join(", ");
}
