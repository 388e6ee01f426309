/** Draws a wall: a tile for each seat and, under them, the selected one's actions. */

import { brief } from "../format.js";
import { steady } from "../game/scale.js";
import { colours } from "../palette.js";
import { GAP, LEADING, tileOf, tilingOf } from "./layout.js";
import { centreOf, screensOf } from "./screens.js";

/**
 * @import {Room} from "../easel.js"
 * @import {Area, Pen} from "../pen.js"
 * @import {Frame, Wall} from "../protocol.js"
 * @import {Tiling} from "./layout.js"
 */

const REMS_FOR_ACTIONS = 2.5;

/** @param {Pen} pen @param {Frame} frame @param {Wall} wall @param {ImageBitmap | null} strip @param {Room} room */
export function drawWall(pen, frame, wall, strip, { width, height, rem }) {
  // A screen has these bars in the big picture.
  const bars = frame.chosen && !frame.screen ? REMS_FOR_ACTIONS * rem : 0;
  const screens = screensOf(frame, wall, strip, rem);
  const tiling = tilingOf(wall.states.length, screens.shape, width, height - bars, rem);
  for (const seat of wall.states.keys()) {
    const [tile, [across, down]] = [tileOf(tiling, seat), tiling.screen];
    const left = tile.left + (tiling.words === "beside" ? GAP : (tile.width - across) / 2);
    const area = { left, top: tile.top + GAP, width: across, height: down };
    screens.draw(pen, seat, area);
    pen.box(centreOf(area), across, down, { stroke: colours.line });
    if (tiling.words !== "none") drawWords(pen, wordsOf(frame, wall, seat), tiling, tile);
  }
  const tile = tileOf(tiling, wall.selected);
  pen.box(centreOf(tile), tile.width - 2, tile.height - 2, { stroke: colours.accent, width: 2 }, 3);
  if (bars)
    drawActions(pen, frame, wall, { left: 0, top: height - bars, width, height: bars }, rem);
  return tiling;
}

/** Its number, its score, how it explores and how stale it is. @param {Frame} frame @param {Wall} wall @param {number} seat */
export function wordsOf({ agent, game }, wall, seat) {
  const [last, exploring] = [wall.last_scores[seat], wall.exploring[seat]];
  return [
    `${seat + 1}${wall.restarts[seat] ? " ↻" : ""}`,
    // A short episode is over before its score can be read.
    game || last === null ? `score ${brief(wall.scores[seat], 4)}` : `last ${brief(last, 4)}`,
    `${agent.samples ? "H" : "ε"} ${exploring === null ? "–" : exploring.toFixed(2)}`,
    `stale ${wall.staleness[seat].toFixed(agent.asynchronous ? 1 : 0)}`,
  ];
}

/** @param {Pen} pen @param {string[]} words @param {Tiling} tiling @param {Area} tile */
function drawWords(pen, words, { size, screen, words: where }, { left, top, width }) {
  const beside = where === "beside";
  const [start, stop] = [left + GAP + (beside ? screen[0] + GAP : 1), left + width - GAP - 1];
  for (const [n, text] of words.entries()) {
    const type = { size, colour: n < 2 ? colours.ink : colours.muted, weight: n ? 500 : 700 };
    const y =
      top + GAP + (beside ? (n + 0.5) * size : screen[1] + ((n >> 1) + 0.55) * LEADING * size);
    const room = (stop - start) * (beside ? 1 : [0.3, 0.7, 0.42, 0.54][n]);
    if (beside || n % 2 === 0) pen.text(text, [start, y], { ...type, align: "left", room });
    else pen.text(text, [stop, y], { ...type, align: "right", room });
  }
}

/** @param {Pen} pen @param {Frame} frame @param {Wall} wall @param {Area} area @param {number} rem */
function drawActions(pen, { agent }, { actions, worth }, { top, width, height }, rem) {
  const [size, start] = [0.82 * rem, 1.3 * rem];
  const pitch = (width - start) / actions.length;
  const [most, reach] = [Math.max(...worth), agent.samples ? 1 : Math.max(...worth.map(Math.abs))];
  const [middle, span] = [top + 0.8 * height, pitch - Math.min(6, pitch / 5)];
  pen.text(agent.samples ? "π" : "Q", [0, middle], {
    size: rem,
    colour: colours.ink,
    align: "left",
  });
  for (const [n, action] of actions.entries()) {
    const [x, best] = [start + n * pitch, worth[n] === most && most > Math.min(...worth)];
    const type = { size, colour: best ? colours.accent : colours.ink, weight: best ? 700 : 500 };
    const length = (Math.abs(worth[n]) / (reach || 1)) * span;
    const fill = worth[n] < 0 ? colours.negative : colours.positive;
    pen.box([x + span / 2, middle], span, 0.4 * height, { fill: colours.line, opacity: 0.5 }, 2);
    pen.box([x + length / 2, middle], length, 0.4 * height, { fill }, 2);
    // Among many actions, only the best has room for its name.
    const roomy = span > 2 * size;
    if (roomy)
      pen.text(steady(worth[n]), [x + span / 2, middle], { size, colour: colours.ink, room: span });
    if (roomy || n === worth.indexOf(most))
      pen.text(action, [x + span / 2, top + 0.36 * height], {
        ...type,
        room: roomy ? span : undefined,
      });
  }
}
