/** One state's learned and exact values. Pinned by a click, it also edits the state. */

import { element, find, findButton, setPressed, setShown, setText } from "./dom.js";
import { Field } from "./field.js";
import { count, inOrder, number } from "./format.js";
import { send } from "./link.js";
import { Kind, stateName } from "./protocol.js";

/**
 * @import {Picture} from "./pictures.js"
 * @import {Frame, Inspection, Reading} from "./protocol.js"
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
  /** Each row's way of showing a reading. They last, so that a field keeps its focus. @type {((frame: Frame, cell: Inspection, reading: Reading) => void)[]} */
  #rows = [];
  #rowsFor = "";
  /** @type {(() => void) | undefined} */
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

  /** @param {Frame} frame @param {Picture} picture @param {{width: number, height: number}} room */
  show(frame, picture, room) {
    this.#refresh = () => this.show(frame, picture, room);
    const cell = frame.inspection;
    if (this.state === null) setShown(this, false);
    else this.#reward.name = `reward.${stateName(frame.world, this.state)}`;
    if (!cell || cell.state !== this.state) return;
    setShown(this, true);
    this.#describe(frame, cell);
    if (frame.kin && frame.kin.length > 2) this.#moveAway(picture, cell.state, room);
    else this.#moveBeside(picture, cell.state, room);
  }

  /** @param {Frame} frame @param {Inspection} cell */
  #describe(frame, cell) {
    const { world, look, position, settings } = frame;
    const [kind, isGrid] = [frame.kinds[cell.state - world.first], world.picture === "grid"];
    const visits =
      cell.visits === null ? "" : `${count(cell.visits)} ${cell.visits === 1 ? "visit" : "visits"}`;
    find(this, "h2", HTMLElement).replaceChildren(
      `${isGrid ? "Cell" : "State"} ${inOrder(cell.name)} `,
      element("small", "", [cell.label, ABOUT[kind] ?? visits].filter(Boolean).join(", ")),
    );

    const rowsFor = JSON.stringify([cell.name, cell.readings.map(({ title }) => title)]);
    if (rowsFor !== this.#rowsFor) {
      const body = find(this, "tbody", HTMLElement);
      body.replaceChildren();
      this.#rows = cell.readings.map((reading) => addRow(body, cell, reading));
      this.#rowsFor = rowsFor;
    }
    for (const [n, reading] of cell.readings.entries()) this.#rows[n](frame, cell, reading);
    this.classList.toggle("pays", !isGrid && !look.blind);
    setShown(find(this, "table", HTMLElement), kind < Kind.WALL);
    setShown(find(this, "form", HTMLElement), kind !== Kind.WALL);
    setShown(find(this, "form label", HTMLElement), isGrid);
    setShown(this.#place, kind < Kind.WALL && position !== null && !frame.agent.parallel);
    setText(
      find(this, ".more", HTMLElement),
      cell.more ? `and ${count(cell.more)} more actions` : "",
    );
    const editable = isGrid || (!look.blind && kind < Kind.WALL);
    const hint = editable ? `Click to edit its reward${isGrid ? "" : "s"}` : "";
    setText(
      find(this, ".hint", HTMLElement),
      kind === Kind.WALL ? "Erase it to make it floor" : hint,
    );

    setText(find(this, "form label span", HTMLElement), `Reward on ${settings.paid_on}`);
    this.#reward.show(frame, cell.reward);
    this.#input.placeholder = String(settings.step_reward);
  }

  /** To the furthest corner, clear of the states that share this one's features. @param {Picture} picture @param {number} state @param {{width: number, height: number}} room */
  #moveAway(picture, state, { width, height }) {
    const [x, y] = picture.at(state);
    if (height < 2 * this.offsetHeight && width < 2 * this.offsetWidth)
      return this.#moveBeside(picture, state, { width, height });
    const left = x < width / 2 ? Math.max(0, width - this.offsetWidth) : 0;
    const top = y < height / 2 + 1 ? Math.max(0, height - this.offsetHeight) : 0;
    this.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }

  /** @param {Picture} picture @param {number} state @param {{width: number, height: number}} room */
  #moveBeside(picture, state, room) {
    const [x, y] = picture.at(state);
    const [width, height, reach] = [this.offsetWidth, this.offsetHeight, picture.size / 2 + GAP];
    const side = [x + reach, x - reach - width].find(
      (left) => left >= 0 && left + width <= room.width,
    );
    const left = side ?? Math.max(0, Math.min(x - width / 2, room.width - width));
    const top =
      side === undefined ? y + reach : Math.max(0, Math.min(y - height / 2, room.height - height));
    this.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }
}

/** In a graph, an action's row also edits its reward and its place in a painted policy. @param {HTMLElement} body @param {Inspection} cell @param {Reading} reading */
function addRow(body, cell, { title, action }) {
  const input = Object.assign(document.createElement("input"), {
    type: "number",
    step: "any",
    name: `reward.${cell.name}.${action}`,
    ariaLabel: `Reward for ${action}`,
  });
  const field = new Field(input);
  const taken = element("button", "toggle");
  taken.title = taken.ariaLabel = `The policy takes ${action}`;
  const [learned, exact] = [element("td", ""), element("td", "")];
  const paid = element("td", "paid", ...(action === null ? [] : [input]));
  body.append(element("tr", "", element("th", "", taken, inOrder(title)), learned, exact, paid));

  /** @param {Frame} frame @param {Inspection} cell @param {Reading} reading */
  return (frame, { name, policy }, reading) => {
    setText(learned, reading.learned === null ? "" : number(reading.learned));
    const unknown = frame.look.blind ? "hidden" : "solving";
    setText(exact, reading.exact === null ? unknown : number(Number(reading.exact)));
    field.show(frame, reading.reward);
    setShown(taken, action !== null && frame.settings.policy === "painted");
    setPressed(taken, policy.includes(action ?? ""));
    taken.onclick = () => {
      const others = policy.filter((each) => each !== action);
      const value = (others.length < policy.length ? others : [...policy, action]).join("+");
      send({ type: "set", name: `policy.${name}`, value });
    };
  };
}
