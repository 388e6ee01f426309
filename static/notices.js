/** Messages over the page: one that lasts as long as its cause, and one that passes. */

import { find, setShown, setText } from "./dom.js";

const lasting = find(document, "notice-board .lasting", HTMLElement);
const passing = find(document, "notice-board .passing", HTMLElement);
let timer = 0;

// Whatever the person does next, the complaint has been read.
for (const type of ["pointerdown", "input", "drop", "hashchange"])
  window.addEventListener(type, () => setShown(passing, false));

/** Only a plain word is changed: `mine.toml` and `max_steps` keep their spelling. @param {string} text */
function capitalised(text) {
  return text.replace(/^[a-z](?=[a-z']*,? )/, (letter) => letter.toUpperCase());
}

/** @param {string} text empty once there is nothing to say */
export function announce(text) {
  setText(lasting, text);
  setShown(lasting, text !== "");
}

/** @param {string} text */
export function complain(text) {
  setText(passing, capitalised(text));
  setShown(passing, true);
  clearTimeout(timer);
  timer = setTimeout(() => setShown(passing, false), 4000 + 60 * text.length);
}
