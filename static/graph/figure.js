/** Draws one frame of a graph, layer upon layer. */

import { drawPush, kinOf, pushesOf } from "../approximation.js";
import { brief, compact } from "../format.js";
import { colours } from "../palette.js";
import { isRacing, Kind } from "../protocol.js";
import { drawCrowdedLabels, drawEdges, drawStems } from "./edges.js";
import { along, toward } from "./geometry.js";
import { drawAgent, drawReward, fillOf, glowOf, termsOf, write } from "./marks.js";

/**
 * @import {Pen, Point, Style} from "../pen.js"
 * @import {Scene} from "../pictures.js"
 * @import {ActionNode, Drawing, Entry, Frame} from "../protocol.js"
 * @import {Box} from "./geometry.js"
 * @import {Layout} from "./layout.js"
 */

/** @param {Pen} pen @param {Layout} layout @param {Frame} frame @param {Drawing} drawing @param {Scene} scene @param {number} grown how much of each edge is there */
export function drawFigure(pen, layout, frame, drawing, scene, grown) {
  const { unit, states, actions, wires, words } = layout;
  const move = isRacing(frame) ? null : frame.working.move;
  /** @type {(entry: Entry) => Box} */
  const boxOf = ({ state, slot }) => {
    const action = drawing.actions.find((each) => each.state === state && each.slot === slot);
    return (action && actions.get(action.pair)) ?? states[state];
  };
  const favour = favourOf(frame, drawing);

  for (const [entry, share] of glowOf(frame))
    outline(pen, boxOf(entry), unit, 0.65 * unit, { fill: colours.accent, opacity: 0.35 * share });
  for (const [state, share] of kinOf(frame)) {
    const halo = { fill: colours.accent, opacity: 0.15 + 0.4 * share };
    outline(pen, states[state], unit, (0.3 + 0.5 * share) * unit, halo);
  }
  drawStems(pen, layout, drawing, favour);
  drawEdges(pen, layout, move ? wires[move.moved] : undefined, scene.cursor, grown);
  for (const state of states.keys()) drawState(pen, layout, frame, state);
  for (const action of drawing.actions) drawAction(pen, layout, frame, action, favour(action.pair));
  if (scene.cursor !== null)
    outline(pen, states[scene.cursor], unit, 0, { stroke: colours.ink, width: 3 });
  for (const [entry, style] of words ? termsOf(frame, Math.max(1.5, 0.14 * unit)) : [])
    outline(pen, boxOf(entry), unit, (style.dash ? 0.42 : 0.14) * unit, style);
  for (const { push, ...entry } of pushesOf(frame)) {
    const { at, width, height, round } = boxOf(entry);
    if (!round) drawPush(pen, [at[0] + width / 2, at[1] - height / 2], push, 0.75 * unit);
  }
  drawCrowdedLabels(pen, layout, scene.cursor);
  if (!frame.position) return;

  // The agent rides on its state's shoulder, clear of the numbers.
  const seat = (/** @type {Box} */ box) =>
    toward(box.at, -Math.PI / 4, box.round ? box.width / 2 + 0.3 * unit : 0);
  let at = seat(states[frame.position.state]);
  if (move) {
    const wire = wires[move.moved];
    const target = wire?.target ?? states[move.entered];
    const chosen = boxOf(move);
    const way = [
      seat(states[move.state]),
      ...(chosen.round ? [] : [chosen.at]),
      ...(wire?.path ?? []),
      seat(target),
    ];
    if (scene.progress !== null) at = along(way, scene.progress);
    // With no edge to read it from, the reward stays under the action that earned it.
    const under = toward(chosen.at, Math.PI / 2, chosen.height / 2 + 0.62 * unit);
    if (words && frame.look.blind) drawReward(pen, move.reward, under, unit);
    else if (words && scene.progress !== null && move.reward)
      drawReward(pen, move.reward, toward(at, -Math.PI / 2, 1.5 * unit), 0.9 * unit);
  }
  drawAgent(pen, scene.carried ?? at, Math.max(3.5, 0.62 * unit));
}

/** How strongly each action is preferred. A state that prefers nothing yet marks none. @param {Frame} frame @param {Drawing} drawing */
function favourOf({ arrows }, { actions }) {
  const choosy = new Set(
    actions.filter(({ pair }) => arrows?.[pair] !== 255).map(({ state }) => state),
  );
  const favours = new Map(
    actions.map(({ pair, state }) => [pair, choosy.has(state) ? (arrows?.[pair] ?? 0) / 255 : 0]),
  );
  return (/** @type {number} */ pair) => favours.get(pair) ?? 0;
}

/** @param {Pen} pen @param {Box} box @param {number} unit @param {number} margin @param {Style} style */
function outline(pen, { at, width, height, round }, unit, margin, style) {
  const radius = (round ? width / 2 : 0.45 * unit) + margin;
  pen.box(at, width + 2 * margin, height + 2 * margin, style, radius);
}

/** @param {Pen} pen @param {Layout} layout @param {Frame} frame @param {number} state */
function drawState(pen, { states, unit, words }, frame, state) {
  const [box, name, value] = [states[state], frame.world.names[state], frame.field?.[state] ?? 0];
  const [x, y] = box.at;
  if (!box.round) {
    pen.box(box.at, box.width, box.height, { fill: colours.muted }, 2);
    const type = { size: 0.9 * unit, colour: colours.paper, weight: 700, room: 0.9 * box.width };
    if (words) write(pen, name, box.at, type);
    return;
  }
  const style = { fill: fillOf(frame, value), stroke: colours.ink, width: Math.max(1, unit / 11) };
  outline(pen, box, unit, 0, style);
  if (!words) return;
  const starts = frame.kinds[state] === Kind.START;
  const size = (name.length > 5 ? 0.8 : 1) * unit;
  const type = { size, colour: colours.ink, weight: 700, room: 3.5 * unit };
  write(pen, name, [x, y - 0.85 * unit], type);
  const text = frame.look.layer === "visits" ? compact(value) : brief(value, 5);
  pen.text(text, [x, y + 0.42 * unit], { ...type, size: 1.15 * unit, weight: 500 });
  if (starts) pen.text("start", [x, y + 1.48 * unit], { size: 0.68 * unit, colour: colours.ink });
}

/** @param {Pen} pen @param {Layout} layout @param {Frame} frame @param {ActionNode} action @param {number} favour */
function drawAction(pen, { actions, unit, words }, frame, { pair, state, name }, favour) {
  const { look, entries, exact_entries, visits, position } = frame;
  const box = actions.get(pair);
  if (!box) return;
  let value = entries?.[pair] ?? Number.NaN;
  if (look.layer === "error") value -= exact_entries?.[pair] ?? Number.NaN;
  if (look.layer === "visits" && entries) value = visits?.[pair] ?? 0;
  const offered = look.blind && !frame.wall && state === position?.state && !isRacing(frame);
  if (offered) outline(pen, box, unit, 0.25 * unit, { fill: colours.accent, opacity: 0.3 });
  outline(pen, box, unit, 0, {
    fill: entries ? fillOf(frame, value) : colours.panel,
    stroke: favour === 1 ? colours.ink : colours.grid,
    width: Math.max(1, (favour === 1 ? 0.14 : 0.07) * unit),
  });
  if (!words) return;
  const [x, y] = box.at;
  const type = {
    size: 0.92 * unit,
    colour: colours.ink,
    weight: 700,
    room: box.width - 0.6 * unit,
  };
  if (!entries) return write(pen, name, box.at, type);
  const text = look.layer === "visits" ? compact(value) : brief(value, 5);
  const figures = { ...type, size: unit, weight: 500 };
  if (box.height > 2 * unit) {
    write(pen, name, [x, y - 0.58 * unit], type);
    pen.text(text, [x, y + 0.62 * unit], figures);
  } else {
    const [divide, reach] = [x - unit, 0.55 * unit];
    write(pen, name, [x - 1.87 * unit, y], { ...type, room: 1.4 * unit });
    pen.line([divide, y - reach], [divide, y + reach], { stroke: colours.muted, opacity: 0.6 });
    pen.text(text, [x + 0.9 * unit, y], { ...figures, room: 3.3 * unit });
  }
}
