/** A graph's lines: from each state to its actions, and from each action to its outcomes. */

import { colours } from "../palette.js";
import { angleOf, distance, port, toward } from "./geometry.js";
import { LABEL } from "./wiring.js";

/**
 * @import {Pen, Point, Style} from "../pen.js"
 * @import {Drawing} from "../protocol.js"
 * @import {Layout} from "./layout.js"
 * @import {Wire} from "./wiring.js"
 */

/** A preferred action's line is heavy. @param {Pen} pen @param {Layout} layout @param {Drawing} drawing @param {(pair: number) => number} favour from 0 to 1 */
export function drawStems(pen, { states, actions, unit }, drawing, favour) {
  for (const { pair, state } of drawing.actions) {
    const box = actions.get(pair);
    if (!box) continue;
    const width = Math.max(1, (0.08 + 0.18 * favour(pair)) * unit);
    const from = states[state].at;
    pen.line(drawing.circuit ? [box.at[0], from[1]] : from, port(box, from), {
      stroke: favour(pair) ? colours.ink : colours.grid,
      width,
    });
  }
}

/**
 * @param {Pen} pen @param {Layout} layout @param {Wire | undefined} taken the last move's
 * @param {number | null} cursor @param {number} grown from 0 to 1
 */
export function drawEdges(pen, { wires, ends, unit }, taken, cursor, grown) {
  const lasting = wires.filter((wire) => !wire.spare);
  for (const wire of taken?.spare === undefined ? lasting : [...lasting, taken]) {
    const path = wire.path.slice(0, Math.max(2, Math.ceil(grown * wire.path.length)));
    const pointed = wire.state === cursor && wire.spare === undefined;
    const colour = wire === taken ? colours.accent : pointed ? colours.ink : colours.muted;
    const width = Math.max(
      0.75,
      (wire === taken ? 0.16 : 0.06 + 0.05 * wire.edge.probability) * unit,
    );
    const dash = wire.dashed ? [0.4 * unit, 0.4 * unit] : [];
    drawArrow(pen, path, Math.max(3.5, 0.7 * unit), { stroke: colour, width, dash });
  }
  for (const { at, width } of ends.values()) pen.box(at, width, width, { fill: colours.muted }, 2);
  for (const wire of grown === 1 ? wires : []) if (!wire.crowded) drawLabel(pen, wire, unit);
}

/** Labels that found no clear place show while their state is pointed at. @param {Pen} pen @param {Layout} layout @param {number | null} cursor */
export function drawCrowdedLabels(pen, { wires, unit }, cursor) {
  for (const wire of wires) if (wire.crowded && wire.state === cursor) drawLabel(pen, wire, unit);
}

/** @param {Pen} pen @param {Point[]} path @param {number} head @param {Style} style */
function drawArrow(pen, path, head, style) {
  const tip = path[path.length - 1];
  const neck = path.findLastIndex((point) => distance(point, tip) > head);
  const back = angleOf(tip, path[Math.max(0, neck)]);
  pen.shapes([[...path.slice(0, neck + 1), toward(tip, back, 0.8 * head)]], style);
  const barbs = [-0.4, 0.4].map((aside) => toward(tip, back + aside, head));
  pen.shapes([[tip, ...barbs]], { fill: style.stroke });
}

/** @param {Pen} pen @param {Wire} wire @param {number} unit */
function drawLabel(pen, { label, words: [chance, reward] }, unit) {
  if (!label) return;
  const [[x, y], size] = [label.at, LABEL * unit];
  const [plain, paid] = [
    { size, colour: colours.ink },
    { size, colour: colours.reward, weight: 700 },
  ];
  const [first, second] = [pen.measure(chance, plain), pen.measure(reward, paid)];
  const space = chance && reward ? 0.55 * size : 0;
  const squeeze = Math.min(1, (label.width - 0.3 * size) / (first + space + second));
  const whole = squeeze * (first + space + second);
  pen.box(label.at, whole + 0.4 * size, label.height, { fill: colours.paper }, 0.3 * size);
  pen.text(chance, [x - whole / 2, y], { ...plain, align: "left", room: squeeze * first });
  pen.text(reward, [x + whole / 2, y], { ...paid, align: "right", room: squeeze * second });
}
