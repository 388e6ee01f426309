/** A planner's latest backup as a tree: each action, and each of its outcomes with its numbers. */

import { element, setShown } from "./dom.js";
import { count, inOrder, number } from "./format.js";
import { onFrame } from "./link.js";
import { isRacing } from "./protocol.js";

/** @import {Backup, Branch, Outcome} from "./protocol.js" */

const RACING_REFRESH_MS = 400;

export class BackupTree extends HTMLElement {
  #shown = "";
  #shownAt = 0;

  connectedCallback() {
    onFrame((frame) => {
      const { backup, look } = frame;
      setShown(this, look.panel === "backup");
      if (isRacing(frame) && performance.now() < this.#shownAt + RACING_REFRESH_MS) return;
      const content = JSON.stringify(backup);
      if (content === this.#shown) return;
      [this.#shown, this.#shownAt] = [content, performance.now()];
      this.replaceChildren(
        backup
          ? treeOf(backup)
          : element("p", "", "Each backup will be drawn here, with its numbers."),
      );
      const best = this.querySelector(".best")?.getBoundingClientRect();
      if (best)
        this.scrollTop += best.top - this.getBoundingClientRect().top - this.clientHeight / 2;
    });
  }
}

/** @param {Backup} backup */
function treeOf({ title, gamma, branches, more }) {
  const rows = branches.reduce((sum, { outcomes }) => sum + Math.max(outcomes.length, 1), 0);
  const heading = element("h2", "", element("i", "state-node"), inOrder(title));
  if (branches.some(({ outcomes }) => outcomes.length))
    heading.append(
      element(
        "small",
        "",
        "p × (",
        element("span", "reward", "r"),
        " + γ × ",
        element("span", "next", "next value"),
        ")",
      ),
    );
  const items = branches.map((branch) => branchOf(branch, gamma));
  return element(
    "div",
    rows > 8 ? "dense" : "",
    heading,
    element("ul", "", ...items, ...omitted(more)),
  );
}

/** @param {Branch} branch @param {number} gamma */
function branchOf({ action, chance, value, best, outcomes, more }, gamma) {
  const label = element(
    "span",
    "action",
    element("i", "action-node"),
    element("span", "name", action),
    element("b", "", value === null ? "?" : number(value, 3)),
  );
  if (chance !== null) label.append(element("small", "", `π ${number(chance, 2)}`));
  const leaves = outcomes.map((outcome) => outcomeOf(outcome, gamma));
  const item = element("li", "", label, element("ul", "", ...leaves, ...omitted(more)));
  item.classList.toggle("best", best);
  item.classList.toggle("unused", chance === 0);
  return item;
}

/** @param {Outcome} outcome @param {number} gamma */
function outcomeOf({ name, probability, reward, value }, gamma) {
  const next = value < 0 ? `(${number(value, 3)})` : number(value, 3);
  const sum = element(
    "span",
    "sum",
    `${number(probability, 2)} × (`,
    element("span", "reward", number(reward, 3)),
    ` + ${number(gamma, 3)} × `,
    element("span", "next", next),
    ")",
  );
  return element("li", "", element("i", "state-node"), element("span", "name", name), sum);
}

/** @param {number} more */
function omitted(more) {
  return more ? [element("li", "", `and ${count(more)} more`)] : [];
}
