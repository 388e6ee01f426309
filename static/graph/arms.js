/** A bandit: one column an arm, with what the agent believes of it and what is true. */

import { brief, compact } from "../format.js";
import { colours } from "../palette.js";
import { isRacing } from "../protocol.js";
import { drawAgent, drawReward, fillOf, glowOf, isThumbnail, termsOf, write } from "./marks.js";
import { drawKey, Plot } from "./plot.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {Scene} from "../pictures.js"
 * @import {Frame} from "../protocol.js"
 */

const NARROWEST_WITH_NUMBERS = 24;

export class Arms {
  shape = 1.2;
  #frame;
  #arms;
  #type;
  #plot;
  /** By arm, as are the next two. A method that keeps only V has no estimates. @type {number[] | undefined} */
  #estimates;
  #means;
  #heights;

  /** @param {Frame} frame @param {number} width @param {number} height */
  constructor(frame, width, height) {
    const { world, look, entries, visits, solving } = frame;
    const { actions = [], edges = [] } = world.drawing ?? {};
    this.#frame = frame;
    this.#arms = actions;
    this.#estimates = entries && actions.map(({ pair }) => entries[pair]);
    const meanOf = (/** @type {number} */ pair) =>
      edges.reduce((sum, e) => sum + (e.pair === pair ? e.probability * e.reward : 0), 0);
    this.#means = look.blind || solving ? undefined : actions.map(({ pair }) => meanOf(pair));
    if (look.layer === "visits") this.#heights = actions.map(({ pair }) => visits?.[pair] ?? 0);
    else if (look.layer !== "error") this.#heights = this.#estimates;
    else this.#heights = this.#estimates?.map((q, n) => q - (this.#means?.[n] ?? Number.NaN));

    const type = isThumbnail(width, height) ? 0 : Math.max(11, Math.min(width / 50, height / 24));
    this.#type = type;
    const rows = 1 + Number(Boolean(entries)) + Number(Boolean(visits));
    const bounds = {
      left: 4 + 4.2 * type,
      right: width - 4,
      top: 4 + 2.6 * type,
      bottom: height - 4 - (1.1 + 1.6 * rows) * type,
    };
    const shown = [...(this.#heights ?? []), ...this.#markers, this.#level ?? 0];
    this.#plot = new Plot(bounds, shown, look.layer === "visits" ? 1 : 0);
    this.size = (bounds.right - bounds.left) / actions.length;
    this.height = height;
  }

  get #showsValues() {
    return this.#frame.look.layer === "values" || this.#frame.look.layer === "q";
  }

  get #markers() {
    return (this.#showsValues && this.#means) || [];
  }

  /** The state's one value, which stands in for the bars when there is no Q. */
  get #level() {
    return this.#heights ? undefined : this.#frame.field?.[this.#arms[0].state];
  }

  /** @param {number} slot */
  #x(slot) {
    return this.#plot.bounds.left + (slot + 0.5) * this.size;
  }

  /** @returns {Point} */
  at() {
    return [this.#plot.bounds.left / 2, this.#plot.bounds.top];
  }

  /** The columns are for pulling, so the margin beside them stands for the state. @param {Point} point */
  stateAt([x]) {
    return x < this.#plot.bounds.left || !this.#frame.position ? this.#arms[0].state : null;
  }

  /** @param {Point} point */
  choiceAt([x]) {
    const arm = this.#arms[Math.floor((x - this.#plot.bounds.left) / this.size)];
    return arm && this.#frame.position ? arm.name : null;
  }

  beside() {
    return this.#arms[0].state;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const [frame, plot, type] = [this.#frame, this.#plot, this.#type];
    const { left, right, top } = plot.bounds;
    const bar = Math.min(0.62 * this.size, 90);
    /** @type {(slot: number, style: import("../pen.js").Style) => void} */
    const column = (slot, style) => {
      const [from, to] = [top - 0.5 * type, this.height - 2];
      pen.box([this.#x(slot), (from + to) / 2], 0.94 * this.size, to - from, style, 6);
    };
    for (const [{ slot }, share] of glowOf(frame))
      if (slot !== null) column(slot, { fill: colours.accent, opacity: 0.12 * share });
    plot.drawScale(pen, 0.9 * type);
    this.#heights?.forEach((value, slot) => {
      const style = { fill: fillOf(frame, value), stroke: colours.muted };
      plot.drawBar(pen, this.#x(slot), bar, value, style);
    });
    const level = { stroke: colours.accent, width: 2.5 };
    if (this.#level !== undefined)
      pen.line([left, plot.y(this.#level)], [right, plot.y(this.#level)], level);
    const radius = Math.min(0.3 * this.size, Math.max(3.5, 0.5 * type));
    for (const [slot, mean] of this.#markers.entries())
      drawDiamond(pen, [this.#x(slot), plot.y(mean)], radius);
    if (!type) return;
    for (const [{ slot }, style] of termsOf(frame, 2)) if (slot !== null) column(slot, style);
    this.#drawRows(pen);
    this.#drawKey(pen, level);
    this.#drawPull(pen);
  }

  /** Under each column: its name, filled in if it is among the best, and its numbers. @param {Pen} pen */
  #drawRows(pen) {
    const [{ arrows, visits, look }, size] = [this.#frame, this.#type];
    const { left, bottom } = this.#plot.bounds;
    const y = (/** @type {number} */ row) => bottom + (1.5 + 1.6 * row) * size;
    const strengths = this.#arms.map(({ pair }) => (arrows?.[pair] ?? 0) / 255);
    const even = strengths.every((strength) => strength === 1);
    const every = Math.ceil((1.4 * size) / this.size);
    this.#arms.forEach(({ name }, slot) => {
      const best = !even && strengths[slot] === 1;
      /** @type {Point} */
      const at = [this.#x(slot), y(0)];
      const style = best ? { fill: colours.ink } : { fill: colours.panel, stroke: colours.grid };
      if (best || every === 1) pen.box(at, 0.82 * this.size, 1.5 * size, style, 0.4 * size);
      const type = { size, colour: best ? colours.paper : colours.ink, weight: 700 };
      if (best || slot % every === 0)
        write(pen, name, at, { ...type, room: 0.74 * this.size * (best ? 1 : every) });
    });

    const errors = look.layer === "error";
    const numbers = errors ? this.#heights : this.#estimates;
    /** @type {[string, string[] | undefined][]} */
    const rows = [
      ["arm", []],
      [errors ? "error" : "Q", numbers?.map((value) => brief(value, this.size > 45 ? 5 : 4))],
      ["pulls", visits && this.#arms.map(({ pair }) => compact(visits[pair]))],
    ];
    rows
      .filter(([, texts], row) => texts && (row === 0 || this.size >= NARROWEST_WITH_NUMBERS))
      .forEach(([title, texts], row) => {
        const quiet = { size: 0.9 * size, colour: colours.muted, room: 0.86 * this.size };
        const type = title === "pulls" ? quiet : { ...quiet, size, colour: colours.ink };
        pen.text(title, [left - 6, y(row)], { ...quiet, room: left, align: "right" });
        for (const [slot, text] of texts?.entries() ?? [])
          pen.text(text, [this.#x(slot), y(row)], { ...type, weight: 600 });
      });
  }

  /** @param {Pen} pen @param {import("../pen.js").Style} level */
  #drawKey(pen, level) {
    const [size, { layer }] = [this.#type, this.#frame.look];
    const swatch = { fill: colours.positive, stroke: colours.muted };
    const bars = this.#showsValues ? "estimate" : layer === "visits" ? "pulls" : "estimate − mean";
    /** @type {Parameters<typeof drawKey>[3]} */
    const items = [
      this.#level === undefined
        ? [bars, (at) => pen.box(at, 0.9 * size, 0.9 * size, swatch)]
        : [
            `${layer === "error" ? "error in V" : "V"} = ${brief(this.#level, 6)}`,
            ([x, y]) => pen.line([x - size / 2, y], [x + size / 2, y], level),
          ],
    ];
    if (this.#markers.length) items.push(["true mean", (at) => drawDiamond(pen, at, size / 2)]);
    if (this.#frame.position && !this.#frame.wall && this.#showsValues)
      items.push(["last pull", (at) => drawAgent(pen, at, 0.45 * size)]);
    drawKey(pen, [this.#plot.bounds.left, size], size, items);
  }

  /** The last reward, at its height in its arm's column. @param {Pen} pen */
  #drawPull(pen) {
    const [{ move }, size, plot] = [this.#frame.working, this.#type, this.#plot];
    if (!move || isRacing(this.#frame)) return;
    const [x, y] = [this.#x(move.slot), plot.y(move.reward)];
    if (this.#showsValues) drawAgent(pen, [x, y], 0.45 * size);
    // Its number keeps to the far end of the column, where it covers neither bar nor marker.
    const { top, bottom, right } = plot.bounds;
    const rises = y + plot.y(this.#heights?.[move.slot] ?? 0) < top + bottom;
    const across = Math.min(x, right - 2 * size);
    drawReward(pen, move.reward, [across, rises ? bottom - 0.5 * size : top + 0.5 * size], size);
  }
}

/** @param {Pen} pen @param {Point} at @param {number} radius */
function drawDiamond(pen, [x, y], radius) {
  /** @type {Point[]} */
  const corners = [0, 1, 2, 3].map((n) => [
    x + radius * Math.cos((n * Math.PI) / 2),
    y + radius * Math.sin((n * Math.PI) / 2),
  ]);
  pen.shapes([corners], { fill: colours.ink });
}
