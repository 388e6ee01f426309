/** The browser's side of `server/protocol.py`. The views are described in `runs/view.py`. */

/**
 * @typedef {"values" | "q" | "visits" | "error"} Layer
 * @typedef {{layer: Layer, arrows: boolean, table: boolean, hide_results: boolean,
 *   inspected: number | null}} Look
 * @typedef {{type: "step" | "episode" | "play" | "pause" | "reset" | "earlier" | "reveal"}
 *   | {type: "speed", speed: number | null}
 *   | {type: "set", name: string, value: number | string | null}
 *   | {type: "paint", states: number[], brush: string}
 *   | {type: "place", state: number}
 *   | {type: "move", action: string}
 *   | {type: "world" | "agent", name: string}
 *   | {type: "open", filename: string, text: string}
 *   | {type: "look"} & Partial<Look>} Command
 * @typedef {{type: "hello", session: string, lost: boolean}
 *   | {type: "error", message: string, id: number}} Message
 *
 * @typedef {{state: number, label: string, reward: number | null}} Marking
 * @typedef {{name: string, teaches: string, height: number, width: number, actions: string[],
 *   names: string[], markings: Marking[]}} World
 * @typedef {{name: string, title: string, formula: string, learns_q: boolean,
 *   target: string}} Agent
 * @typedef {{state: number, action: number, moved: number, entered: number, next_state: number,
 *   chosen: "explored" | "exploited" | "by hand", finish: "ended" | "cut" | null}} Move
 * @typedef {{state: number, action: number | null, entered: number, next_state: number,
 *   next_action: number | null, ended: boolean, terms: Record<string, number | null>}} Update
 * @typedef {Marking & {visits: number, learned: number[],
 *   exact: (number | string)[] | null}} Inspection
 *
 * @typedef {object} View
 * @property {number} run
 * @property {World} world
 * @property {Agent} agent
 * @property {Record<string, number>} settings
 * @property {Look} look
 * @property {string | null} earlier
 * @property {number} steps
 * @property {number} episodes
 * @property {number | null} last_return
 * @property {number} state
 * @property {boolean} moving
 * @property {number | null} speed
 * @property {number} rate
 * @property {boolean} compiling
 * @property {boolean} solving
 * @property {boolean} withheld
 * @property {number} scale
 * @property {Move | null} move
 * @property {Update[]} updates
 * @property {boolean} waiting
 * @property {Inspection | null} inspection
 * @property {[step: number, episode: number, labels: string[]][]} marks
 *
 * @typedef {object} Arrays
 * @property {Uint8Array} kinds by state
 * @property {Float32Array} [field] by state: the layer's numbers, unless it shows wedges
 * @property {Float32Array} [entries] the agent's table: Q by pair, or V by state
 * @property {Uint8Array} [best] by pair
 * @property {Uint32Array} trail state, direction, cell entered and next state of each move
 * @property {Float64Array} returns three rows: episode, mean return, share cut short
 * @property {Float64Array} checks four rows: step, distance, greedy value, optimal value
 *
 * @typedef {View & Arrays & {command: number}} Frame
 */

export const MAX_COMMAND_BYTES = 1_000_000;

/** How a cell is drawn. The agent can stand on every kind before `WALL`. */
export const Kind = { FLOOR: 0, START: 1, BONUS: 2, PENALTY: 3, WALL: 4, GOAL: 5, PIT: 6, JUMP: 7 };

const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @param {ArrayBuffer} buffer @returns {Frame} */
export function decodeFrame(buffer) {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  /** @type {{command: number, view: View, arrays: [string, keyof typeof ARRAY_TYPES, number][]}} */
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  const arrays = header.arrays.map(([name, type, length]) => {
    const array = new ARRAY_TYPES[type](buffer, Math.ceil(offset / 8) * 8, length);
    offset = array.byteOffset + array.byteLength;
    return [name, array];
  });
  return { ...header.view, ...Object.fromEntries(arrays), command: header.command };
}

/** @param {World} world @param {number} state */
export function stateName(world, state) {
  return world.names[state] ?? `${Math.floor(state / world.width)},${state % world.width}`;
}

/** Whether steps are going by too quickly to follow one by one. @param {Frame} frame */
export function isRacing(frame) {
  return frame.moving && (frame.speed === null || frame.speed > 20);
}
