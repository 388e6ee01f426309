/** The theme's colours, for drawing. They are defined in `theme.css`. */

import { findButton } from "./dom.js";

const NAMES = /** @type {const} */ ([
  "paper",
  "panel",
  "ink",
  "muted",
  "line",
  "accent",
  "danger",
  "negative",
  "zero",
  "positive",
  "wall",
  "grid",
  "goal",
  "pit",
  "reward",
  "next",
  "lane-0",
  "lane-1",
  "lane-2",
  "lane-3",
]);
const STEPS = 64;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {(() => void)[]} */
const listeners = [];
/** @type {number[][]} */
let ramp = [];
let packedRamp = new Uint32Array();

export const colours = /** @type {Record<typeof NAMES[number] | "font", string>} */ ({});

/** @param {number} lane */
export function laneColour(lane) {
  return [colours["lane-0"], colours["lane-1"], colours["lane-2"], colours["lane-3"]][lane];
}

/** @param {() => void} listener */
export function onThemeChange(listener) {
  listeners.push(listener);
}

/** Red, green and blue on the diverging scale. @param {number} share from −1 to 1; clipped */
export function shade(share) {
  return ramp[stepOf(share)];
}

/** The same as one pixel of an `ImageData`. @param {number} share */
export function packedShade(share) {
  return packedRamp[stepOf(share)];
}

/** @param {number[]} rgb */
export function packed([red, green, blue]) {
  return 0xff000000 | (blue << 16) | (green << 8) | red;
}

/** @param {number} share */
function stepOf(share) {
  return (STEPS + 0.5 + STEPS * (share > 1 ? 1 : share < -1 ? -1 : share || 0)) | 0;
}

/** @param {string} colour as the browser computes it */
export function channels(colour) {
  return (colour.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
}

export function followTheme() {
  findButton(document, "theme").onclick = () => {
    localStorage.setItem(
      "theme",
      document.documentElement.dataset.theme === "dark" ? "light" : "dark",
    );
    applyTheme();
  };
  prefersDark.onchange = applyTheme;
  applyTheme();
}

function applyTheme() {
  const theme = localStorage.getItem("theme") ?? (prefersDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  const probe = document.body.appendChild(document.createElement("i"));
  for (const name of NAMES) {
    probe.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(probe).color;
  }
  colours.font = getComputedStyle(probe).fontFamily;
  probe.remove();

  const [negative, zero, positive] = [colours.negative, colours.zero, colours.positive].map(
    channels,
  );
  ramp = Array.from({ length: 2 * STEPS + 1 }, (_, n) => {
    const [end, share] = [n < STEPS ? negative : positive, Math.abs(n / STEPS - 1)];
    return zero.map((channel, c) => Math.round(channel + share * (end[c] - channel)));
  });
  packedRamp = Uint32Array.from(ramp, packed);
  for (const listener of listeners) listener();
}
