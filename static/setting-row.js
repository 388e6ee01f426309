/** One setting: a switch, its choices as buttons or a menu, or a number field and perhaps a slider. */

import { find, setPressed, setShown, setText } from "./dom.js";
import { Field } from "./field.js";
import { onFrame, reflects, send } from "./link.js";

export class SettingRow extends HTMLElement {
  #name = this.dataset.name ?? "";

  connectedCallback() {
    this.#followDeclaration();
    const [menu, [first, second]] = [this.querySelector("select"), this.querySelectorAll("input")];
    if (this.querySelector(".segments")) this.#followSegments();
    else if (menu) this.#followChoice(menu);
    else if (first.type === "checkbox") this.#followSwitch(first);
    else this.#followNumber(second ?? first, second ? first : null);
    const falling = this.querySelector("[name=falling]");
    if (falling instanceof HTMLButtonElement) this.#followSchedule(falling);
  }

  /** A method may declare a name in a way of its own. */
  #followDeclaration() {
    const [symbol, label, restarts] = ["var", "span", "small"].map((tag) =>
      find(this, `label ${tag}`, HTMLElement),
    );
    const usual = {
      help: this.title,
      symbol: symbol.textContent,
      label: label.textContent,
      live: restarts.hidden,
      folded: this.classList.contains("folded"),
    };
    onFrame(({ settings, agent }) => {
      setShown(this, this.#name in settings);
      if (this.hidden) return;
      const own = agent.controls[this.#name] ?? usual;
      if (this.title !== own.help) this.title = own.help;
      setText(symbol, own.symbol);
      setShown(symbol, own.symbol !== "");
      setText(label, own.label);
      setShown(restarts, !own.live);
      this.classList.toggle("folded", own.folded);
    });
  }

  #followSegments() {
    for (const button of this.querySelectorAll("button")) {
      button.onclick = () => {
        if (button.ariaPressed !== "true")
          send({ type: "set", name: this.#name, value: button.value });
      };
      onFrame(({ settings, agent }) => {
        const [chosen, choices] = [settings[this.#name], agent.controls[this.#name]?.choices];
        setPressed(button, chosen === button.value);
        setShown(button, choices?.includes(button.value) ?? true);
        this.classList.toggle("unusual", chosen !== choices?.[0]);
      });
    }
  }

  /** @param {HTMLInputElement} toggle */
  #followSwitch(toggle) {
    let sent = 0;
    toggle.onchange = () => {
      sent = send({ type: "set", name: this.#name, value: toggle.checked ? "on" : "off" });
    };
    onFrame((frame) => {
      if (!(this.#name in frame.settings) || !reflects(frame, sent)) return;
      toggle.checked = frame.settings[this.#name] === "on";
      const usual = frame.agent.controls[this.#name]?.default;
      const usuallyOn = usual ? usual === "on" : toggle.defaultChecked;
      this.classList.toggle("unusual", toggle.checked !== usuallyOn);
    });
  }

  /** It says that the value falls by itself, and is the way back to that. @param {HTMLButtonElement} button */
  #followSchedule(button) {
    const name = `${this.#name}_schedule`;
    button.onclick = () => {
      const value = button.ariaPressed === "true" ? "constant" : button.textContent;
      send({ type: "set", name, value });
    };
    onFrame(({ settings, agent }) => {
      setShown(button, name in settings);
      if (!(name in settings)) return;
      const [chosen, usual] = [settings[name], agent.controls[name]?.default];
      const word = [chosen, usual].find((each) => each && each !== "constant") ?? "falling";
      if (button.textContent !== word) {
        button.textContent = String(word);
        button.ariaLabel = `${button.ariaLabel?.split(":")[0]}: ${word}`;
      }
      setPressed(button, chosen !== "constant");
    });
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
      const offered = frame.agent.controls[this.#name]?.choices;
      for (const option of menu.options) setShown(option, offered?.includes(option.value) ?? true);
      // A choice that is out of the ordinary is never folded away, unless another row shows it.
      this.classList.toggle("unusual", menu.selectedIndex > 0 && !this.#name.endsWith("_schedule"));
    });
  }

  /** @param {HTMLInputElement} input @param {HTMLInputElement | null} slider */
  #followNumber(input, slider) {
    const [field, declared] = [new Field(input), { max: slider?.max, step: slider?.step }];
    const [low, high, whole] = [Number(slider?.min), Number(slider?.max), slider?.step === "1"];
    let run = 0;
    slider?.addEventListener("input", () => field.set(slider.value));
    onFrame((frame) => {
      const value = frame.settings[this.#name];
      if (value === undefined || typeof value === "string") return;
      const control = frame.agent.controls[this.#name];
      // A falling value holds still for someone who is about to type.
      if (control?.scheduled && document.activeElement === input) return;
      const shown = control?.scheduled && value ? Number(value.toPrecision(2)) : value;
      if (!field.show(frame, shown) || !slider || value === null) return;
      const outgrown = frame.run !== run || Math.abs(value) > Number(slider.max);
      if (outgrown && control) {
        const size = Math.abs(value);
        const max = Math.min(
          control.high,
          Math.max(control.reach, size > control.reach ? 2 * size : 0),
        );
        const step = whole ? 1 : 10 ** Math.floor(Math.log10(max / 40));
        Object.assign(slider, { max, step: Number(step.toPrecision(1)) });
        if (low < 0) slider.min = String(-max);
      } else if (outgrown && high <= 1) Object.assign(slider, declared);
      else if (outgrown) {
        // A range far too wide to slide over is cut down to the scale of the value.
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
