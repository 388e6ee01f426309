/** The agent's table, as a table. Only the rows in sight exist, so it suits any size of world. */

import { element, find, setShown } from "./dom.js";
import { brief } from "./format.js";
import { onFrame } from "./link.js";
import { isRacing, Kind, stateName } from "./protocol.js";

/** @import {Frame} from "./protocol.js" */

const ROW_REMS = 2.3;
const RACING_REFRESH_MS = 200;

export class QTable extends HTMLElement {
  #sheet = find(this, "div", HTMLElement);
  /** @type {Frame | undefined} */
  #frame;
  #shownAt = 0;

  connectedCallback() {
    this.onscroll = () => this.#show(false);
    new ResizeObserver(() => this.#show(false)).observe(this);
    onFrame((frame) => {
      const stepped = frame.steps !== this.#frame?.steps || this.hidden !== false;
      this.#frame = frame;
      setShown(this, frame.look.table);
      if (isRacing(frame) && performance.now() < this.#shownAt + RACING_REFRESH_MS) return;
      this.#show(stepped && !isRacing(frame));
    });
  }

  /** @param {boolean} follow whether to scroll to the row being updated */
  #show(follow) {
    const frame = this.#frame;
    if (!frame?.look.table) return;
    this.#shownAt = performance.now();
    const states = [...frame.kinds.keys()].filter((state) => frame.kinds[state] < Kind.WALL);
    const height =
      ROW_REMS * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    this.#sheet.style.height = `${(states.length + 1) * height + 1}px`;

    const updated = states.indexOf(frame.updates.at(-1)?.state ?? -1) * height;
    if (
      follow &&
      updated >= 0 &&
      (updated < this.scrollTop || updated + 2 * height > this.scrollTop + this.clientHeight)
    ) {
      this.scrollTop = updated - this.clientHeight / 2 + height;
    }
    const first = Math.floor(this.scrollTop / height);
    const inSight = states.slice(first, first + Math.ceil(this.clientHeight / height));
    this.#sheet.style.paddingTop = `${first * height}px`;
    this.#sheet.style.paddingBottom = `${(states.length - first - inSight.length) * height}px`;

    const headings = ["state", ...(frame.agent.learns_q ? frame.world.actions : ["V"])];
    find(this, "thead", HTMLElement).replaceChildren(
      element("tr", "", ...headings.map((text) => element("th", "", text))),
    );
    find(this, "tbody", HTMLElement).replaceChildren(
      ...inSight.map((state) => rowOf(frame, state)),
    );
  }
}

/** @param {Frame} frame @param {number} state */
function rowOf(frame, state) {
  const columns = frame.agent.learns_q ? frame.world.actions.length : 1;
  const values = [...(frame.entries?.subarray(state * columns, (state + 1) * columns) ?? [])];
  const updates = isRacing(frame) ? [] : frame.updates;
  const written = updates.filter((update) => update.state === state);
  const read = updates.find((update) => update.next_state === state && !update.ended);
  const best = Math.max(...values);
  const cells = values.map((value, action) => {
    const cell = element("td", "", brief(value, 6));
    cell.classList.toggle("best", value === best && values.some((other) => other < best));
    cell.classList.toggle(
      "updated",
      written.some((update) => (update.action ?? 0) === action),
    );
    cell.classList.toggle("read", action === (read?.next_action ?? values.indexOf(best)));
    return cell;
  });
  const row = element("tr", "", element("th", "", stateName(frame.world, state)), ...cells);
  row.classList.toggle("updated", written.length > 0);
  row.classList.toggle("next", read !== undefined);
  return row;
}
