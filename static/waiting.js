/** A bar along the top of the page, for as long as something that was asked for is on its way. */

import { find } from "./dom.js";

/** A quicker answer is its own sign, and a bar would only flicker. */
const PATIENCE_MS = 50;

/** A popover, so that it lies over any dialog. */
const bar = find(document, "#waiting", HTMLElement);
/** @type {Set<Promise<unknown>>} */
const overdue = new Set();

/**
 * @template T @param {Promise<T>} work
 * @param {boolean} heavy whether it may hold up the page, which could then not raise the bar
 */
export async function waitFor(work, heavy = false) {
  const raise = () => {
    overdue.add(work);
    bar.showPopover();
  };
  if (heavy) raise();
  const timer = setTimeout(raise, PATIENCE_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (overdue.delete(work) && overdue.size === 0) bar.hidePopover();
  }
}

/** Settles once the page has been painted. */
export function painted() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
