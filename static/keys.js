/** The keyboard, and a presentation clicker. The page lists the keys under "Keys". */

import { beginStroke } from "./brushes.js";
import { findButton } from "./dom.js";
import { isPresenting, present } from "./lessons/presenting.js";
import { send } from "./link.js";
import { HEADINGS, stateName } from "./protocol.js";

/**
 * @import {BrushBar} from "./brushes.js"
 * @import {WorldView} from "./world-view.js"
 */

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const TAKING_ARROWS = "input, q-table, backup-tree, lesson-panel .page:focus-visible";
/** @type {Record<string, ["lesson-next" | "lesson-previous", string]>} */
const TURNS = {
  ArrowRight: ["lesson-next", "drive"],
  ArrowLeft: ["lesson-previous", "drive"],
  " ": ["lesson-next", "play"],
};
/** By arrow. Up and down both keep still. */
const HEADING_OF_ARROW = [0, 1, 0, -1];

/** @param {WorldView} view @param {BrushBar} brushes */
export function followKeys(view, brushes) {
  /** @param {string} name */
  const press = (name) => findButton(document, name).click();

  /** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
  function meaningOf({ key, shiftKey, target }) {
    const { frame, cursor } = view;
    const within = (/** @type {string} */ selector) =>
      target instanceof Element && target.matches(selector);
    if (!frame || document.querySelector("dialog[open]")) return;
    const here = cursor ?? frame.position?.state ?? frame.world.first;
    const choices = frame.position?.choices ?? [];
    const asked = document.querySelector(
      "teacher-poll:not([hidden]) [name=poll-reveal]:not([hidden])",
    );
    if (asked && key === "PageDown") return () => press("poll-reveal");
    if (frame.lesson && key === "PageDown") return () => send({ type: "lesson-next" });
    if (frame.lesson && key === "PageUp") return () => send({ type: "lesson-previous" });
    if (key === "PageDown") return () => press(frame.withheld ? "reveal" : "step");
    if (key === "PageUp") return () => press("back");
    if (key === "Escape" && !document.querySelector(":popover-open:not(#waiting)")) {
      return () => {
        if (isPresenting()) present(false);
        brushes.choose(null);
        view.card.close();
      };
    }
    if (within("input:not([type=range], [type=checkbox]), select, textarea")) return;

    if (key.toLowerCase() === "f") return () => present(!isPresenting());

    // Some clickers send these. In Present they turn the page, unless the step has a use for them.
    const [turning, use] = TURNS[key] ?? [];
    const free = frame.lesson && use && isPresenting() && !frame.lesson.controls.includes(use);
    if (free && turning && !within("button, input")) return () => send({ type: turning });

    const direction = ARROWS.indexOf(key);
    if (direction >= 0 && !frame.game && !within(TAKING_ARROWS)) {
      if (brushes.brush === "policy" && !shiftKey) {
        const name = `policy.${stateName(frame.world, here)}`;
        return () => send({ type: "set", name, value: frame.world.actions[direction] });
      }
      const named = choices.find((name) => HEADINGS.get(name) === HEADING_OF_ARROW[direction]);
      const action = choices.length === 1 ? choices[0] : view.board ? choices[direction] : named;
      if (action && !shiftKey) return () => send({ type: "move", action });
      if (frame.screen) return;
      return () => {
        view.card.unpin();
        view.canvas.focus({ preventScroll: true });
        const state = view.picture?.beside(here, direction) ?? here;
        view.bringIntoSight(state);
        view.pointAt(state, !brushes.brush);
      };
    }
    // Digits take the actions in order, and 0 is the tenth.
    const numbered = /^[0-9]$/.test(key) && choices[(Number(key) + 9) % 10];
    if (numbered) return () => send({ type: "move", action: numbered });
    if (key === " " && !within("button, summary, [type=checkbox]")) return () => press("play");
    if (frame.game && key.toLowerCase() !== "e") return;
    if (frame.screen && /^(p|enter)$/i.test(key)) return; // it has no state to point at
    if (key === "Enter" && within("canvas")) {
      const [brush, point] = [brushes.brush, view.picture?.at(here)];
      if (brush && point) return () => beginStroke(view, brush, point).finish(point);
      return () => {
        view.pointAt(here);
        view.card.pin(true);
      };
    }
    return {
      e: () => press("episode"),
      "+": () => view.zoom(2),
      "=": () => view.zoom(2),
      "-": () => view.zoom(0.5),
      h: () => press("hide_results"),
      p: () => {
        send({ type: "place", state: here });
        view.card.close();
      },
    }[key.toLowerCase()];
  }

  document.onkeydown = (event) => {
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    const action = taken ? undefined : meaningOf(event);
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
    ["click", "button, summary, input[type=range], input[type=checkbox]"],
    ["change", "select"],
  ]) {
    document.addEventListener(type, () => {
      const focused = document.activeElement;
      if (byPointer && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
    });
  }
}
