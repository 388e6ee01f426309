/** A bar along the top of the page, for as long as something that was asked for is on its way. */

import { find } from "./dom.js";

/** A quicker answer is its own sign, and a bar would only flicker. */
const PATIENCE_MS = 50;

/** A popover, so that it lies over any dialog. */
const bar = find(document, "#waiting", HTMLElement);
/** @type {Set<Promise<unknown>>} */
const overdue = new Set();

/** @template T @param {Promise<T>} work */
export async function waitFor(work) {
  const timer = setTimeout(() => {
    overdue.add(work);
    bar.showPopover();
  }, PATIENCE_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (overdue.delete(work) && overdue.size === 0) bar.hidePopover();
  }
}

/** For work that holds up the page, and so could not raise the bar once begun. @template T @param {() => Promise<T>} work */
export async function behindTheBar(work) {
  bar.showPopover();
  const painted = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const done = painted.then(work);
  overdue.add(done);
  return waitFor(done);
}
