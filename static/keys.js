/** The keyboard, and a presentation clicker. The page lists the keys under "Keys". */

import { findButton } from "./dom.js";
import { send } from "./link.js";

/**
 * @import {BrushBar} from "./toolbar.js"
 * @import {WorldView} from "./world-view.js"
 */

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/** @param {WorldView} view @param {BrushBar} brushes */
export function followKeys(view, brushes) {
  /** @param {string} name */
  const press = (name) => findButton(document, name).click();

  /** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
  function meaningOf({ key, shiftKey, target }) {
    const { frame, cursor } = view;
    const within = (/** @type {string} */ selector) =>
      target instanceof Element && target.matches(selector);
    if (!frame) return;
    if (key === "PageDown") return () => press(frame.withheld ? "reveal" : "step");
    if (key === "Escape" && !document.querySelector(":popover-open")) {
      return () => {
        brushes.choose(null);
        view.card.close();
      };
    }
    if (within("input[type=number], select")) return;

    const direction = ARROWS.indexOf(key);
    if (direction >= 0 && !within("input, q-table")) {
      if (!shiftKey) return () => send({ type: "move", action: frame.world.actions[direction] });
      return () => {
        view.card.unpin();
        view.canvas.focus({ preventScroll: true });
        view.pointAt(view.board.beside(cursor ?? frame.state, direction), !brushes.brush);
      };
    }
    if (key === " " && !within("button, summary")) return () => press("play");
    if (key === "Enter" && within("canvas")) {
      const [state, brush] = [cursor ?? frame.state, brushes.brush];
      if (brush) return () => send({ type: "paint", states: [state], brush });
      return () => {
        view.pointAt(state);
        view.card.pin(true);
      };
    }
    return {
      e: () => press("episode"),
      h: () => press("hide_results"),
      p: () => {
        send({ type: "place", state: cursor ?? frame.state });
        view.card.close();
      },
    }[key.toLowerCase()];
  }

  document.onkeydown = (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : meaningOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  };

  // A control that was used with the mouse gives the keys back, so that arrows drive the agent.
  let byPointer = false;
  document.addEventListener("pointerdown", () => {
    byPointer = true;
  });
  document.addEventListener("keydown", () => {
    byPointer = false;
  });
  for (const [type, controls] of [
    ["click", "button, summary, input[type=range]"],
    ["change", "select"],
  ]) {
    document.addEventListener(type, () => {
      const focused = document.activeElement;
      if (byPointer && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
    });
  }
}
