/** A table of transitions as it is being typed, with its own undo until it is applied. */

/**
 * @typedef {{rows: string[][], start: string}} Typed
 * @typedef {{rows: (string | number)[][], start: string | null}} Listed as the server gives it
 */

export const COLUMNS = ["state", "action", "next state", "probability", "reward", "noise"];
const LARGEST_DENOMINATOR = 1000;

export class Draft {
  /** Never changed in place, so that the history can share its rows. @type {Typed} */
  now;
  /** What the world has. @type {Typed} */
  #applied;
  /** @type {{undo: Typed[], redo: Typed[]}} */
  #history = { undo: [], redo: [] };
  #lastField = "";

  /** @param {Listed} listed */
  constructor({ rows, start }) {
    const typed = rows.map((row) => row.map((cell, n) => (n === 5 && !cell ? "" : textOf(cell))));
    this.now = this.#applied = { rows: typed, start: start ?? "" };
  }

  get changed() {
    return this.now !== this.#applied;
  }

  /** @param {Partial<Typed>} changes @param {string} field keystrokes in one are undone together */
  change(changes, field = "") {
    if (!field || field !== this.#lastField) this.#history.undo.push(this.now);
    this.#history.redo = [];
    this.#lastField = field;
    this.now = { ...this.now, ...changes };
  }

  /** Makes this what Undo brings back. @param {Typed} typed */
  remember(typed) {
    this.#history.undo.push(typed);
  }

  /** @param {"undo" | "redo"} way */
  can(way) {
    return this.#history[way].length > 0;
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    this.#history[way === "undo" ? "redo" : "undo"].push(this.now);
    this.now = this.#history[way].pop() ?? this.now;
    this.#lastField = "";
  }

  /** @param {Typed} applied typing may have gone on since it was sent */
  settle(applied) {
    this.#applied = applied;
    this.#history = { undo: this.changed ? [applied] : [], redo: [] };
    this.#lastField = "";
  }
}

/** A third comes back as 1/3, not as sixteen digits. @param {string | number} cell */
function textOf(cell) {
  if (typeof cell === "string" || String(cell).length <= 8 || Number.isInteger(cell))
    return String(cell);
  for (let below = 2; below <= LARGEST_DENOMINATOR; below++) {
    const above = Math.round(cell * below);
    if (above !== 0 && Math.abs(above / below - cell) < 1e-15) return `${above}/${below}`;
  }
  return String(cell);
}
