/** The last step in words, and its update in numbers. */

import { element, find, findButton, setShown } from "./dom.js";
import { formulaOf } from "./formula.js";
import { onFrame, send } from "./link.js";
import { isRacing, stateName } from "./protocol.js";
import { bindToggle } from "./toolbar.js";

/** @import {Frame} from "./protocol.js" */

const RACING_REFRESH_MS = 400;
const COMPASS = ["north", "east", "south", "west"];

export class UpdatePanel extends HTMLElement {
  #formula = find(this, ".formula", HTMLElement);
  #shown = "";
  #shownAt = 0;

  connectedCallback() {
    const reveal = findButton(this, "reveal");
    reveal.onclick = () => send({ type: "reveal" });
    bindToggle(this, "hide_results");
    new ResizeObserver(() => this.#fit()).observe(this.#formula);
    onFrame((frame) => {
      setShown(reveal, frame.withheld);
      if (isRacing(frame) && performance.now() < this.#shownAt + RACING_REFRESH_MS) return;
      const content = JSON.stringify([frame.run, frame.move, frame.updates]);
      if (content === this.#shown) return;
      [this.#shown, this.#shownAt] = [content, performance.now()];
      find(this, ".story p", HTMLElement).replaceChildren(...storyOf(frame));
      this.#formula.replaceChildren(formulaOf(frame));
      this.#fit();
    });
  }

  /** Shrinks the formula until all of it shows. */
  #fit() {
    const box = this.#formula;
    box.style.setProperty("--fit", "1");
    const size = box.querySelector("mtable")?.getBoundingClientRect();
    if (size)
      box.style.setProperty(
        "--fit",
        String(Math.min(1, (0.98 * box.clientWidth) / size.width, box.clientHeight / size.height)),
      );
  }
}

/** @param {Frame} frame @returns {(Node | string)[]} */
function storyOf({ move, world, updates, waiting }) {
  if (!move)
    return ["Press Step or Play, or drive with the arrow keys. Click a cell to edit its reward."];
  const [from, entered, next] = [move.state, move.entered, move.next_state].map((state) =>
    stateName(world, state),
  );
  const slipped = move.moved !== move.action;
  const tags = [element("span", move.chosen === "explored" ? "tag chance" : "tag", move.chosen)];
  if (slipped) tags.push(element("span", "tag chance", "slipped"));

  let story = `Chose ${COMPASS[move.action]} in ${from}`;
  if (slipped) story += `, slid ${COMPASS[move.moved]}`;
  if (move.entered === move.state) story += " and bumped.";
  else
    story +=
      entered === next ? ` and reached ${next}.` : `, entered ${entered} and was sent to ${next}.`;
  if (move.finish === "ended") story += " An end is worth\u00a00.";
  else if (move.finish === "cut") story += " The step limit cuts the episode.";
  else if (waiting)
    story += updates.length
      ? " That completes the move before it:"
      : " Its update waits for the next action.";
  return [...tags, story];
}
