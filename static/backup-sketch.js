/** The shape of a method's backup, as textbooks draw it: states hollow, actions solid. */

/** @import {Agent} from "./protocol.js" */

const [MIDDLE, TOP, BOTTOM] = [32, 6, 84];

/** @param {Agent} agent @returns {{figure: SVGElement, words: string[]}} */
export function sketchOf(agent) {
  const figure = shape("svg", { viewBox: "0 0 64 90" });
  const parts = agent.backup.split(" ");
  if (agent.plans) drawTree(figure, agent);
  else if (parts.at(-1) === "λ") {
    // A λ-return blends the returns of every length.
    const [root] = parts;
    const pair = root === "s" ? ["a", "s"] : ["s", "a"];
    drawChain(figure, [root, ...pair], 8, TOP + (BOTTOM - TOP) * 0.4);
    drawChain(figure, [root, ...pair, ...pair], 32, TOP + (BOTTOM - TOP) * 0.8);
    drawChain(figure, [root, ...pair, ...pair.slice(0, 1), "…", "end"], 56, BOTTOM);
  } else drawChain(figure, parts, MIDDLE, BOTTOM);
  const depth = { end: "whole return", λ: "λ-weighted" }[parts.at(-1) ?? ""] ?? "bootstrapped";
  return { figure, words: [agent.plans ? "full width" : "sampled", depth] };
}

/** @param {SVGElement} figure @param {string[]} parts @param {number} x @param {number} bottom */
function drawChain(figure, parts, x, bottom) {
  const gap = (bottom - TOP) / (parts.length - 1);
  // From the bottom up, so that each node covers the line that leaves it.
  for (const [n, part] of [...parts.entries()].reverse()) {
    const y = TOP + n * gap;
    if (part === "max" || part === "mean")
      drawFan(figure, x, y - gap, gap, 22, "a", part === "max");
    else {
      const dotted = part === "…" || parts[n - 1] === "…";
      if (n > 0)
        figure.append(shape("path", { d: `M${x} ${y - gap}V${y}`, class: dotted ? "dotted" : "" }));
      if (part !== "…") figure.append(node(part, x, y));
    }
  }
}

/** @param {SVGElement} figure @param {Agent} agent */
function drawTree(figure, { learns_q, has_policy }) {
  const gap = (BOTTOM - TOP) / 2;
  const [root, middle] = learns_q ? ["a", "s"] : ["s", "a"];
  for (const x of [MIDDLE - 21, MIDDLE, MIDDLE + 21])
    drawFan(figure, x, TOP + gap, gap, 5.5, root, learns_q && !has_policy, [-1, 1]);
  drawFan(figure, MIDDLE, TOP, gap, 21, middle, !learns_q && !has_policy);
  figure.append(node(root, MIDDLE, TOP));
}

/** An arc across the branches means "the best of these". @param {SVGElement} figure @param {number} x @param {number} y @param {number} gap @param {number} spread @param {string} kind @param {boolean} best */
function drawFan(figure, x, y, gap, spread, kind, best, sides = [-1, 0, 1]) {
  for (const side of sides)
    figure.append(
      shape("path", { d: `M${x} ${y}l${side * spread} ${gap}` }),
      node(kind, x + side * spread, y + gap),
    );
  const reach = spread / 2 + 3;
  if (best)
    figure.append(
      shape("path", { d: `M${x - reach} ${y + 0.45 * gap}q${reach} ${reach / 2} ${2 * reach} 0` }),
    );
}

/** @param {string} kind @param {number} x @param {number} y */
function node(kind, x, y) {
  if (kind === "end") return shape("rect", { x: x - 4.5, y: y - 4.5, width: 9, height: 9 });
  return shape("circle", {
    cx: x,
    cy: y,
    r: kind === "s" ? 4.4 : 2.6,
    class: kind === "s" ? "" : "solid",
  });
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}
