/** What the Runs, Share and Lessons dialogs have in common. */

import { makeDismissible } from "../dialogs.js";
import { find, findButton, setShown, setText } from "../dom.js";
import { onFrame } from "../link.js";
import { messageOf } from "../requests.js";

export class Sheet extends HTMLElement {
  dialog = find(this, "dialog", HTMLDialogElement);
  #problem = find(this, ".problem", HTMLElement);

  /**
   * @param {string} name of the button in the header @param {() => Promise<void>} fill
   * @param {boolean} showsModel
   */
  openFrom(name, fill, showsModel = true) {
    const button = findButton(document, name);
    const help = button.title;
    makeDismissible(this.dialog);
    button.onclick = () => {
      this.dialog.showModal();
      this.dialog.focus();
      this.attempt(fill);
    };
    // A run's file and its link both hold the whole model.
    onFrame(({ look }) => {
      if (!showsModel || button.disabled === look.blind) return;
      button.disabled = look.blind;
      button.title = look.blind ? "Not while the model is hidden" : help;
      if (look.blind) this.dialog.close();
    });
  }

  /** Shows in the dialog whatever goes wrong. @param {() => Promise<unknown>} action */
  async attempt(action) {
    this.report("");
    try {
      await action();
    } catch (error) {
      this.report(messageOf(error));
    }
  }

  /** @param {string} problem */
  report(problem) {
    setText(this.#problem, problem);
    setShown(this.#problem, problem !== "");
  }
}
