/** Shows how a file or some text was read. Nothing is replaced until Open is pressed. */

import { makeDismissible } from "../dialogs.js";
import { element, find, findButton, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { attempt } from "../link.js";
import { messageOf, offer, requestFrame } from "../requests.js";
import { waitFor } from "../waiting.js";
import { Still } from "./still.js";

/** @import {World} from "../protocol.js" */

const MAX_FILE_BYTES = 50_000_000;
/** A text field grows sluggish beyond this. */
const MOST_TEXT_TO_SHOW = 300_000;
const TYPING_PAUSE_MS = 350;
const PASTED = "pasted";

export class ImportPreview extends HTMLElement {
  #dialog = find(this, "dialog", HTMLDialogElement);
  #text = find(this, "textarea", HTMLTextAreaElement);
  #problem = find(this, ".problem", HTMLElement);
  #open = findButton(this, "open");
  #still = new Still(find(this, "canvas", HTMLCanvasElement));
  #filename = PASTED;
  /** Aborted as soon as what it was reading is out of date. */
  #reading = new AbortController();

  connectedCallback() {
    makeDismissible(this.#dialog);
    // The event comes late, by when the dialog may be open again.
    this.#dialog.onclose = () => this.#dialog.open || this.#reading.abort();
    this.#text.oninput = () => {
      const signal = this.#restart(this.#text.value.trim() ? "reading" : "empty");
      if (this.dataset.state === "empty") return;
      setTimeout(() => signal.aborted || this.#read(this.#text.value, signal), TYPING_PAUSE_MS);
    };
    this.#dialog.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#open.click();
    };
    this.#open.onclick = () => this.#accept();
  }

  /** Text that was pasted earlier is still there, selected. */
  askForText() {
    this.readText(this.#filename === PASTED ? this.#text.value : "");
    this.#text.focus();
    this.#text.select();
  }

  /** @param {string} text */
  readText(text) {
    this.#present(PASTED, text.length <= MOST_TEXT_TO_SHOW ? text : null);
    if (text.trim()) this.#read(text, this.#restart("reading"));
    else this.#restart("empty");
  }

  /** @param {File} file */
  async readFile(file) {
    this.#present(file.name, null);
    const signal = this.#restart("reading");
    let text = null;
    try {
      // A small text file can be corrected here, as pasted text can.
      const bytes = file.size <= MOST_TEXT_TO_SHOW ? await file.arrayBuffer() : null;
      text = bytes && textIn(bytes);
    } catch {
      if (!signal.aborted) this.#refuse(`${file.name} is not a file that can be read`);
      return;
    }
    if (signal.aborted) return;
    this.#present(file.name, text);
    this.#read(file, signal);
  }

  /** @param {string} filename @param {string | null} text */
  #present(filename, text) {
    this.#filename = filename;
    this.#text.value = text ?? "";
    setShown(this.#text, text !== null);
    setText(find(this, "h2", HTMLElement), filename === PASTED ? "Your own world" : filename);
    this.#still.show(null);
    for (const other of document.querySelectorAll("dialog"))
      if (other !== this.#dialog) other.close();
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#dialog.focus();
  }

  /** @param {"empty" | "reading"} state */
  #restart(state) {
    this.#reading.abort();
    this.#reading = new AbortController();
    this.#enter(state);
    return this.#reading.signal;
  }

  /** @param {"empty" | "reading" | "read" | "refused"} state */
  #enter(state) {
    this.dataset.state = state;
    this.#open.disabled = state !== "read";
  }

  /** @param {Blob | string} content @param {AbortSignal} signal */
  async #read(content, signal) {
    const body = new Blob([content]);
    if (body.size > MAX_FILE_BYTES)
      return this.#refuse(`${this.#filename} is larger than the limit of 50 MB`);
    try {
      const { notes } = await offer(body, this.#filename, signal);
      const frame = await waitFor(requestFrame("offer", signal));
      if (signal.aborted) return;
      setText(find(this, "h3 span", HTMLElement), frame.world.name);
      setText(find(this, "h3 small", HTMLElement), sizeOf(frame.world));
      find(this, "ul", HTMLElement).replaceChildren(...notes.map((n) => element("li", "", n)));
      this.#enter("read");
      this.#still.show(frame);
      if (document.activeElement !== this.#text) this.#open.focus();
    } catch (error) {
      if (!signal.aborted) this.#refuse(messageOf(error));
    }
  }

  /** @param {string} message */
  #refuse(message) {
    this.#enter("refused");
    this.#still.show(null);
    setText(this.#problem, message);
  }

  async #accept() {
    const signal = this.#restart("reading");
    try {
      await attempt({ type: "accept" });
      if (signal.aborted) return;
      this.#dialog.close();
      // Focus has gone back to whatever had it, but Space should now play the new world.
      find(document, "world-view canvas", HTMLElement).focus({ preventScroll: true });
    } catch (error) {
      if (!signal.aborted) this.#refuse(messageOf(error));
    }
  }
}

/** @param {ArrayBuffer} bytes @returns {string | null} none for a spreadsheet or an archive */
function textIn(bytes) {
  const text = new TextDecoder().decode(bytes);
  return text.includes("\0") || text.includes("\ufffd") ? null : text;
}

/** @param {World} world */
function sizeOf({ picture, height, width, states, simulated, actions }) {
  if (picture === "game") return `an Atari game with ${count(actions.length)} actions`;
  if (simulated) return `a simulation with ${count(actions.length)} actions`;
  if (picture === "grid") return `${height} × ${width} cells`;
  return `${count(states)} ${states === 1 ? "state" : "states"}`;
}
