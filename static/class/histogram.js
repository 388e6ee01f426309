/** A class's answers, as bars. */

import { element } from "../dom.js";

/** @param {Element} list @param {import("./protocol.js").Bar[]} bars */
export function drawHistogram(list, bars) {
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
