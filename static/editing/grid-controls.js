/** A grid's size, its moves and when its cells pay. */

import { find, setPressed } from "../dom.js";
import { onFrame, reflects, send } from "../link.js";
import { complain } from "../notices.js";

export class GridControls extends HTMLElement {
  connectedCallback() {
    this.#followSize();
    for (const button of this.querySelectorAll("button")) {
      const name = button.dataset.setting;
      if (!name) continue;
      button.onclick = () => {
        if (button.ariaPressed !== "true") send({ type: "set", name, value: button.value });
      };
      onFrame(({ settings }) => setPressed(button, settings[name] === button.value));
    }
  }

  #followSize() {
    const fields = ["rows", "columns"].map((name) =>
      find(this, `[name=${name}]`, HTMLInputElement),
    );
    /** @type {HTMLInputElement | null} */
    let typing = null;
    let sent = 0;
    for (const field of fields) {
      field.oninput = () => {
        typing = field;
      };
      // Only a finished number counts: on the way to 12, a 1 would cut the map away.
      field.onchange = field.onblur = () => {
        typing = null;
        if (field.value === field.defaultValue) return;
        if (!field.validity.valid) {
          complain(`A map has from 1 to ${field.max} ${field.name}.`);
          field.value = field.defaultValue;
          return;
        }
        field.defaultValue = field.value;
        const [height, width] = fields.map(({ valueAsNumber }) => valueAsNumber);
        sent = send({ type: "resize", height, width });
      };
      field.onkeydown = ({ key }) => {
        if (key === "Escape") field.value = field.defaultValue;
      };
    }
    onFrame((frame) => {
      if (!reflects(frame, sent)) return;
      [frame.world.height, frame.world.width].map(String).forEach((size, n) => {
        if (fields[n] !== typing && fields[n].value !== size)
          fields[n].value = fields[n].defaultValue = size;
      });
    });
  }
}
