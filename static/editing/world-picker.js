/** The dialog of worlds: the catalog's cards, and the ways to bring or begin one's own. */

import { makeDismissible } from "../dialogs.js";
import { find, findButton } from "../dom.js";
import { attempt, onFrame, send } from "../link.js";
import { complain } from "../notices.js";
import { messageOf, offer, request, requestFrame } from "../requests.js";
import { painted } from "../waiting.js";
import { ImportPreview } from "./import-preview.js";
import { Still } from "./still.js";
import { WorldEditor } from "./world-editor.js";

const STARTERS = {
  "new-grid": `name = "My grid"
map = """
. . . . . . .
. . . . . . .
S . . . . . .
. . . . . . .
. . . . . . .
"""`,
  "new-graph": `name = "My graph"
transitions = [
  ["A", "stop", "END", 1, 1],
  ["A", "go", "B", 0.8, 0],
  ["A", "go", "A", 0.2, -1],
  ["B", "stop", "END", 1, 5],
]`,
};

export class WorldPicker extends HTMLElement {
  #dialog = find(this, "dialog", HTMLDialogElement);
  #preview = find(document, "import-preview", ImportPreview);
  #cards = [...this.querySelectorAll("button")].filter(({ name }) => name === "catalog");
  /** The thumbnails still to fetch, by world. */
  #blank = new Map(
    this.#cards.map((card) => [card.value, new Still(find(card, "canvas", HTMLCanvasElement))]),
  );
  /** A student's page has none. */
  #games = this.querySelector("select");
  #current = "";

  connectedCallback() {
    makeDismissible(this.#dialog);
    findButton(document, "world").onclick = () => this.#open();
    onFrame(({ world }) => {
      this.#current = world.name;
    });
    for (const card of this.#cards) {
      card.onclick = () => {
        send({ type: "world", name: card.value });
        this.#dialog.close();
      };
      card.onkeydown = (event) => this.#moveFocus(card, event);
    }
    for (const [name, text] of Object.entries(STARTERS))
      findButton(this, name).onclick = () => this.#begin(text);
    const games = this.#games;
    games?.addEventListener("change", () => {
      send({ type: "world", name: games.value });
      games.selectedIndex = 0;
      this.#dialog.close();
    });
    this.#offerOwn();
  }

  #offerOwn() {
    const file = find(this, "input[type=file]", HTMLInputElement);
    findButton(this, "choose-file").onclick = () => file.click();
    file.onchange = () => {
      if (file.files?.[0]) this.#preview.readFile(file.files[0]);
      file.value = ""; // or the same file, once corrected, could not be chosen again
    };
    findButton(this, "paste").onclick = () => this.#preview.askForText();
    const gym = find(this, "[name=gym]", HTMLInputElement);
    find(this, "form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      const id = gym.value.replace(/^\s*gym:/i, "").trim() || gym.placeholder;
      this.#preview.readText(`gym:${id}`);
    };
  }

  #open() {
    this.#dialog.showModal();
    for (const card of this.#cards) {
      card.ariaCurrent = String(card.dataset.title === this.#current);
      if (card.ariaCurrent === "true") card.focus();
    }
    painted().then(() => this.#fill());
  }

  #fill() {
    for (const [name, still] of [...this.#blank]) {
      this.#blank.delete(name);
      requestFrame(`thumbnail/${name}`).then(
        (frame) => still.show(frame),
        () => this.#blank.set(name, still),
      );
    }
    if (this.#games?.length === 1) this.#listGames().catch((error) => complain(messageOf(error)));
  }

  /** The list is the emulator's, which the server loads only when asked. */
  async #listGames() {
    /** @type {Record<string, string>} */
    const games = await (await request("games")).json();
    const options = Object.entries(games).map(([name, title]) => new Option(title, name));
    this.#games?.replaceChildren(this.#games.options[0], ...options);
  }

  /** Up and down go card by card; left and right, group by group. @param {HTMLButtonElement} card @param {KeyboardEvent} event */
  #moveFocus(card, event) {
    const [place, group] = [this.#cards.indexOf(card), card.parentElement];
    const row = [...(group?.children ?? [])].indexOf(card);
    const inRow = group?.matches(".games");
    const next = {
      ArrowUp: this.#cards[place - 1],
      ArrowDown: this.#cards[place + 1],
      ArrowLeft: inRow ? this.#cards[place - 1] : group?.previousElementSibling?.children[row],
      ArrowRight: inRow ? this.#cards[place + 1] : group?.nextElementSibling?.children[row],
    }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  }

  /** @param {string} text a world file */
  async #begin(text) {
    this.#dialog.close();
    try {
      await offer(text, "new.toml");
      await attempt({ type: "accept" });
      find(document, "world-editor", WorldEditor).unfold(true);
    } catch (error) {
      complain(messageOf(error));
    }
  }
}
