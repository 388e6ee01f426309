/** Keeps the curves drawn. Plotly is slow, so it loads late and draws one chart at a time. */

import { CHARTS } from "./charts.js";
import { find, setPressed, setShown, setText } from "./dom.js";
import { SCORE } from "./game/score-chart.js";
import { onFrame } from "./link.js";
import { onThemeChange } from "./palette.js";

/** @typedef {{react: (plot: HTMLElement, data: object[], layout: object, config: object) => unknown}} Plotly */

/** A redraw takes longer than a frame, so it gives way to a hand on a control. */
const HAND_REST_MS = 200;
const LONGEST_GAP_MS = 4000;
const PLAYING_GAP_MS = 280;
const PAUSED_GAP_MS = 30;
/** Every redraw is taken from the training of a game. */
const TRAINING_GAP_MS = 1500;
/** @type {typeof CHARTS} */
const ALL_CHARTS = { ...CHARTS, score: SCORE };

export class CurvePanel extends HTMLElement {
  #charts = [...this.querySelectorAll("figure")].map((figure) => ({
    ...ALL_CHARTS[figure.dataset.curve ?? ""],
    whole: figure,
    name: find(figure, ".name", HTMLElement),
    axis: find(figure, ".axis", HTMLElement),
    readout: find(figure, "b", HTMLElement),
    plot: find(figure, ".plot", HTMLElement),
  }));
  /** The charts that are out of date, the longest so first. */
  #stale = new Set(this.#charts);
  /** @type {import("./protocol.js").Frame | undefined} */
  #frame;
  /** @type {Plotly | undefined} */
  #plotly;
  #timer = 0;
  #content = "";
  #touchedAt = -Infinity;
  #drawnAt = 0;

  connectedCallback() {
    onFrame((frame) => {
      if (!this.#frame) setTimeout(() => this.#loadPlotly(), 50);
      if (this.#frame?.game && this.#frame.moving && !frame.moving) this.#drawSoon();
      this.#frame = frame;
      const readouts = this.#charts.map((chart) => chart.latest(frame));
      for (const [n, chart] of this.#charts.entries()) {
        const [name, axis] = chart.title(frame);
        setShown(chart.whole, chart.shown(frame));
        setText(chart.name, name);
        setText(chart.axis, axis);
        setText(chart.readout, readouts[n]);
      }
      const content = String([
        frame.run,
        frame.steps,
        frame.lanes.map(({ checks }) => checks.length),
        frame.marks.at(-1),
        readouts,
      ]);
      if (content !== this.#content) this.#outdate();
      this.#content = content;
    });
    for (const type of ["input", "pointerdown"])
      document.addEventListener(type, () => {
        this.#touchedAt = performance.now();
      });
    const axes = [...this.querySelectorAll("button")];
    for (const button of axes)
      button.onclick = () => {
        for (const each of axes) setPressed(each, each === button);
        this.#drawSoon();
      };
    onThemeChange(() => this.#outdate());
    const resizes = new ResizeObserver(() => this.#outdate());
    for (const { whole } of this.#charts) resizes.observe(whole);
  }

  #loadPlotly() {
    const script = Object.assign(document.createElement("script"), { src: "plotly.js" });
    script.onload = () => {
      this.#plotly = Reflect.get(window, "Plotly");
      this.#outdate();
    };
    document.head.append(script);
  }

  #outdate() {
    for (const chart of this.#charts)
      if (chart.whole.matches("[hidden], .left-out")) this.#stale.delete(chart);
      else this.#stale.add(chart);
    this.#plan();
  }

  /** Without waiting out the long gap of a game. */
  #drawSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drawOne());
    this.#outdate();
  }

  #plan() {
    const playing = this.#frame?.game ? TRAINING_GAP_MS : PLAYING_GAP_MS;
    this.#timer ||= setTimeout(
      () => this.#drawOne(),
      this.#frame?.moving ? playing : PAUSED_GAP_MS,
    );
  }

  #drawOne() {
    this.#timer = 0;
    const [chart] = this.#stale;
    if (!chart || !this.#frame || !this.#plotly) return;
    const now = performance.now();
    const inHand = now < this.#touchedAt + HAND_REST_MS && now < this.#drawnAt + LONGEST_GAP_MS;
    if (inHand || document.querySelector("dialog[open]")) return this.#plan();
    this.#drawnAt = now;
    this.#stale.delete(chart);
    const { data, layout } = chart.figure(
      this.#frame,
      Number.parseFloat(getComputedStyle(this).fontSize),
    );
    const size = { width: chart.plot.clientWidth, height: chart.plot.clientHeight };
    this.#plotly.react(chart.plot, data, { ...layout, ...size }, { displayModeBar: false });
    this.#plan();
  }
}
