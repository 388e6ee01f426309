/** The list of lessons, and what a lecturer needs to write one. */

import { element, find, findButton, setShown, setText } from "../dom.js";
import { Sheet } from "../keeping/sheet.js";
import { onFrame } from "../link.js";
import { request } from "../requests.js";
import { waitFor } from "../waiting.js";

const POST = { method: "POST" };

/** @param {File} file */
export function isLessonFile(file) {
  return /\.(md|markdown)$/i.test(file.name);
}

/** @param {File} file */
export async function openLessonFile(file) {
  await request("lesson/file", { filename: file.name }, { ...POST, body: file });
}

export class LessonMenu extends Sheet {
  #copied = find(this, ".copied", HTMLElement);
  #open = "";

  connectedCallback() {
    const chooser = find(this, "[type=file]", HTMLInputElement);
    onFrame(({ lesson }) => {
      this.#open = lesson?.filename ?? "";
    });
    this.openFrom("lessons", () => this.#fill(), false);
    findButton(this, "served").onclick = () => this.#begin(request("lesson/served", {}, POST));
    findButton(this, "copy-step").onclick = () => this.attempt(() => this.#copy());
    findButton(this, "choose-lesson").onclick = () => chooser.click();
    chooser.onchange = () => {
      const [file] = chooser.files ?? [];
      if (file) this.#begin(openLessonFile(file));
      chooser.value = ""; // so that the same file can be chosen again, once it has been edited
    };
  }

  async #fill() {
    setShown(this.#copied, false);
    /** @type {{course: [filename: string, title: string, summary: string][], served: string | null}} */
    const { course, served } = await (await request("lessons")).json();
    setShown(findButton(this, "served"), served !== null);
    setText(findButton(this, "served"), `Reload ${served}`);
    const cards = course.map(([filename, title, summary]) => {
      const button = element(
        "button",
        "",
        element("b", "", title),
        " ",
        element("span", "", summary),
      );
      button.setAttribute("value", filename);
      button.onclick = () => this.#begin(request(`lessons/${filename}`, {}, POST));
      return element("li", "", button);
    });
    // Once only: new cards would take the focus from someone who is already among the old.
    const list = find(this, "ol", HTMLElement);
    if (list.children.length === 0) list.append(...cards);
    for (const card of list.querySelectorAll("button"))
      card.ariaCurrent = String(card.value === this.#open);
  }

  /** @param {Promise<unknown>} opening */
  #begin(opening) {
    this.attempt(async () => {
      await waitFor(opening, true);
      this.dialog.close();
      // Back on the Lessons button, Space would open this again.
      findButton(document, "lessons").blur();
    });
  }

  async #copy() {
    const box = find(this, "textarea", HTMLTextAreaElement);
    box.value = await (await request("lesson/step")).text();
    let said = "Copied. Paste it into your lesson's file.";
    try {
      await navigator.clipboard.writeText(box.value);
    } catch {
      said = "The browser would not copy it. It is selected, for you to copy.";
    }
    setText(find(this.#copied, "p", HTMLElement), said);
    setShown(this.#copied, true);
    box.focus();
    box.select();
  }
}
