/** The stored runs: name, reopen, download or delete one. */

import { find, findButton, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { download, request } from "../requests.js";
import { openFile } from "./opening.js";
import { Sheet } from "./sheet.js";

/**
 * @typedef {{number: number, name: string, world: string, agent: string, steps: number,
 *   changed: number, on_screen: boolean}} Entry
 */

export class RunList extends Sheet {
  #list = find(this, "ul", HTMLElement);

  connectedCallback() {
    this.openFrom("runs", () => this.#fill());
    const chooser = find(this, "[type=file]", HTMLInputElement);
    findButton(this, "choose-run").onclick = () => chooser.click();
    chooser.onchange = () => {
      const file = chooser.files?.[0];
      chooser.value = "";
      if (file) this.#leaveFor(() => openFile(file));
    };
  }

  async #fill() {
    /** @type {{runs: Entry[], failure: string, kept: {runs: number, bytes: number}}} */
    const { runs, failure, kept } = await (await request("runs")).json();
    this.#list.replaceChildren(...runs.map((entry) => this.#row(entry)));
    setShown(find(this, ".invitation", HTMLElement), runs.length === 0 && !failure);
    setText(
      find(this, ".rule", HTMLElement),
      `Name a run to keep it for good. Of the others, the latest ${kept.runs} stay, ` +
        `within ${kept.bytes / 1e6} MB.`,
    );
    if (failure) this.report(`Runs are not being saved: ${failure}.`);
  }

  /** @param {() => Promise<unknown>} opening */
  #leaveFor(opening) {
    this.attempt(() => opening().then(() => this.dialog.close()));
  }

  /** @param {Entry} entry */
  #row({ number, name, world, agent, steps, changed, on_screen }) {
    const template = find(this, "template", HTMLTemplateElement);
    const row = find(document.importNode(template.content, true), "li", HTMLElement);
    const path = `runs/${number}`;
    const post = { method: "POST" };
    setText(find(row, ".what", HTMLElement), `${world} · ${agent}`);
    setText(
      find(row, ".extent span", HTMLElement),
      `${count(steps)} step${steps === 1 ? "" : "s"}`,
    );
    setText(find(row, ".extent small", HTMLElement), on_screen ? "on screen" : when(changed));
    row.ariaCurrent = String(on_screen);

    const field = find(row, "input", HTMLInputElement);
    field.value = name;
    field.onchange = () => this.attempt(() => request(`${path}/name`, { name: field.value }, post));
    field.onkeydown = ({ key }) => key !== "Enter" || this.dialog.focus();
    findButton(row, "reopen").onclick = () =>
      this.#leaveFor(() => request(`${path}/open`, {}, post));
    findButton(row, "download").onclick = () => this.attempt(() => download(`${path}/file`));

    /** @param {boolean} asking */
    const ask = (asking) => {
      setShown(find(row, ".choices", HTMLElement), !asking);
      setShown(find(row, ".sure", HTMLElement), asking);
      findButton(row, asking ? "keep" : "delete").focus();
    };
    findButton(row, "delete").onclick = () => ask(true);
    findButton(row, "keep").onclick = () => ask(false);
    findButton(row, "confirm").onclick = () =>
      this.attempt(async () => {
        await request(path, {}, { method: "DELETE" });
        this.dialog.focus();
        await this.#fill();
      });
    return row;
  }
}

/** @param {number} seconds since 1970 */
function when(seconds) {
  const [then, now] = [new Date(seconds * 1000), new Date()];
  const time = then.toLocaleTimeString("en", { timeStyle: "short" });
  if (then.toDateString() === now.toDateString()) return `today, ${time}`;
  return then.toLocaleDateString("en", { dateStyle: "medium" });
}
