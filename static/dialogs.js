/** What the modal dialogs have in common. */

import { findButton } from "./dom.js";

/** Its Cancel button closes it, and so does a click outside. @param {HTMLDialogElement} dialog */
export function makeDismissible(dialog) {
  findButton(dialog, "cancel").onclick = () => dialog.close();
  // A drag that selects text may end outside, so it is where the press began that counts.
  let beganOutside = false;
  dialog.addEventListener("pointerdown", ({ target }) => {
    beganOutside = target === dialog;
  });
  dialog.addEventListener("click", ({ target }) => {
    if (beganOutside && target === dialog) dialog.close();
  });
}
