/** In a lesson, leaves out every control that the step does not name. */

import { onFrame } from "../link.js";

const LEFT_OUT = "left-out";
/** Each goes too once nothing is left in it. */
const HOLDERS = ".toolbar, .settings, curve-panel, aside, .buttons";

export function followControls() {
  const parts = [...document.querySelectorAll("[data-part], setting-row")];
  let shown = "";
  onFrame(({ lesson, run }) => {
    const content = String([lesson?.controls, lesson && run]);
    if (content === shown) return;
    shown = content;
    document.body.classList.toggle("lesson", lesson !== null);
    for (const part of parts) {
      const name = part.getAttribute("data-part") ?? part.getAttribute("data-name") ?? "";
      part.classList.toggle(LEFT_OUT, lesson !== null && !lesson.controls.includes(name));
    }
    for (const holder of document.querySelectorAll(HOLDERS)) {
      const kept = parts.some((part) => holder.contains(part) && !part.matches(`.${LEFT_OUT}`));
      holder.classList.toggle(LEFT_OUT, !kept);
    }
  });
}
