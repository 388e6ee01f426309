/** The game on show, with its score. It is the one part of the page that follows every frame. */

import { find, findButton, setShown, setText } from "../dom.js";
import { count, number } from "../format.js";
import { hint, onEveryFrame, onFrame, send } from "../link.js";
import { LATEST } from "../protocol.js";
import { bindToggle } from "../toolbar.js";
import { decoded, paintSaliency, sameBytes } from "./pixels.js";

/** @import {Frame, Game} from "../protocol.js" */

export class GameScreen extends HTMLElement {
  #picture = find(this, "canvas.picture", HTMLCanvasElement);
  #overlay = find(this, "canvas.saliency", HTMLCanvasElement);
  #waiting = find(this, ".waiting", HTMLElement);
  #key = find(this, ".key", HTMLElement);
  #caption = find(this, ".caption", HTMLElement);
  /** The newest frame, until its picture is being decoded. @type {Frame | null} */
  #next = null;
  /** The frame whose picture is on show. @type {Frame | null} */
  #shown = null;
  #decoding = false;

  connectedCallback() {
    bindToggle(this, "saliency");
    onEveryFrame((frame) => {
      if (!frame.game) return;
      this.#next = frame;
      if (!this.#decoding) this.#catchUp();
    });
    onFrame((frame) => {
      document.body.classList.toggle("atari", frame.game !== null);
      document.body.classList.toggle("parallel", frame.agent.parallel);
      if (frame.game) this.#describe(frame, frame.game);
    });
    findButton(this, "latest").onclick = () => send({ type: "seek", step: LATEST });
  }

  async #catchUp() {
    this.#decoding = true;
    for (let frame = this.#next; frame; frame = this.#next) {
      this.#next = null;
      const { png, saliency, game } = frame;
      if (png && !sameBytes(png, this.#shown?.png)) await this.#paint(png);
      const overlaid = Boolean(saliency && game?.columns);
      if (saliency && overlaid && !sameBytes(saliency, this.#shown?.saliency))
        paintSaliency(this.#overlay, saliency, game?.columns ?? 0);
      setShown(this.#overlay, overlaid);
      setShown(this.#picture, png !== undefined);
      setShown(this.#waiting, png === undefined);
      this.#shown = frame;
    }
    this.#decoding = false;
  }

  /** @param {Uint8Array} png */
  async #paint(png) {
    const image = await decoded(png).catch(() => null);
    if (!image) return;
    const canvas = this.#picture;
    const [width, height] =
      image instanceof ImageBitmap
        ? [image.width, image.height]
        : [image.displayWidth, image.displayHeight];
    if (canvas.width !== width || canvas.height !== height) {
      [canvas.width, canvas.height] = [width, height];
      this.style.setProperty("--shape", String(width / height));
    }
    canvas.getContext("2d", { alpha: false })?.drawImage(image, 0, 0);
    image.close();
  }

  /** @param {Frame} frame @param {Game} game */
  #describe({ look, world, agent }, game) {
    const readings = {
      score: number(game.score, 7),
      rewards: number(Number(game.rewards.toFixed(2)), 4),
      lives: game.lives ? String(game.lives) : null,
      last: game.last_score === null ? null : number(game.last_score, 7),
    };
    for (const [name, text] of Object.entries(readings)) {
      const reading = find(this, `[data-reading=${name}]`, HTMLElement);
      setShown(reading, text !== null);
      setText(find(reading, "dd, b", HTMLElement), text ?? "");
    }
    const label = `${world.name}, the game on show`;
    if (this.#picture.ariaLabel !== label) this.#picture.ariaLabel = label;
    setShown(find(this, ".younger", HTMLElement), game.younger !== null);
    setText(find(this, ".younger b", HTMLElement), count(game.younger ?? 0));
    setShown(this.#key, look.saliency && !game.by_hand);
    setShown(this.#caption, !look.saliency || game.by_hand);
    const [value, part] = [
      agent.samples ? "V" : "max Q",
      game.columns ? "pixel" : "byte of memory",
    ];
    setText(find(this.#key, "span", HTMLElement), `How much ${value} owes to each ${part}`);
    setText(
      this.#caption,
      game.by_hand
        ? hint("Arrow keys move and X fires, or hold the drawn joystick.")
        : `It learns from ${game.games} other games. This one is only for show.`,
    );
  }
}
