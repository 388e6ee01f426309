/** The panel behind "Edit": undo, download, and the controls that suit the kind of world. */

import { BrushBar } from "../brushes.js";
import { find, findButton, setShown } from "../dom.js";
import { attempt, onFrame } from "../link.js";
import { complain } from "../notices.js";
import { download, messageOf } from "../requests.js";
import { TransitionTable } from "./transition-table.js";

/** @import {Frame} from "../protocol.js" */

export class WorldEditor extends HTMLElement {
  #toggle = findButton(document, "edit");
  #grid = find(this, "grid-controls", HTMLElement);
  #table = find(this, "transition-table", TransitionTable);
  #undo = findButton(this, "undo");
  #redo = findButton(this, "redo");
  /** @type {Frame | undefined} */
  #frame;

  connectedCallback() {
    this.#toggle.onclick = () => this.unfold(this.#toggle.ariaExpanded !== "true");
    findButton(this, "done").onclick = () => {
      this.unfold(false);
      this.#toggle.focus({ preventScroll: true });
    };
    this.#undo.onclick = () => this.#travel("undo");
    this.#redo.onclick = () => this.#travel("redo");
    findButton(this, "download").onclick = () => this.#download();
    this.#table.addEventListener("draft", () => this.#showHistory());
    document.addEventListener("keydown", (event) => this.#followKey(event));
    onFrame((frame) => {
      this.#frame = frame;
      setShown(this.#toggle, !frame.world.simulated);
      if (frame.world.simulated && !this.hidden) this.unfold(false);
      this.#show();
    });
  }

  /** @param {boolean} open */
  unfold(open) {
    setShown(this, open);
    this.#toggle.ariaExpanded = String(open);
    this.#show();
    if (open) this.focus();
    else {
      const brushes = find(document, "brush-bar", BrushBar);
      if (this.querySelector("[name=brush][aria-pressed=true]")) brushes.choose(null);
    }
  }

  #show() {
    if (!this.#frame || this.hidden) return;
    const isGrid = this.#frame.world.picture === "grid";
    setShown(this.#grid, isGrid);
    setShown(this.#table, !isGrid);
    if (!isGrid) this.#table.follow(this.#frame);
    this.#showHistory();
  }

  /** The table's history, while it is in sight. What has been typed is undone before what was applied. */
  get #draft() {
    return this.#table.inSight ? this.#table.draft : null;
  }

  #showHistory() {
    this.#undo.disabled = !(this.#frame?.can_undo || this.#draft?.can("undo"));
    this.#redo.disabled = !(this.#frame?.can_redo || this.#draft?.can("redo"));
  }

  /** @param {"undo" | "redo"} type */
  #travel(type) {
    if (this.#draft?.can(type)) this.#table.travel(type);
    else
      attempt({ type }).then(
        () => {
          this.#table.expire();
          this.#show();
        },
        (error) => complain(messageOf(error)),
      );
  }

  async #download() {
    try {
      // The file should hold what is on the screen.
      if (this.#draft?.changed && !(await this.#table.apply())) return;
      await download("world.toml");
    } catch (error) {
      complain(messageOf(error));
    }
  }

  /** @param {KeyboardEvent} event */
  #followKey(event) {
    const { ctrlKey, metaKey, altKey, shiftKey, target } = event;
    const key = event.key?.toLowerCase(); // autofill sends events that have none
    if (altKey || !(key === "z" ? ctrlKey || metaKey : key === "y" && ctrlKey)) return;
    if (document.querySelector("dialog[open]")) return;
    // A number that is half typed keeps the browser's own undo.
    const typing =
      target instanceof HTMLInputElement &&
      target.type === "number" &&
      target.value !== target.defaultValue;
    if (typing) return;
    event.preventDefault();
    this.#travel(shiftKey || key === "y" ? "redo" : "undo");
  }
}
