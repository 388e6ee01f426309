/** The browser's side of `server/protocol.py`. The views are described in `runs/views/`. */

/**
 * @typedef {"values" | "q" | "visits" | "error"} Layer
 * @typedef {"table" | "backup" | "inside"} Panel
 * @typedef {{layer: Layer, arrows: boolean, lookahead: boolean, saliency: boolean,
 *   panel: Panel | null, hide_results: boolean, blind: boolean, inspected: number | null,
 *   seat: number, table_row: number, span: [number, number] | null, cell: number}} Look
 * @typedef {{type: "step" | "episode" | "phase" | "play" | "pause" | "reset" | "earlier"
 *     | "reveal" | "undo" | "redo" | "accept" | "back" | "compare-earlier"}
 *   | {type: "seek", step: number}
 *   | {type: "visit", episode: string | number}
 *   | {type: "pause-on", event: string | null, state?: string}
 *   | {type: "compare", agents: string[], keep: boolean}
 *   | {type: "choose-lane" | "close-lane", lane: number}
 *   | {type: "speed", speed: number | null}
 *   | {type: "set", name: string, value: number | string | null, same_stroke?: boolean}
 *   | {type: "paint", states: number[], brush: string, same_stroke?: boolean}
 *   | {type: "resize", height: number, width: number}
 *   | {type: "transitions", rows: string[][], start: string | null}
 *   | {type: "place", state: number}
 *   | {type: "move", action: string}
 *   | {type: "joystick", held: string | null}
 *   | {type: "world" | "agent", name: string}
 *   | {type: "lesson-next" | "lesson-previous" | "lesson-reveal" | "lesson-leave"}
 *   | {type: "lesson-step", index: number}
 *   | {type: "lesson-answer", answer: string | number}
 *   | {type: "look"} & Partial<Look>} Command
 * @typedef {{type: "hello", session: string, lost: boolean}
 *   | {type: "error", message: string, id: number}} Message
 *
 * @typedef {{state: number, label: string, reward: number | null, sends_to: number | null}} Marking
 * @typedef {{pair: number, state: number, slot: number, name: string,
 *   at: [number, number]}} ActionNode
 * @typedef {{pair: number, to: number | null, probability: number, reward: number,
 *   noise: number, end: [number, number] | null}} Edge
 * @typedef {{states: [number, number][], actions: ActionNode[], edges: Edge[],
 *   circuit: boolean}} Drawing
 * @typedef {{name: string, teaches: string,
 *   picture: "grid" | "graph" | "arms" | "chart" | "screen" | "game", simulated: boolean,
 *   states: number, actions: string[], continuing: boolean, one_return: boolean, first: number, stop: number,
 *   names: string[], height: number, width: number, moves: number, wind: number[],
 *   markings: Marking[], drawing: Drawing | null}} World
 * @typedef {{help: string, reach: number, scheduled: boolean, symbol: string, label: string,
 *   live: boolean, folded: boolean, choices: string[], default: number | string | null,
 *   high: number}} Control
 * @typedef {{name: string, title: string, formula: string, backup: string, learns_q: boolean,
 *   plans: boolean, has_phases: boolean, has_policy: boolean, target: string, samples: boolean,
 *   approximates: boolean, neural: boolean, parallel: boolean, asynchronous: boolean,
 *   controls: Record<string, Control | undefined>}} Agent
 * @typedef {{state: number, name: string, choices: string[], score: number,
 *   last_return: number | null}} Position
 *
 * @typedef {{state: number, slot: number | null}} Entry
 * @typedef {{state: number, slot: number, moved: number, entered: number, next_state: number,
 *   reward: number, ended: boolean}} Move
 * @typedef {{symbol: string, argument: string, written: Entry, read: Entry[],
 *   entered: number | null, terms: Record<string, number | null>}} Update
 * @typedef {{story: string, tags: [word: string, byChance: boolean][], updates: Update[],
 *   aside: string, move: Move | null}} Working
 * @typedef {{name: string, probability: number, reward: number, value: number}} Outcome
 * @typedef {{action: string, chance: number | null, value: number | null, best: boolean,
 *   outcomes: Outcome[], more: number}} Branch
 * @typedef {{title: string, gamma: number, branches: Branch[], more: number}} Backup
 *
 * @typedef {{title: string, learned: number | null, exact: number | string | null,
 *   action: string | null, reward: number | null}} Reading
 * @typedef {{state: number, name: string, label: string, reward: number | null,
 *   visits: number | null, readings: Reading[], more: number, policy: string[]}} Inspection
 * @typedef {[state: number, name: string, cells: ([slot: number, value: number] | null)[]]} Row
 * @typedef {{total: number, first: number, followed: number | null, headings: string[],
 *   rows: Row[]}} Sheet
 *
 * @typedef {{name: string, values: (number | string | null)[], labels: string[]}} Series
 * @typedef {{kind: "bars" | "maps" | "line" | "meter" | "episodes", title: string, note: string,
 *   series: Series[], labels: string[], columns: number, marked: number[],
 *   logarithmic: boolean}} Figure
 * @typedef {[name: string, first: number, last: number]} Axis
 * @typedef {{columns: number, across: Axis, down: Axis, at: [number, number],
 *   note: string}} ValueMap
 * @typedef {{action: string, value: number, exact: number | string | null, best: boolean}} Bar
 * @typedef {{measure: string, bars: Bar[], map: ValueMap | null, shape: number}} Readout
 *
 * @typedef {{action: string, sum: string, q: string, error: string}} Mistake
 * @typedef {{rows: number, columns: number, q: number[], action: number | null,
 *   steps: number, score: number,
 *   rewards: number, lives: number, last_score: number | null, can_rewind: boolean,
 *   by_hand: boolean, younger: number | null, buffered: number, games: number,
 *   wiring: string, mistakes: Mistake[], differences: string[]}} Game
 * @typedef {{selected: number, states: number[], places: string[], scores: number[],
 *   last_scores: (number | null)[], exploring: (number | null)[], staleness: number[],
 *   restarts: number[], actions: string[], worth: number[], value: number | null,
 *   advantage: number | null}} Wall
 *
 * @typedef {{length: number, episodes: number, branched_at: number | null, seeking: number | null,
 *   event: {kind: string, state: number} | null, paused_by_event: boolean,
 *   can_compare_earlier: boolean, checkpoints: number[]}} Past
 *
 * @typedef {(string | [tag: string, attributes: Record<string, string>, children: Prose])[]} Prose
 * @typedef {{filename: string, title: string, titles: string[], index: number, text: Prose,
 *   question: {prompt: string, choices: string[]} | null, asking: boolean,
 *   verdict: {truth: string[], answer: string | null, right: boolean} | null, sequel: Prose,
 *   controls: string[], busy: boolean, changed: boolean, problem: string}} Lesson
 *
 * @typedef {object} View
 * @property {number} run
 * @property {string} label
 * @property {boolean} chosen
 * @property {Past} past
 * @property {World} world
 * @property {Agent} agent
 * @property {import("./own/own-agents.js").Own | null} own
 * @property {string[]} unfit the agents that cannot run on this world
 * @property {Record<string, number | string | null>} settings
 * @property {Look} look
 * @property {string | null} earlier
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {number} steps
 * @property {number} episodes
 * @property {Position | null} position none for a planner
 * @property {boolean} moving
 * @property {number | null} speed
 * @property {number} rate
 * @property {boolean} settled
 * @property {boolean} compiling
 * @property {boolean} solving
 * @property {boolean} withheld
 * @property {number} scale
 * @property {Working} working
 * @property {Backup | null} backup
 * @property {Figure[] | null} inside
 * @property {Readout | null} screen
 * @property {Game | null} game
 * @property {Wall | null} wall
 * @property {number | null} seconds of training, where `scores` go by the clock
 * @property {Inspection | null} inspection
 * @property {Sheet | null} sheet
 * @property {[step: number, episode: number, labels: string[]][]} marks
 * @property {Lesson | null} lesson
 *
 * Arrays by state begin at `world.first`. On a grid, those by pair have `world.moves` to a state.
 * @typedef {object} Arrays
 * @property {Uint8Array} kinds by state
 * @property {Float32Array} [field] by state: the layer's numbers, unless a grid shows wedges
 * @property {Float32Array} [entries] by pair: the agent's Q
 * @property {Uint8Array} [arrows] by pair: from 0 to 255, how likely or whether best
 * @property {Float32Array} [exact_field] by state, in a world that is not a grid
 * @property {Float32Array} [exact_entries] by pair, for a graph or arms
 * @property {Float32Array} [visits] by pair, for a graph or arms
 * @property {Uint32Array} [dots] a chart's arrows: state, action and strength of each
 * @property {Uint32Array} [trail] state, way taken, cell entered and next state of each move
 * @property {Uint32Array} [glow] state, slot and strength of each entry that the method has in mind
 * @property {Uint32Array} [kin] state and strength of each that shares features with the inspected
 * @property {Float32Array} [pushes] state, slot and push, from −1 to 1, of the last batch's actions
 * @property {Uint8Array} [png] a screen's picture; empty if the world cannot draw itself
 * @property {Float32Array} [map_field] by cell of a screen's map, row by row; NaN is blank
 * @property {Uint8Array} [map_arrows] by cell and action, as `arrows`
 * @property {Float32Array} [map_dots] each sample's place, as shares of the map's width and height
 * @property {Uint8Array} [seen] a game's four frames, the newest first
 * @property {Uint8Array} [saliency] like one of them
 * @property {Float32Array} [value_trace] two rows: V, and the reward that followed
 * @property {Uint8Array} [mistake_frames] four to each of a game's mistakes
 * @property {Uint8Array} [wall_png] the screens of a wall, one under another
 * @property {Float64Array} [scores] three rows: step, seconds, mean raw score
 * @property {Float64Array} progress three rows. A learner's: episode, mean return, share cut short.
 *   A planner's: sweep, largest change, its bound
 * @property {Float64Array} checks four rows: step, distance, greedy value, optimal value
 *
 * @typedef {View & Arrays & {command: number, lanes: Frame[]}} Frame
 */

export const MAX_COMMAND_BYTES = 1_000_000;
/** Seeking this step has the latest network play a game again. */
export const LATEST = Number.MAX_SAFE_INTEGER;

/** How a cell is drawn. The agent can stand on every kind before `WALL`. */
export const Kind = {
  FLOOR: 0,
  START: 1,
  BONUS: 2,
  PENALTY: 3,
  EXIT: 4,
  PORTAL: 5,
  WALL: 6,
  GOAL: 7,
  PIT: 8,
  JUMP: 9,
};

/** Actions whose names say which way they go: −1 is to the left, and 0 is nowhere. */
export const HEADINGS = new Map(Object.entries({ left: -1, right: 1, stay: 0, coast: 0 }));

const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @param {ArrayBuffer} buffer @returns {Frame} the chosen run's, which also lists all `lanes` */
export function decodeFrame(buffer) {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  /** @type {{command: number, lanes: [View, [string, keyof typeof ARRAY_TYPES, number][]][]}} */
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  /** @type {Frame[]} */
  const lanes = [];
  for (const [view, listing] of header.lanes) {
    const arrays = listing.map(([name, type, length]) => {
      const array = new ARRAY_TYPES[type](buffer, Math.ceil(offset / 8) * 8, length);
      offset = array.byteOffset + array.byteLength;
      return [name, array];
    });
    lanes.push({ ...view, ...Object.fromEntries(arrays), command: header.command, lanes });
  }
  return lanes.find(({ chosen }) => chosen) ?? lanes[0];
}

/** @param {World} world @param {number} state */
export function stateName(world, state) {
  return (
    world.names[state - world.first] ?? `${Math.floor(state / world.width)},${state % world.width}`
  );
}

/** Whether steps are going by too quickly to follow one by one. @param {Frame} frame */
export function isRacing(frame) {
  return frame.moving && !frame.settled && (frame.speed === null || frame.speed > 20);
}
