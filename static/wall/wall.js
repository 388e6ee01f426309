/** One run's wall: its heading, its canvas, and the choice of a seat by pointer or keys. */

import { element, setShown, setText } from "../dom.js";
import { count, number } from "../format.js";
import { sameBytes } from "../game/pixels.js";
import { steady } from "../game/scale.js";
import { send } from "../link.js";
import { onThemeChange } from "../palette.js";
import { Pen } from "../pen.js";
import { drawWall, wordsOf } from "./figure.js";

/** @import {Frame, Wall} from "../protocol.js" */

const TILES =
  "Each screen has its score, or that of its last episode; its ε, or its policy's entropy H; and " +
  "how many updates the others make while it works out one. Click one, or use the arrow keys.";

export class WallView {
  #title = element("span", "");
  #pace = element("small", "");
  #note = element("p", "note");
  #canvas = Object.assign(document.createElement("canvas"), {
    role: "slider",
    tabIndex: 0,
    title: TILES,
  });
  #box = element("div", "", this.#canvas);
  #lines = [element("span", ""), element("span", "")];
  #reading = element("p", "followed", ...this.#lines);
  whole = element(
    "figure",
    "",
    element("h2", "", this.#title, this.#pace),
    this.#note,
    this.#box,
    this.#reading,
  );
  /** @type {Frame | undefined} */
  #frame;
  /** @type {import("./layout.js").Tiling | undefined} */
  #tiling;
  /** @type {{run: number, png?: Uint8Array, image: ImageBitmap | null}} */
  #strip = { run: 0, image: null };
  #decoding = false;
  #room = { width: 0, height: 0, rem: 14 };
  /** The seat last asked for, until a frame says so too: keys can outrun frames. */
  #asked = { seat: 0, command: 0 };

  constructor() {
    onThemeChange(() => this.#draw());
    new ResizeObserver(([{ contentRect }]) => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      this.#room = { width: contentRect.width, height: contentRect.height, rem };
      this.#draw();
    }).observe(this.#box);
    this.#canvas.onclick = ({ offsetX, offsetY }) => {
      if (!this.#tiling) return;
      const { left, width, height, columns } = this.#tiling;
      const column = Math.floor((offsetX - left) / width);
      if (column >= 0 && column < columns)
        this.#select(columns * Math.floor(offsetY / height) + column);
    };
    this.#canvas.onkeydown = (event) => {
      const [frame, columns] = [this.#frame, this.#tiling?.columns ?? 1];
      const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
      if (!by || !frame?.wall || event.defaultPrevented) return;
      event.preventDefault();
      this.#select(
        by + (frame.command < this.#asked.command ? this.#asked.seat : frame.wall.selected),
      );
    };
  }

  /** @param {Frame | undefined} frame */
  show(frame) {
    this.#frame = frame;
    setShown(this.whole, Boolean(frame?.wall));
    if (!frame?.wall) return;
    this.#describe(frame, frame.wall);
    this.#draw();
  }

  /** @param {number} seat */
  #select(seat) {
    const frame = this.#frame;
    if (!frame?.wall || seat < 0 || seat >= frame.wall.states.length) return;
    if (!frame.chosen)
      send({ type: "choose-lane", lane: frame.lanes.findIndex(({ run }) => run === frame.run) });
    this.#asked = { seat, command: send({ type: "look", seat }) };
  }

  /** @param {Frame} frame @param {Wall} wall */
  #describe(frame, wall) {
    const { agent, lanes, rate, moving, chosen } = frame;
    const [seats, seat] = [wall.states.length, wall.selected];
    const noun = agent.asynchronous ? "worker" : "environment";
    const title = `${seats} ${noun}${seats > 1 ? "s" : ""}`;
    setText(this.#title, lanes.length > 1 ? `${agent.title}: ${title}` : title);
    const pace = `${count(Number(rate.toPrecision(rate < 10 ? 1 : 2)))} steps/s in all`;
    setText(this.#pace, !moving ? "" : rate > 0 ? pace : frame.steps ? "" : "starting…");
    setText(
      this.#note,
      agent.asynchronous
        ? "None waits, so gradients go stale and no run replays exactly."
        : wall.staleness[seat]
          ? "They step together, and play on while each update is worked out."
          : "They step together for one update, so no gradient is stale.",
    );
    const who = `${noun[0].toUpperCase()}${noun.slice(1)} ${seat + 1}`;
    const [value, advantage] = [wall.value, wall.advantage].map((each) =>
      each === null ? "–" : steady(Number(each)),
    );
    const learned = agent.samples
      ? `V(s) ${value} · advantage ${advantage}`
      : `max Q ${value} · error ${advantage}`;
    const [, , ...habits] = wordsOf(frame, wall, seat);
    const score = `score ${number(wall.scores[seat], 3)}`;
    setShown(this.#reading, chosen);
    setText(
      this.#lines[0],
      `${who}: ${score} · ${"entropy ".repeat(Number(agent.samples))}${habits.join(" · ")}`,
    );
    setText(this.#lines[1], learned);
    const aria = {
      ariaLabel: `The ${noun} to follow`,
      ariaValueMin: "1",
      ariaValueMax: String(seats),
      ariaValueNow: String(seat + 1),
    };
    for (const [name, text] of Object.entries(aria))
      if (Reflect.get(this.#canvas, name) !== text) Reflect.set(this.#canvas, name, text);
  }

  #draw() {
    const [frame, room] = [this.#frame, this.#room];
    if (!frame?.wall || room.width === 0 || this.#decoding) return;
    if (frame.run !== this.#strip.run || !sameBytes(frame.wall_png, this.#strip.png)) {
      this.#decode(frame);
      return;
    }
    this.#paint(frame, frame.wall);
  }

  /** @param {Frame} frame @param {Wall} wall */
  #paint(frame, wall) {
    const pen = new Pen(this.#canvas, this.#room.width, this.#room.height);
    this.#tiling = drawWall(pen, frame, wall, this.#strip.image, this.#room);
  }

  /** @param {Frame} frame */
  async #decode(frame) {
    const { run, wall, wall_png: png } = frame;
    this.#decoding = true;
    const image = png?.length
      ? await createImageBitmap(new Blob([png.slice()])).catch(() => null)
      : null;
    this.#strip.image?.close();
    [this.#strip, this.#decoding] = [{ run, png, image }, false];
    if (wall) this.#paint(frame, wall);
    if (frame !== this.#frame) this.#draw();
  }
}
