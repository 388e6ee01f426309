/** The transitions of the latest batch that the network got most wrong, with their arithmetic. */

import { find, setShown, setText } from "../dom.js";
import { onFrame } from "../link.js";
import { paintStack } from "./pixels.js";

export class LargestErrors extends HTMLElement {
  connectedCallback() {
    const rows = [...find(this, "tbody", HTMLTableSectionElement).rows];
    let shown = "";
    onFrame(({ game, mistake_frames = new Uint8Array() }) => {
      const content = JSON.stringify(game?.mistakes);
      if (!game || content === shown) return;
      shown = content;
      const { mistakes, columns } = game;
      const length = mistake_frames.length / mistakes.length;
      setShown(find(this, ".excuse", HTMLElement), mistakes.length === 0);
      for (const [n, row] of rows.entries()) {
        row.classList.toggle("blank", n >= mistakes.length);
        if (n >= mistakes.length) continue;
        const { action, sum, q, error } = mistakes[n];
        const stack = mistake_frames.subarray(n * length, (n + 1) * length);
        paintStack([...row.querySelectorAll("canvas")], stack, columns);
        for (const [column, text] of [action, sum, q, error].entries())
          setText(row.cells[column + 1], text);
      }
    });
  }
}
