/** The keys that mean something of their own in a game. The others are in `keys.js`. */

import { findButton } from "../dom.js";
import { onFrame, send } from "../link.js";

/** @type {Record<string, string | undefined>} */
const POSITIONS = {
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
  x: "fire",
};
const TYPING = "input:not([type=range], [type=checkbox]), select, textarea";

/** @param {import("./hand.js").Hand} hand */
export function followGameKeys(hand) {
  let inGame = false;
  onFrame(({ game }) => {
    inGame = game !== null;
  });

  /** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
  function meaningOf({ key, code, target, repeat }) {
    const within = (/** @type {string} */ selector) =>
      target instanceof Element && target.matches(selector);
    if (within(TYPING) || document.querySelector("dialog[open]")) return;
    const action = POSITIONS[key.toLowerCase()];
    if (action && hand.steering) return () => hand.hold(code, action);
    if (action && !within("[type=range], [role=slider]"))
      return () => send({ type: "move", action });
    if (key === "Escape" && hand.taken && !document.querySelector(":popover-open:not(#waiting)"))
      return () => hand.take(false);
    const name = { j: "take", s: "saliency" }[key.toLowerCase()];
    if (name) return () => repeat || findButton(document, name).click();
  }

  // It listens first, so that the page's other keys can leave alone what it has taken.
  document.addEventListener(
    "keydown",
    (event) => {
      const plain = event.key && !(event.ctrlKey || event.metaKey || event.altKey);
      const action = inGame && plain ? meaningOf(event) : undefined;
      if (!action) return;
      event.preventDefault();
      action();
    },
    { capture: true },
  );
  document.addEventListener("keyup", ({ code }) => hand.release(code));
}
