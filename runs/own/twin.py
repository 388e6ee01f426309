"""In the worker: a copy of a run that has the agent itself, and takes the steps."""

import math
import pickle
import time
import zlib
from collections import deque
from contextlib import nullcontext
from functools import cached_property

import numpy as np

from ...agents.policies import best_actions
from ...agents.tabular.history import MOVES_KEPT
from ...agents.tabular.tables import NONE
from ...worlds.errors import InputError
from ...worlds.table import Floats
from ..learner_run import UNWATCHED
from ..run import ENDLESS, Made, Stretch
from ..setup import Setup
from .base import CHANGES_KEPT, Errand, Origin, OwnBase, Progress
from .faults import AgentError
from .guest import Guest, silenced

TWINS_KEPT = 8
SECONDS_BETWEEN_CHECKPOINTS = 0.005
WORK_PER_COPY = 10
"""Steps get so many times as long as the copying for a checkpoint, or for a report, took."""

_twins: dict[int, Twin] = {}


def run_errand(key: int, origin: Origin | None, errand: Errand) -> Progress | None:
    """None if it was sent no origin, and has no twin that can get to where the run is."""
    twin = _twins.pop(key, None)
    if origin:
        twin = Twin.of(origin, errand)
    elif twin and twin.can_follow(errand):
        twin.edits_due += errand.edits
    else:
        return None
    with twin.guest.present():
        progress = twin.carry_out(errand)
    _twins[key] = twin
    if len(_twins) > TWINS_KEPT:
        del _twins[next(iter(_twins))]
    return progress


class Twin(OwnBase):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        assert self.method.file
        shape = self.world.n_states, len(self.world.action_names)
        self.guest = Guest(self.method.file, *shape, setup.values["seed"])
        self.edits_due = deque[Made]()
        self._edits_made = self._state = self._action = self._quiet_until = 0
        self._expected: tuple[int, int | None] | None = None
        self._before: Floats | None = None
        """The agent's q before this step, if this is a step that someone may see."""
        self._last_step = self._last_episode = ENDLESS
        self._deadline, self._report_seconds = math.inf, 0.0
        self._checkpoint_debt = 0.0
        """Seconds of steps to take before the next checkpoint."""

    @classmethod
    def of(cls, origin: Origin, errand: Errand) -> Twin:
        if origin.checkpoint:
            setup, arrays, facts, made, frozen = pickle.loads(origin.checkpoint)
            twin = cls(setup)
            twin.first_setup, twin._edits_made = origin.setup, made
            twin.load(arrays, facts)
            with twin.guest.present(), silenced():
                twin.guest.thaw(*frozen)
        else:
            twin = cls(origin.setup)
            twin.begin()
            with twin.guest.present(), silenced() if errand.steps else nullcontext():
                twin.guest.create()
        twin._carry_out(twin._job(0, 0, NONE))  # loads the compiled loop
        twin.skip_dispatch()
        twin.edits_due += errand.edits[twin._edits_made :]
        twin._expected = errand.steps, origin.checksum
        twin._quiet_until = errand.steps - (origin.checksum is None)
        return twin

    def can_follow(self, errand: Errand) -> bool:
        """False if it has gone past the run, past a new edit, or through a step that is now cut."""
        ahead = [errand.steps, *(made.step for made in errand.edits)]
        ahead += (step - 1 for step in errand.cuts[len(self.cuts) :])
        return self.steps <= min(ahead)

    def carry_out(self, errand: Errand) -> Progress:
        self.cuts, self._last_episode = errand.cuts, ENDLESS
        seconds = max(errand.watch.seconds, WORK_PER_COPY * self._report_seconds)
        self._deadline = time.perf_counter() + seconds
        self._last_step = errand.steps
        with silenced():  # it has printed all this before
            in_time = self._catch_up(self._quiet_until)
        if not (in_time and self._catch_up(errand.steps)):
            return Progress(self.steps, self.episodes)
        (step, checksum), self._expected = self._expected or (0, None), None
        differs = checksum is not None and step == self.steps and checksum != self._checksum()

        checkpoint, self.noticed = b"", False
        if self.steps < errand.until_steps and self.episodes < errand.until_episodes:
            checkpoint = self._checkpoint()
            self._last_step, self._last_episode = errand.until_steps, errand.until_episodes
            self._call(errand.until_steps, errand.until_episodes, watch=errand.watch)

        began = time.perf_counter()
        self._read()
        # Others count on this to change whenever the table may have.
        self.now["updates"] = self.now["updates_before"] = 1 + self.steps + len(self.cuts)
        arrays, facts = self.copied_arrays(), self.facts()
        self._report_seconds = time.perf_counter() - began
        return Progress(self.steps, self.episodes, arrays, facts, self.noticed, checkpoint, differs)

    def _catch_up(self, steps: int) -> bool:
        """Replay to this step, and make the edits that were made by then. False if time ran out."""
        while True:
            self._make_changes()
            due = self.edits_due[0] if self.edits_due else None
            if due and due.step <= self.steps and (due.step < steps or steps == self._last_step):
                self._make(self.edits_due.popleft())
            elif self.steps >= steps:
                return True
            else:
                self.cover(Stretch(min(steps, due.step if due else steps) - self.steps, seconds=0))
                if self.steps < steps and time.perf_counter() > self._deadline:
                    return False

    def _make(self, made: Made) -> None:
        self._edits_made += 1
        try:
            self._take(made.edit)
        except AgentError:
            raise
        except InputError:
            pass  # the run passed over it too

    def _checkpoint(self) -> bytes:
        if self._checkpoint_debt > 0:
            return b""
        began, checkpoint = time.perf_counter(), b""
        if frozen := self.guest.freeze():
            run = self.setup.bare(), self.copied_arrays(), self.facts(), self._edits_made
            checkpoint = pickle.dumps((*run, frozen))
        took = time.perf_counter() - began
        self._checkpoint_debt = max(SECONDS_BETWEEN_CHECKPOINTS, WORK_PER_COPY * took)
        return checkpoint

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        if cut:  # the agent was told with the step before
            return self._carry_out(self._job(0, 0, NONE, cut))
        guest, began, best = self.guest, time.perf_counter(), watch.watched_best
        watch, late, self.noticed = watch._replace(watched_best=None), False, False
        guest.tell(self.setup.values)
        while guest.steps < steps and self.episodes < episodes and not (self.noticed or late):
            late = time.perf_counter() > self._deadline
            seen = late or best is not None or guest.steps + 1 == self._last_step
            self._before = guest.read_q() if seen else None
            # It is asked even when a person drives, since some agents learn as they choose.
            self._state = state = int(self.now["state"])
            self._action = guest.act(state)
            if forced_pair != NONE:
                self._action = int(self.world.table.action[forced_pair])
            self._step(self._pair_for(state, self._action), False, watch)
            if best is not None:
                self.noticed |= not np.array_equal(
                    best, best_actions(self.world.table, self._read())
                )
        self._checkpoint_debt -= time.perf_counter() - began

    def _pair_for(self, state: int, action: int) -> int:
        """As in `make_env`, an illegal action is replaced by the state's last legal one."""
        if (pair := self._pairs.get((state, action))) is None:
            table = self.world.table
            pairs = table.pairs(state)
            pair = next((each for each in pairs if table.action[each] == action), pairs[-1])
            self._pairs[state, action] = pair
        return pair

    @cached_property
    def _pairs(self) -> dict[tuple[int, int], int]:
        return {}

    def _go_on_in(self, setup: Setup) -> None:
        super()._go_on_in(setup)
        self._pairs.clear()

    def _learn(self, over: bool) -> None:
        move, state = self._moves[self.guest.steps % MOVES_KEPT], self._state
        _, _, _, ahead, _, reward = move.item()
        ends = over and bool(self.now["last_ended"])
        truncated = not ends and (over or self.guest.steps + 1 in self.cuts)
        if self._before is None and (
            self.noticed or (over and self.episodes >= self._last_episode)
        ):
            self._before = self.guest.read_q()
        self.guest.learn(state, self._action, reward, ahead, ends, truncated)
        if self._before is not None:
            self._note(self._before, state, move)

    def _note(self, before: Floats, state: int, move: np.void) -> None:
        """Write down what the step changed, with the entry of the action taken last."""
        after, action = self.guest.read_q(), self._action
        changed = np.argwhere(before != after)
        taken = (changed == (state, action)).all(axis=1)
        self.latest[0], self.changes[:] = (len(changed), action, self.setup.values["alpha"]), 0
        for n, (row, column) in enumerate(changed[taken.argsort(kind="stable")][-CHANGES_KEPT:]):
            self.changes[n] = row, column, before[row, column], after[row, column]
        move["explored"] = before[state, action] < before[state].max()

    def _read(self) -> Floats:
        table = self.world.table
        states = table.spread(np.arange(table.n_states))
        self.agent.values[:] = self.guest.read_q()[states, table.action]
        return self.agent.values

    def _checksum(self) -> int:
        return zlib.crc32(self._read().data)
