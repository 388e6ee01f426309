/** The agent's table, as a table. Only the rows in sight exist, so it suits any size of world. */

import { element, find, setShown } from "./dom.js";
import { brief } from "./format.js";
import { onFrame, send } from "./link.js";
import { isRacing } from "./protocol.js";

/** @import {Frame, Row} from "./protocol.js" */

const ROW_REMS = 2.3;
const MOST_PIXELS = 8_000_000;
const RACING_REFRESH_MS = 200;

export class QTable extends HTMLElement {
  #paper = find(this, "div", HTMLElement);
  /** Pixels of scrolling to a row. Browsers cap an element's height, so in a vast table it is less than a row's. */
  #pitch = 1;
  #asked = 0;
  #steps = -1;
  #shownAt = 0;

  connectedCallback() {
    this.onscroll = () => {
      const table_row = Math.floor(this.scrollTop / this.#pitch);
      if (table_row !== this.#asked) send({ type: "look", table_row });
      [this.#asked, this.#shownAt] = [table_row, 0];
    };
    onFrame((frame) => {
      const stepped = frame.steps !== this.#steps || this.hidden !== false;
      this.#steps = frame.steps;
      setShown(this, frame.sheet !== null);
      if (isRacing(frame) && performance.now() < this.#shownAt + RACING_REFRESH_MS) return;
      this.#show(frame, stepped && !isRacing(frame));
    });
  }

  /** @param {Frame} frame @param {boolean} follow whether to scroll to the row being updated */
  #show(frame, follow) {
    const { sheet } = frame;
    if (!sheet) return;
    this.#shownAt = performance.now();
    const height =
      ROW_REMS * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    this.#pitch = Math.min(height, MOST_PIXELS / sheet.total);
    const below = sheet.total - sheet.first - sheet.rows.length;
    this.#paper.style.padding = `${sheet.first * this.#pitch}px 0 ${below * this.#pitch}px`;
    this.#paper.style.minWidth = `${4.1 * (sheet.headings.length + 1)}em`;
    const headings = ["state", ...sheet.headings].map((text) => element("th", "", text));
    find(this, "thead", HTMLElement).replaceChildren(element("tr", "", ...headings));
    find(this, "tbody", HTMLElement).replaceChildren(...sheet.rows.map((row) => rowOf(frame, row)));

    const top = (sheet.followed ?? 0) * this.#pitch;
    const hidden = top < this.scrollTop || top + 2 * height > this.scrollTop + this.clientHeight;
    if (follow && sheet.followed !== null && hidden)
      this.scrollTop = top - (this.#pitch * this.clientHeight) / height / 2 + this.#pitch;
  }
}

/** @param {Frame} frame @param {Row} row */
function rowOf(frame, [state, name, entries]) {
  const updates = isRacing(frame) ? [] : frame.working.updates;
  const written = updates.map((update) => update.written).filter((entry) => entry.state === state);
  const read = updates.flatMap((update) => update.read).find((entry) => entry.state === state);
  const values = entries.flatMap((entry) => (entry ? [entry[1]] : []));
  const best = Math.max(...values);
  const cells = entries.map((entry) => {
    if (!entry) return element("td", "");
    const [slot, value] = entry;
    const cell = element("td", "", brief(value, 6));
    cell.classList.toggle("best", value === best && values.some((other) => other < best));
    cell.classList.toggle(
      "updated",
      written.some((each) => (each.slot ?? slot) === slot),
    );
    cell.classList.toggle("read", read?.slot === null ? value === best : read?.slot === slot);
    return cell;
  });
  const row = element("tr", "", element("th", "", name), ...cells);
  row.classList.toggle("updated", written.length > 0);
  row.classList.toggle("next", read !== undefined);
  return row;
}
