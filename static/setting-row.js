/** One setting: a menu of its choices, or a number field and perhaps a slider. */

import { setShown } from "./dom.js";
import { Field } from "./field.js";
import { onFrame, reflects, send } from "./link.js";

export class SettingRow extends HTMLElement {
  #name = this.dataset.name ?? "";

  connectedCallback() {
    onFrame(({ settings }) => setShown(this, this.#name in settings));
    const [menu, [first, second]] = [this.querySelector("select"), this.querySelectorAll("input")];
    if (menu) this.#followChoice(menu);
    else this.#followNumber(new Field(second ?? first), second ? first : null);
  }

  /** @param {HTMLSelectElement} menu */
  #followChoice(menu) {
    let sent = 0;
    menu.onchange = () => {
      sent = send({ type: "set", name: this.#name, value: menu.value });
    };
    onFrame((frame) => {
      const value = frame.settings[this.#name];
      if (typeof value !== "string" || !reflects(frame, sent)) return;
      if (menu.value !== value) menu.value = value;
      // A choice that is out of the ordinary is never folded away.
      this.classList.toggle("unusual", menu.selectedIndex > 0);
    });
  }

  /** @param {Field} field @param {HTMLInputElement | null} slider */
  #followNumber(field, slider) {
    const [low, high, whole] = [Number(slider?.min), Number(slider?.max), slider?.step === "1"];
    let run = 0;
    slider?.addEventListener("input", () => field.set(slider.value));
    onFrame((frame) => {
      const value = frame.settings[this.#name];
      if (value === undefined || typeof value === "string") return;
      if (!field.show(frame, value) || !slider || value === null) return;
      // A range far too wide to slide over is cut down to the scale of the value.
      if (high > 1 && (frame.run !== run || Math.abs(value) > Number(slider.max))) {
        const size = low < 0 ? Math.max(1, 2 * Math.abs(value)) : 4 * value || (whole ? 50 : 1);
        const power = 10 ** Math.floor(Math.log10(size));
        const reach = Math.min(high, Math.ceil(size / power) * power);
        const step = whole ? 1 : power / (reach > 2 * power ? 20 : 100);
        const min = low < 0 ? -reach : low && Math.max(low, step);
        Object.assign(slider, { min, max: reach, step });
      }
      run = frame.run;
      if (slider.valueAsNumber !== value) slider.valueAsNumber = value;
    });
  }
}
