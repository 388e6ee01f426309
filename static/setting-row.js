/** One setting: a number field and, for those that are dragged, a slider. */

import { find, setShown } from "./dom.js";
import { Field } from "./field.js";
import { onFrame } from "./link.js";

export class SettingRow extends HTMLElement {
  #field = new Field(find(this, "input[type=number]", HTMLInputElement));
  #slider = /** @type {HTMLInputElement | null} */ (this.querySelector("input[type=range]"));
  /** A reward's range is far too wide to slide over, so its slider follows the world's scale. */
  #follows = Number(this.#slider?.max) > 1;
  #run = 0;

  connectedCallback() {
    const slider = this.#slider;
    slider?.addEventListener("input", () => this.#field.set(slider.value));
    onFrame((frame) => {
      const value = frame.settings[this.#field.name];
      setShown(this, value !== undefined);
      if (value === undefined || !this.#field.show(frame, value) || !slider) return;
      if (this.#follows && (frame.run !== this.#run || Math.abs(value) > Number(slider.max))) {
        const size = Math.max(1, 2 * Math.abs(value));
        const power = 10 ** Math.floor(Math.log10(size));
        const reach = Math.ceil(size / power) * power;
        Object.assign(slider, {
          min: -reach,
          max: reach,
          step: power / (reach > 2 * power ? 20 : 100),
        });
      }
      this.#run = frame.run;
      if (slider.valueAsNumber !== value) slider.valueAsNumber = value;
    });
  }
}
