/** One cell's learned and exact values. Pinned by a click, it also edits the cell. */

import { element, find, findButton, setShown, setText } from "./dom.js";
import { Field } from "./field.js";
import { count, number } from "./format.js";
import { send } from "./link.js";
import { Kind, stateName } from "./protocol.js";

/**
 * @import {Board} from "./board.js"
 * @import {Frame, Inspection} from "./protocol.js"
 */

const GAP = 8;
const ABOUT = {
  [Kind.WALL]: "a wall",
  [Kind.GOAL]: "ends the episode",
  [Kind.PIT]: "ends the episode",
  [Kind.JUMP]: "sends the agent away",
};

export class CellCard extends HTMLElement {
  /** @type {number | null} */
  state = null;
  #input = find(this, "input", HTMLInputElement);
  #reward = new Field(this.#input);
  #place = findButton(this, "place");
  /** Set by the first frame that describes `state`. @type {(() => void) | undefined} */
  #refresh;

  connectedCallback() {
    findButton(this, "close").onclick = () => this.close();
    find(this, "form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      this.close();
    };
    this.#place.onclick = () => {
      if (this.state !== null) send({ type: "place", state: this.state });
      this.close();
    };
  }

  get pinned() {
    return this.classList.contains("pinned");
  }

  /** @param {boolean} focus whether to begin typing its reward */
  pin(focus) {
    this.classList.add("pinned");
    this.#refresh?.();
    if (!focus) return;
    // At once, so that a quick typist loses no key.
    setShown(this, true);
    this.#input.focus({ preventScroll: true });
    this.#input.select();
  }

  unpin() {
    this.#reward.commit();
    this.classList.remove("pinned");
  }

  close() {
    if (this.contains(document.activeElement))
      this.parentElement?.querySelector("canvas")?.focus({ preventScroll: true });
    this.unpin();
    setShown(this, false);
    this.dispatchEvent(new Event("close"));
  }

  /** @param {Frame} frame @param {Board} board @param {{width: number, height: number}} room */
  show(frame, board, room) {
    this.#refresh = () => this.show(frame, board, room);
    const cell = frame.inspection;
    if (this.state === null) setShown(this, false);
    else this.#reward.name = `reward.${stateName(frame.world, this.state)}`;
    if (!cell || cell.state !== this.state) return;
    setShown(this, true);
    this.#describe(frame, cell);
    this.#moveBeside(board, cell.state, room);
  }

  /** @param {Frame} frame @param {Inspection} cell */
  #describe(frame, cell) {
    const { world, agent } = frame;
    const [kind, name] = [frame.kinds[cell.state], stateName(world, cell.state)];
    const about = ABOUT[kind] ?? `${count(cell.visits)} ${cell.visits === 1 ? "visit" : "visits"}`;
    find(this, "h2", HTMLElement).replaceChildren(
      `Cell ${name} `,
      element("small", "", [cell.label, about].filter(Boolean).join(", ")),
    );

    const titles = [
      agent.learns_q ? "max Q" : "V",
      ...world.actions.map((action) => `Q(${action})`),
    ];
    const rows = cell.learned.map((learned, n) => {
      const exact = cell.exact ? number(Number(cell.exact[n])) : "solving";
      return element(
        "tr",
        "",
        element("th", "", titles[n]),
        element("td", "", number(learned)),
        element("td", "", exact),
      );
    });
    find(this, "tbody", HTMLElement).replaceChildren(...rows);
    setShown(find(this, "table", HTMLElement), kind < Kind.WALL);
    setShown(find(this, "form", HTMLElement), kind !== Kind.WALL);
    setShown(this.#place, kind < Kind.WALL);
    setText(
      find(this, ".hint", HTMLElement),
      kind === Kind.WALL ? "Erase it to make it floor" : "Click to edit its reward",
    );

    this.#reward.show(frame, cell.reward);
    this.#input.placeholder = String(frame.settings.step_reward);
  }

  /** @param {Board} board @param {number} state @param {{width: number, height: number}} room */
  #moveBeside(board, state, room) {
    const [x, y] = board.at(state);
    const [width, height, reach] = [this.offsetWidth, this.offsetHeight, board.size / 2 + GAP];
    const side = [x + reach, x - reach - width].find(
      (left) => left >= 0 && left + width <= room.width,
    );
    const left = side ?? Math.max(0, Math.min(x - width / 2, room.width - width));
    const top =
      side === undefined ? y + reach : Math.max(0, Math.min(y - height / 2, room.height - height));
    this.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }
}
