/** Q or the policy's chance for each action, as bars. A button lies over each, for trying that action. */

import { element, find, setText } from "../dom.js";
import { Easel } from "../easel.js";
import { hint, onFrame, send } from "../link.js";
import { colours } from "../palette.js";
import { bestOf, positionOf } from "./positions.js";
import { steady, valueRange } from "./scale.js";

/**
 * @import {Pen, Point} from "../pen.js"
 * @import {Room} from "../easel.js"
 * @typedef {{actions: string[], q: number[], range: [number, number]}} Bars
 */

const REMS_FOR_NUMBERS = 2.2;

export class ActionValues extends HTMLElement {
  connectedCallback() {
    const easel = new Easel(find(this, "canvas", HTMLCanvasElement), drawBars);
    const buttons = find(this, ".tries", HTMLElement);
    let shown = "";
    onFrame((frame) => {
      const { game, world, agent } = frame;
      if (!game) return;
      easel.show({
        actions: world.actions,
        q: game.q.map(Number),
        range: agent.samples ? [0, 1] : valueRange(frame),
      });
      const title = agent.samples ? "π, each action's chance" : "Q for each action";
      setText(find(this, "h2 span", HTMLElement), agent.parallel ? `On show: ${title}` : title);
      setText(find(this, "small", HTMLElement), hint("Click to try one. ") + game.wiring);
      if (String(world.actions) === shown) return;
      shown = String(world.actions);
      buttons.replaceChildren(...world.actions.map(buttonOf));
    });
  }
}

/** @param {string} action */
function buttonOf(action) {
  const button = element("button", "");
  button.title = button.ariaLabel = `Try ${action}`;
  button.onclick = () => send({ type: "move", action });
  return button;
}

/** @param {Pen} pen @param {Bars} bars @param {Room} room */
function drawBars(pen, { actions, q, range: [low, high] }, { width, height, rem }) {
  const [pitch, size, best] = [width / actions.length, 0.9 * rem, bestOf(q)];
  const worded = actions.every((name) => pen.measure(name, { size, colour: "" }) <= pitch);
  const [top, bottom] = [1.3 * size, height - (worded ? 1.5 : 2) * size];
  /** @type {(value: number) => number} */
  const yOf = (value) => bottom - ((value - low) / (high - low)) * (bottom - top);
  for (const [n, action] of actions.entries()) {
    const [x, chosen] = [(n + 0.5) * pitch, best.includes(n)];
    const type = {
      size,
      colour: chosen ? colours.accent : colours.muted,
      weight: chosen ? 700 : 500,
    };
    if (worded) pen.text(action, [x, height - 0.6 * size], { ...type, room: pitch - 2 });
    else drawSign(pen, action, [x, height - 1.25 * size], 0.4 * size, type.colour);
    if (!Number.isFinite(q[n])) continue;
    const [zero, end] = [yOf(0), yOf(q[n])];
    const fill = chosen ? colours.accent : q[n] < 0 ? colours.negative : colours.positive;
    pen.box([x, (zero + end) / 2], Math.min(0.7 * pitch, 2.6 * rem), Math.abs(end - zero), {
      fill,
    });
    const y = Math.min(zero, end) - 0.7 * size;
    // Where not every number fits, the best one may spread over its neighbours.
    if (pitch >= REMS_FOR_NUMBERS * rem)
      pen.text(steady(q[n]), [x, y], { ...type, size: Math.min(size, pitch / 3.3) });
    else if (n === best[0])
      pen.text(steady(q[n]), [Math.max(1.6 * size, Math.min(x, width - 1.6 * size)), y], type);
  }
  pen.line([0, yOf(0)], [width, yOf(0)], { stroke: colours.grid });
}

/**
 * Where a name would not fit: an arrow or a ring, over a dot for the fire button.
 * @param {Pen} pen @param {string} action @param {Point} at @param {number} reach @param {string} colour
 */
function drawSign(pen, action, [x, y], reach, colour) {
  const { across, down, fire } = positionOf(action);
  const style = { stroke: colour, width: 1.5 };
  if (across || down) {
    const heading = Math.atan2(down, across);
    /** @type {(turn: number, share?: number) => Point} */
    const toward = (turn, share = 1) => [
      x + share * reach * Math.cos(heading + turn),
      y + share * reach * Math.sin(heading + turn),
    ];
    const head = [toward(1.3, 0.7), toward(0), toward(-1.3, 0.7)];
    pen.shapes([[toward(Math.PI), toward(0)], head], style);
  } else pen.circle([x, y], 0.6 * reach, style);
  if (fire) pen.circle([x, y + 2.3 * reach], 0.55 * reach, { fill: colours.danger });
}
