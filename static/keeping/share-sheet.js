/** The run on screen as a link and as a file. */

import { find, findButton, setShown, setText } from "../dom.js";
import { count } from "../format.js";
import { onFrame } from "../link.js";
import { download, request } from "../requests.js";
import { LINK_MARK } from "./opening.js";
import { Sheet } from "./sheet.js";

const TOO_LARGE = "This run is too large for a link. Send its file instead.";
const NOT_FOR_GAMES =
  "Training on Atari cannot be replayed, so a run that has trained has no link. Send its file instead.";
const NOT_THE_SAME =
  " An asynchronous run never replays exactly, so only its file holds what it has learned.";

export class ShareSheet extends Sheet {
  #link = find(this, "[name=link]", HTMLInputElement);
  #copy = findButton(this, "copy");
  #about = find(this, ".about", HTMLElement);
  #inGame = false;
  #asynchronous = false;

  connectedCallback() {
    onFrame(({ game, agent }) => {
      this.#asynchronous = agent.asynchronous;
      this.#inGame = game !== null;
    });
    this.openFrom("share", () => this.#fill());
    this.#link.onfocus = () => this.#link.select();
    this.#copy.onclick = () => this.#copyLink();
    findButton(this, "download-run").onclick = () => this.attempt(() => download("run/file"));
  }

  async #fill() {
    [this.#link.value, this.#copy.disabled] = ["", true];
    setText(this.#copy, "Copy");
    /** @type {{link: string | null, steps: number}} */
    const { link, steps } = await (await request("run/link")).json();
    setShown(find(this, ".link", HTMLElement), link !== null);
    if (link === null) return setText(this.#about, this.#inGame ? NOT_FOR_GAMES : TOO_LARGE);
    this.#link.value = location.origin + location.pathname + LINK_MARK + link;
    this.#copy.disabled = false;
    setText(
      this.#about,
      `It carries the world, the seed and every edit, and replays them to step ${count(steps)}. ` +
        "Open it, or paste it onto the page, in any bellmap." +
        (this.#asynchronous ? NOT_THE_SAME : ""),
    );
  }

  async #copyLink() {
    try {
      await navigator.clipboard.writeText(this.#link.value);
      setText(this.#copy, "Copied");
    } catch {
      this.#link.focus();
      this.report("The browser would not copy it. The link is selected, for you to copy.");
    }
  }
}
