/** A question and the class's answers. It floats over the curves or, in a lesson, joins the step. */

import { element, find, setShown, setText } from "../dom.js";
import { onFrame } from "../link.js";

/** @import {Bar, Poll} from "./protocol.js" */

export class PollCard extends HTMLElement {
  constructor() {
    super();
    const bar = find(document, ".class-bar", HTMLElement);
    const question = find(document, "lesson-panel .question", HTMLElement);
    onFrame(({ lesson }) => {
      const neighbour = lesson ? question : bar;
      if (neighbour.nextElementSibling !== this) neighbour.after(this);
    });
  }

  /** @param {Poll | null} poll */
  showPoll(poll) {
    setShown(this, poll !== null);
    if (!poll) return;
    const title = find(this, "h2", HTMLElement);
    const isNew = title.textContent !== poll.prompt;
    this.dataset.about = poll.about;
    setText(title, poll.prompt);
    drawHistogram(find(this, "ol", HTMLElement), poll.bars);
    if (isNew && this.closest("lesson-panel")) this.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Element} list @param {Bar[]} bars */
function drawHistogram(list, bars) {
  const most = Math.max(1, ...bars.map(({ votes }) => votes));
  const rows = bars.map(({ label, votes, right }) => {
    const bar = element("i", "");
    bar.style.width = `${(100 * votes) / most}%`;
    const tick = element("span", "tick", right ? "✓" : "");
    if (right) Object.assign(tick, { role: "img", ariaLabel: "right" });
    const parts = [tick, element("b", "", label), element("span", "track", bar), String(votes)];
    return element("li", right ? "right" : "", ...parts);
  });
  list.replaceChildren(...rows);
}
