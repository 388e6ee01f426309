/** The run from its first step to its furthest, for scrubbing, with its edits and checkpoints. */

import { element, find, setShown } from "../dom.js";
import { count } from "../format.js";
import { cheapest } from "../graph/geometry.js";
import { onFrame, reflects, send } from "../link.js";
import { LATEST } from "../protocol.js";

/** @import {Frame, Game} from "../protocol.js" */

const MARKS_REFRESH_MS = 300;
const SNAP_PIXELS = 7;

export class TimelineBar extends HTMLElement {
  #slider = find(this, "input", HTMLInputElement);
  #marks = find(this, ".marks", HTMLElement);
  #ticks = find(this, ".checkpoints", HTMLElement);
  /** @type {number[]} */
  #checkpoints = [];
  /** The keys go step by step, which snapping would undo. */
  #byPointer = false;
  #sent = 0;
  #length = 0;
  /** In a game it only chooses which checkpoint plays, and training goes on. @type {Game | null} */
  #game = null;
  /** Where the hand has got to while a seek was on its way. @type {number | null} */
  #wanted = null;
  #shown = "";
  #shownAt = 0;

  connectedCallback() {
    this.#slider.oninput = () => {
      const share = this.#slider.valueAsNumber / Number(this.#slider.max);
      const step = Math.round(share * this.#length);
      this.#wanted = this.#game ? this.#checkpointFor(step, this.#game) : this.#snapped(step);
      if (this.#sent === 0) this.#seek();
    };
    onFrame((frame) => {
      [this.#length, this.#checkpoints] = [frame.past.length, frame.past.checkpoints];
      this.#game = frame.game;
      setShown(this, this.#length > 0);
      this.#showMarks(frame);
      if (!reflects(frame, this.#sent)) return;
      this.#sent = 0;
      if (this.#wanted !== null) return this.#seek();
      const step = frame.game
        ? (frame.game.younger ?? this.#length)
        : (frame.past.seeking ?? frame.steps);
      // At the very end nothing moves, so a run that plays flat out costs little layout here.
      const [atEnd, scale] = [this.#slider.value === this.#slider.max, Number(this.#slider.max)];
      if (frame.moving && step === this.#length && atEnd && step < 2 * scale) return;
      Object.assign(this.#slider, { max: frame.past.length, value: step });
      const what = frame.game ? "the network at step" : "step";
      this.#slider.ariaValueText = `${what} ${count(step)} of ${count(this.#length)}`;
      const done = frame.game ? step : frame.steps;
      this.style.setProperty("--done", String(done / (this.#length || 1)));
    });
    // Grabbing it stops the run, and so fixes the scale under the hand.
    this.#slider.addEventListener("pointerdown", () => {
      this.#byPointer = true;
      if (!this.#game) send({ type: "pause" });
    });
    this.#slider.addEventListener("keydown", () => {
      this.#byPointer = false;
    });
  }

  /** A checkpoint is reached at once, and a step beside it only by a replay. @param {number} step */
  #snapped(step) {
    if (!this.#byPointer || this.#checkpoints.length === 0) return step;
    const nearest = cheapest([...this.#checkpoints, this.#length], (each) => Math.abs(each - step));
    const pixels = (Math.abs(nearest - step) / this.#length) * this.clientWidth;
    return pixels <= SNAP_PIXELS ? nearest : step;
  }

  /** The keys go from one to the next. @param {number} step @param {Game} game */
  #checkpointFor(step, { younger }) {
    // The far end has moved on by the time that the server hears of it.
    if (step >= this.#length) return LATEST;
    const here = younger ?? this.#length;
    if (this.#byPointer || step === 0) return step;
    const earlier = this.#checkpoints.findLast((each) => each < here) ?? 0;
    const later = this.#checkpoints.find((each) => each > here) ?? LATEST;
    return younger === null || this.#slider.valueAsNumber < younger ? earlier : later;
  }

  #seek() {
    this.#sent = send({ type: "seek", step: this.#wanted ?? 0 });
    this.#wanted = null;
  }

  /** @param {Frame} frame */
  #showMarks({ marks, past, moving }) {
    if (moving && performance.now() < this.#shownAt + MARKS_REFRESH_MS) return;
    const any = marks.length + past.checkpoints.length > 0;
    const shown = any ? JSON.stringify([marks, past.checkpoints, past.length]) : "";
    if (shown === this.#shown) return;
    [this.#shown, this.#shownAt] = [shown, performance.now()];
    const markAt = (/** @type {number} */ step) => {
      const mark = element("i", "");
      mark.style.left = `${(100 * step) / (past.length || 1)}%`;
      return mark;
    };
    this.#ticks.replaceChildren(...past.checkpoints.map(markAt));
    const diamonds = marks.map(([step, , labels]) => {
      const diamond = markAt(step);
      diamond.title = `Step ${count(step)}: ${labels.join(", ")}`;
      diamond.onclick = () => send({ type: "seek", step });
      return diamond;
    });
    this.#marks.replaceChildren(...diamonds);
  }
}
