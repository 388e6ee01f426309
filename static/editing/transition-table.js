/** The editable table of a world that is not a grid. */

import { element, find, findButton, setPressed, setShown, setText } from "../dom.js";
import { attempt } from "../link.js";
import { messageOf, request } from "../requests.js";
import { COLUMNS, Draft } from "./draft.js";

/** @import {Frame} from "../protocol.js" */

export class TransitionTable extends HTMLElement {
  /** None while there is no table to show. @type {Draft | null} */
  draft = null;
  #form = find(this, "form", HTMLFormElement);
  #body = find(this, "tbody", HTMLTableSectionElement);
  #start = find(this, "[name=start-state]", HTMLInputElement);
  #problem = find(this, ".problem", HTMLElement);
  #noise = findButton(this, "noise");
  /** The parts of a frame that change when the table may have. */
  #signs = "";
  /** The world's name and the server's table, as last fetched. */
  #fetched = { name: "", text: "" };
  #latestFetch = 0;
  /** The server's next table is the one just typed, only tidied, so the typed one stays. */
  #expectingOwn = false;

  connectedCallback() {
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      if (this.draft?.changed) this.apply();
    };
    this.#start.oninput = () => this.#change({ start: this.#start.value }, "start");
    findButton(this, "add-row").onclick = () => this.#addRow();
    this.#noise.onclick = () => setPressed(this.#noise, this.#noise.ariaPressed !== "true");
  }

  get inSight() {
    return this.#form.closest("[hidden]") === null;
  }

  /** @param {Frame} frame */
  follow({ run, look, world, marks, can_undo, can_redo }) {
    const edges = world.drawing?.edges;
    const signs = JSON.stringify([run, look.blind, edges, marks, can_undo, can_redo]);
    if (signs === this.#signs) return;
    this.#signs = signs;
    if (look.blind) this.#withhold("The model is hidden. Switch off “Hide model” to edit it.");
    else this.#fetch(world.name);
  }

  /** Makes `follow` fetch again. A chart's frames can look the same before and after an undo. */
  expire() {
    this.#signs = "";
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    this.draft?.travel(way);
    this.#render();
  }

  /** @returns {Promise<boolean>} whether the world took the table */
  async apply() {
    const draft = this.draft;
    if (!draft) return false;
    const typed = draft.now;
    try {
      await attempt({ type: "transitions", rows: typed.rows, start: typed.start.trim() || null });
    } catch (error) {
      this.#blame(messageOf(error));
      return false;
    }
    draft.settle(typed);
    this.#expectingOwn = true;
    this.#fetch(this.#fetched.name);
    this.#blame("");
    this.#showState();
    return true;
  }

  /** @param {string} name */
  async #fetch(name) {
    const ticket = ++this.#latestFetch;
    let text;
    try {
      text = await (await request("transitions")).text();
    } catch (error) {
      if (ticket === this.#latestFetch) this.#withhold(messageOf(error));
      return;
    }
    if (ticket !== this.#latestFetch) return;
    const [before, own] = [this.#fetched, this.#expectingOwn];
    [this.#fetched, this.#expectingOwn] = [{ name, text }, false];
    if (this.#form.hidden) this.#blame("");
    setShown(this.#form, true);
    if (name === before.name && (own || text === before.text)) return this.#showState();
    // The world changed from elsewhere. Whatever had been typed is one Undo away.
    const unapplied = name === before.name && this.draft?.changed ? this.draft.now : null;
    this.draft = new Draft(JSON.parse(text));
    if (unapplied) this.draft.remember(unapplied);
    setPressed(this.#noise, false);
    this.#render();
  }

  /** @param {string} why */
  #withhold(why) {
    this.#latestFetch++;
    setShown(this.#form, false);
    this.#blame(why);
    this.#showState();
  }

  /** @param {Partial<import("./draft.js").Typed>} changes @param {string} [field] */
  #change(changes, field) {
    this.draft?.change(changes, field);
    this.#showState();
  }

  get #rows() {
    return this.draft?.now.rows ?? [];
  }

  #addRow() {
    const [state = "", action = ""] = this.#rows.at(-1) ?? [];
    this.#change({ rows: [...this.#rows, [state, action, "END", "1", "0", ""]] });
    this.#render();
    this.#fieldAt(this.#rows.length - 1, 0)?.select();
    this.#fieldAt(this.#rows.length - 1, 0)?.focus();
  }

  /** Rows that exist are reused, which keeps the focus where it is. */
  #render() {
    const [rows, body] = [this.#rows, this.#body];
    while (body.rows.length > rows.length) body.deleteRow(-1);
    while (body.rows.length < rows.length) body.append(this.#makeRow(body.rows.length));
    rows.forEach((cells, row) => {
      body.rows[row].querySelectorAll("input").forEach((field, column) => {
        field.value = cells[column];
      });
    });
    this.#start.value = this.draft?.now.start ?? "";
    this.#blame("");
    this.#showState();
  }

  /** @param {number} row */
  #makeRow(row) {
    const fields = COLUMNS.map((heading, column) => {
      const field = document.createElement("input");
      Object.assign(field, { ariaLabel: `Row ${row + 1} ${heading}`, spellcheck: false });
      field.maxLength = 100;
      field.oninput = () => {
        const rows = this.#rows.with(row, this.#rows[row].with(column, field.value));
        this.#change({ rows }, `${row},${column}`);
      };
      field.onkeydown = (event) => {
        const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        const next = down && this.#fieldAt(row + down, column);
        if (!next) return;
        event.preventDefault();
        next.focus();
        next.select();
      };
      return element("td", "", field);
    });
    const remove = element("button", "quiet", "×");
    Object.assign(remove, { type: "button", ariaLabel: `Delete row ${row + 1}` });
    remove.onclick = () => {
      this.#change({ rows: this.#rows.toSpliced(row, 1) });
      this.#render();
      if (!remove.isConnected) findButton(this, "add-row").focus();
    };
    return element("tr", "", element("th", "", `${row + 1}`), ...fields, element("td", "", remove));
  }

  /** @param {number} row @param {number} column */
  #fieldAt(row, column) {
    return this.#body.rows[row]?.querySelectorAll("input")[column];
  }

  #showState() {
    const noisy = this.#rows.some((cells) => cells[5].trim() !== "");
    if (noisy) setPressed(this.#noise, true);
    this.#noise.disabled = noisy;
    this.classList.toggle("changed", this.draft?.changed ?? false);
    this.dispatchEvent(new Event("draft"));
  }

  /** Shows a refusal, and marks the row that it names. @param {string} message empty clears it */
  #blame(message) {
    setText(this.#problem, message);
    setShown(this.#problem, message !== "");
    this.#body.querySelector(".wrong")?.classList.remove("wrong");
    const row = this.#body.rows[Number(/^row (\d+)/.exec(message)?.[1]) - 1];
    row?.classList.add("wrong");
    row?.scrollIntoView({ block: "nearest" });
  }
}
