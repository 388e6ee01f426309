/** What the mouse or a finger does on the world: inspect, edit, paint, pan, or carry the agent. */

import { beginStroke } from "./brushes.js";
import { send } from "./link.js";

/**
 * @import {BrushBar} from "./brushes.js"
 * @import {Point} from "./pen.js"
 * @import {WorldView} from "./world-view.js"
 */

const CLICK_SLACK = 5;

/** @param {WorldView} view @param {BrushBar} brushes */
export function followPointer(view, brushes) {
  const { canvas, card } = view;
  /** Where the button went down or, while panning, where the pointer last was. @type {Point | null} */
  let held = null;
  /** @type {ReturnType<typeof beginStroke> | null} */
  let stroke = null;
  let panning = false;

  /** @type {(event: MouseEvent) => Point} */
  const pointOf = (event) => [event.offsetX, event.offsetY];
  /** @type {(point: Point) => number | null} */
  const stateAt = (point) => view.picture?.stateAt(point) ?? null;
  /** @type {(point: Point) => string | null | undefined} */
  const choiceAt = (point) => (view.frame?.agent.parallel ? null : view.picture?.choiceAt?.(point));

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held = pointOf(event);
    if (brushes.brush) stroke = beginStroke(view, brushes.brush, held);
  };

  canvas.onpointermove = (event) => {
    const point = pointOf(event);
    const [state, agent] = [
      stateAt(point),
      view.frame?.agent.parallel ? undefined : view.frame?.position?.state,
    ];
    if (stroke) stroke.moveTo(point);
    else if (held && !panning && (view.carried || stateAt(held) === agent)) {
      if (view.carried || state !== agent) view.carried = point;
      card.unpin();
      view.redraw();
    } else if (held && view.zoomed) {
      /** @type {Point} */
      const by = [point[0] - held[0], point[1] - held[1]];
      panning ||= Math.hypot(...by) > CLICK_SLACK;
      if (panning) {
        held = point;
        card.unpin();
        view.pan(by);
      }
    }
    if (!card.pinned)
      view.pointAt(panning ? null : state, !brushes.brush && !view.carried && !choiceAt(point));
  };

  canvas.onpointerup = (event) => {
    const point = pointOf(event);
    const [state, action] = [stateAt(point), choiceAt(point)];
    if (stroke) stroke.finish(point);
    else if (view.carried) {
      if (state !== null) send({ type: "place", state });
    } else if (held && action) send({ type: "move", action });
    else if (held && !panning) {
      view.pointAt(state);
      if (state === null) card.unpin();
      else card.pin(event.pointerType === "mouse");
    }
    letGo();
  };

  function letGo() {
    held = stroke = view.carried = null;
    panning = false;
    view.redraw();
  }
  canvas.onpointercancel = letGo;
  canvas.addEventListener("pointerleave", () => card.pinned || view.pointAt(null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      const factor = 2 ** (-event.deltaY / (event.deltaMode ? 8 : event.ctrlKey ? 60 : 240));
      if (view.zoom(factor, pointOf(event))) event.preventDefault();
    },
    { passive: false },
  );

  card.addEventListener("close", () => view.pointAt(null));
  brushes.addEventListener("choose", () => {
    view.anchor = null;
    view.redraw();
    card.close();
  });
}
