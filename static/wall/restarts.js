/** Says so when a worker has stopped, and has been replaced. */

import { onFrame } from "../link.js";
import { complain } from "../notices.js";

export function followRestarts() {
  /** By run and seat, the most that have been seen: rewinding lowers the count. @type {Map<number, number[]>} */
  const seen = new Map();
  onFrame(({ lanes }) => {
    for (const { run, wall } of lanes) {
      if (!wall) continue;
      const before = seen.get(run) ?? wall.restarts;
      const stopped = wall.restarts.flatMap((count, n) => (count > before[n] ? [n + 1] : []));
      seen.set(
        run,
        wall.restarts.map((count, n) => Math.max(count, before[n])),
      );
      if (stopped.length === 1)
        complain(
          `Worker ${stopped} stopped, and another is taking its place. Nothing that it learned is lost.`,
        );
      else if (stopped.length)
        complain(
          `Workers ${stopped.join(", ")} stopped, and others are taking their places. Nothing that they learned is lost.`,
        );
    }
  });
}
