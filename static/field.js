/** A number field that the server keeps up to date, except while someone is typing in it. */

import { editable } from "./format.js";
import { reflects, send } from "./link.js";
import { complain } from "./notices.js";

/** @import {Frame} from "./protocol.js" */

export class Field {
  /** The setting that it edits. */
  name = "";
  #input;
  #typing = false;
  #sent = 0;

  /** @param {HTMLInputElement} input */
  constructor(input) {
    this.#input = input;
    this.name = input.name;
    input.oninput = () => {
      this.#typing = true;
    };
    input.onchange = input.onblur = () => this.commit();
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.#abandon();
      // Hand the keys back, so that the arrows drive the agent again.
      if ((key === "Escape" || key === "Enter") && !input.form) input.blur();
    });
  }

  commit() {
    if (!this.#typing) return;
    if (this.#input.validity.badInput) {
      complain(`${this.name} must be a number.`);
      this.#abandon();
    } else this.set(this.#input.value);
  }

  /** @param {string} text empty restores the default, where the setting follows something else */
  set(text) {
    this.#typing = false;
    this.#input.value = text;
    this.#sent = send({ type: "set", name: this.name, value: text === "" ? null : text });
  }

  /** @param {Frame} frame @param {number | null} value @returns {boolean} whether it now shows that */
  show(frame, value) {
    if (this.#typing || !reflects(frame, this.#sent)) return false;
    const text = value === null ? "" : editable(value);
    if (this.#input.value !== text) {
      this.#input.value = text;
      if (document.activeElement === this.#input) this.#input.select();
    }
    this.#input.defaultValue = text;
    return true;
  }

  #abandon() {
    this.#typing = false;
    this.#input.value = this.#input.defaultValue;
  }
}
