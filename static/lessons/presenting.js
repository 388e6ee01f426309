/** Present: the whole screen, in large type, for the picture and any lesson's step. */

import { findButton } from "../dom.js";

const KEY = "presenting";

export function isPresenting() {
  return document.documentElement.classList.contains(KEY);
}

/** @param {boolean} on */
export function present(on) {
  show(on);
  // Where the browser has no full screen, as on an iPhone, the rest is still worth having.
  if (on) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

export function followPresenting() {
  findButton(document, "present").onclick = () => present(true);
  findButton(document, "stop-presenting").onclick = () => present(false);
  // The browser keeps Esc to itself in full screen.
  document.onfullscreenchange = () => document.fullscreenElement || show(false);
  show(sessionStorage.getItem(KEY) === "true");
}

/** @param {boolean} on */
function show(on) {
  sessionStorage.setItem(KEY, String(on));
  document.documentElement.classList.toggle(KEY, on);
}
