/** The four frames that the network sees. */

import { find, setShown, setText } from "../dom.js";
import { onFrame } from "../link.js";
import { paintSaliency, paintStack, sameBytes } from "./pixels.js";

export class SeenFrames extends HTMLElement {
  connectedCallback() {
    const canvases = [...this.querySelectorAll("canvas")].filter(({ className }) => !className);
    const overlay = find(this, ".saliency", HTMLCanvasElement);
    const note = find(this, "small", HTMLElement);
    /** @type {Uint8Array | undefined} */
    let shown;
    onFrame(({ game, seen, saliency }) => {
      if (!game) return;
      const { rows, columns } = game;
      setText(note, `Four frames of ${columns ? `${rows}×${columns}` : "128 bytes"}, newest last`);
      // Memory has no place on the screen, so its saliency goes on the newest bytes.
      setShown(overlay, Boolean(saliency) && !columns);
      if (saliency && !columns) paintSaliency(overlay, saliency, columns);
      if (sameBytes(seen, shown)) return;
      shown = seen;
      paintStack(canvases, seen ?? new Uint8Array(4 * (rows * columns || 128)), columns);
    });
  }
}
