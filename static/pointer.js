/** What the mouse or a finger does on the world: inspect, edit, paint, or carry the agent. */

import { send } from "./link.js";

/**
 * @import {Point} from "./pen.js"
 * @import {BrushBar} from "./toolbar.js"
 * @import {WorldView} from "./world-view.js"
 */

/** @param {WorldView} view @param {BrushBar} brushes */
export function followPointer(view, brushes) {
  const { canvas, card } = view;
  /** Where the button went down or, while painting, where the stroke has got to. @type {Point | null} */
  let held = null;
  /** @type {number | null} */
  let lastPainted = null;

  /** A quick hand skips cells, so paint all along the line. @param {Point} from @param {Point} to @param {string} brush */
  function stroke(from, to, brush) {
    const parts =
      brush === "start"
        ? 0
        : Math.ceil((2 * Math.hypot(to[0] - from[0], to[1] - from[1])) / view.board.size);
    const states = [];
    for (let n = parts; n >= 0; n--) {
      const back = parts && n / parts;
      const state = view.board.stateAt([
        to[0] + back * (from[0] - to[0]),
        to[1] + back * (from[1] - to[1]),
      ]);
      if (state !== null && state !== lastPainted) states.push(state);
      lastPainted = state;
    }
    if (states.length) send({ type: "paint", states, brush });
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    [held, lastPainted] = [[event.offsetX, event.offsetY], null];
    if (brushes.brush) stroke(held, held, brushes.brush);
  };

  canvas.onpointermove = (event) => {
    /** @type {Point} */
    const point = [event.offsetX, event.offsetY];
    const state = view.board.stateAt(point);
    if (held && brushes.brush) {
      stroke(held, point, brushes.brush);
      held = point;
    } else if (
      held &&
      (view.carried ||
        (view.board.stateAt(held) === view.frame?.state && state !== view.frame.state))
    ) {
      view.carried = point;
      card.unpin();
      view.redraw();
    }
    if (!card.pinned) view.pointAt(state, !brushes.brush && !view.carried);
  };

  canvas.onpointerup = (event) => {
    const state = view.board.stateAt([event.offsetX, event.offsetY]);
    if (view.carried && state !== null) send({ type: "place", state });
    else if (held && !brushes.brush) {
      view.pointAt(state);
      if (state === null) card.unpin();
      else card.pin(event.pointerType === "mouse");
    }
    letGo();
  };

  function letGo() {
    held = view.carried = null;
    view.redraw();
  }
  canvas.onpointercancel = letGo;
  canvas.onpointerleave = () => card.pinned || view.pointAt(null);

  card.addEventListener("close", () => view.pointAt(null));
  brushes.addEventListener("click", () => card.close());
}
