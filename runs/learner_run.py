"""A run of a method that learns from experience."""

import math
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

import numpy as np

from ..agents.compiled import interpreted, undispatched
from ..agents.gradients.ladder import Batch
from ..agents.gradients.softmax import Softmax
from ..agents.linear.weights import bonuses
from ..agents.method import Approximator, Learner
from ..agents.tabular.exploration import weigh_all_actions
from ..agents.tabular.history import RETURNS_KEPT, History, begin_episode, latest, new_history
from ..agents.tabular.loop import Job
from ..agents.tabular.sampling import sample_start
from ..agents.tabular.tables import NONE, Settings, Tables, new_tables
from ..worlds.errors import InputError
from ..worlds.grid import Brush, Grid
from ..worlds.settings import filled
from ..worlds.table import Floats, OutcomeTable
from ..worlds.world import World
from .edits import Edit, Move, Paint, Place, Replace
from .learned import Learned
from .run import ENDLESS, Run, Stretch, arrays_in, carried, plain_record, same_pairs
from .setup import Setup
from .streams import seeded_streams

LAP = 100
"""The steps that count as an episode of a continuing task."""
DIVERGED = "the values diverged; start again with a lower α or replacing traces"
WEIGHTS_DIVERGED = (
    "the weights diverged, so learning has stopped. Shared features, bootstrapping and off-policy "
    "updates together can push values ever higher; take any one away, and start again"
)
UNWATCHED, NO_FLAGS = Stretch(), np.zeros(0, np.bool_)


class LearnerRun(Run):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        values = np.full(setup.n_entries, float(setup.values.get("initial_value", 0)))
        self.agent = self._new_agent(values, new_history(setup.world.table))
        self._now, self._moves = plain_record(self.history.progress), np.asarray(self.history.moves)
        self._loop = setup.method.advance
        self._stale = True
        """Whether an approximator's table has yet to be worked out from its weights."""
        self.steps_at_last_move = NONE
        """The step count after the latest action taken by hand."""
        self.steps_forgotten = 0
        """Moves up to this one were made while pairs or edges had other numbers."""
        self.changes_made: list[tuple[int, int]] = []
        """The step and the episode at which the world changed by itself."""
        self._changes_due = list(setup.world.changes) if isinstance(setup.world, Grid) else []
        self._changed: dict[int, Brush] = {}
        self.streams = seeded_streams(int(setup.own["seed"]))

    def begin(self) -> None:
        self._begin_episode()
        self._make_changes()

    @property
    def history(self) -> History:
        return self.agent.history

    @property
    def now(self) -> np.void:
        return self._now

    @property
    def values(self) -> Floats:
        if self._stale:
            self._stale = False
            self._tabulate()
        return self.agent.values

    @property
    def batch(self) -> Batch | None:
        """The episodes of a policy-gradient method."""
        return getattr(self.agent.memory, "batch", None)

    def learned(self) -> Learned:
        values = self.values.copy()
        chances = self.agent.policy.copy() if self.setup.method.samples else None
        return Learned(self.setup, self.steps, values, chances=chances, episodes=self.episodes)

    @property
    def updates(self) -> int:
        return int(self.now["updates"])

    def returns(self, count: int = RETURNS_KEPT) -> Floats:
        """The undiscounted returns of the latest episodes."""
        return latest(self.history.returns, self.episodes, count)

    def latest_updates(self) -> np.ndarray:
        """The terms of the last updates that the latest step led to."""
        return latest(self.history.updates, self.updates, self.updates - self.now["updates_before"])

    def cover(self, stretch: Stretch) -> None:
        steps, episodes = self.steps + stretch.steps, self.episodes + stretch.episodes
        while True:
            due = self._changes_due[0].step if self._changes_due else steps
            self._call(min(steps, due), episodes, watch=stretch)
            self._make_changes()
            done = self.steps >= steps or self.episodes >= episodes or self.noticed
            if done or stretch.seconds < math.inf:
                return

    def skip_dispatch(self) -> None:
        """For many short stretches: checking a job's types takes as long as 500 steps."""
        self._loop = undispatched(self.setup.method.advance)

    def policy(self, learned: Learned) -> Floats:
        if self.setup.method.seeks == "policy":
            return self.setup.policy
        if learned.chances is not None:
            return learned.chances
        values, chances = learned.values, np.zeros(len(learned.values))
        if self.setup.values.get("epsilon_schedule") == "bonus":
            values = values + bonuses(self.agent, self.steps)
        agent = self.agent._replace(values=values, policy=chances, memory=())
        weigh_all_actions(agent, self._settings())
        return chances

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {n: a for n, a in arrays_in(self.agent) if not n.startswith("memory.basis.")}
        del arrays["first_pair"], arrays["policy"]  # the world's, and only room to work in
        return arrays | {"values": self.values}

    def shelve(self) -> None:
        super().shelve()
        vars(self).pop("_parts", None)

    def used(self, name: str) -> int | None:
        if name == "history.returns":
            return self.episodes
        if self.batch and name.endswith((".gathered", ".used")):
            return int(self.batch.tally["used_steps" if name.endswith(".used") else "steps"][0])
        if name != "memory.pending.steps":
            return None
        # Monte Carlo's ring is far longer than most episodes.
        waiting = self.agent.memory.pending.waiting[0]["stop"]
        return int(max(waiting, self.history.updates["stop_step"].max()))

    def changed_itself(self, since: dict[str, Any]) -> bool:
        return since["changes_due"] != len(self._changes_due)

    def facts(self) -> dict[str, Any]:
        states = (rng.bit_generator.state for rng in self.streams)
        return {
            "generators": [state["state"]["state"].tolist() for state in states],
            "steps_at_last_move": self.steps_at_last_move,
            "steps_forgotten": self.steps_forgotten,
            "changes_due": len(self._changes_due),
            "changes_made": self.changes_made.copy(),
            "changed": list(self._changed.items()),
            "overruled": sorted(self.overruled),
        }

    def take_facts(self, facts: dict[str, Any]) -> None:
        for rng, words in zip(self.streams, facts["generators"], strict=True):
            state = {"state": {"state": np.array(words, np.uint64)}}
            rng.bit_generator.state = {**rng.bit_generator.state, **state}
        self._stale = True
        self.steps_at_last_move = facts["steps_at_last_move"]
        self.steps_forgotten = facts["steps_forgotten"]
        changes = self.first_setup.world.changes if isinstance(self.first_setup.world, Grid) else ()
        self._changes_due = list(changes[len(changes) - facts["changes_due"] :])
        self.changes_made = [(step, episode) for step, episode in facts["changes_made"]]
        self._changed, self.overruled = dict(facts["changed"]), frozenset(facts["overruled"])

    def next_setup(self) -> Setup:
        if not self.changes_made:
            return self.setup
        setup = self.first_setup  # the world's own changes are to happen again
        for _, edit in self.edits:
            with suppress(InputError):
                setup = setup.edited(edit)
        return setup

    def _take(self, edit: Edit) -> None:
        if isinstance(edit, Place):
            self.world.check_open(edit.state)
            self._cut_episode()
            self._begin_episode()
            self.now["state"] = edit.state
        elif isinstance(edit, Move):
            self._call(self.steps + 1, ENDLESS, forced_pair=self._pair_of(edit))
            self.steps_at_last_move = self.steps
            self._make_changes()
        elif isinstance(edit, Replace):
            setup = self.setup.edited(edit)
            for brush, states in self._changed_cells(but=edit.overruled).items():
                with suppress(InputError):
                    setup = setup.edited(Paint(tuple(states), brush))
            self._go_on_in(setup)
            self.overruled = edit.overruled
        else:
            self._go_on_in(self.setup.edited(edit))
            if isinstance(edit, Paint):
                self.overruled |= self._changed.keys() & edit.states
                if edit.brush == "start" and not self._under_way():
                    self._begin_episode()

    def _pair_of(self, move: Move) -> int:
        state = int(self.now["state"])
        return self.world.legal_pairs(state)[self.world.find_action(state, move.action)]

    def _changed_cells(self, but: frozenset[int]) -> dict[Brush, list[int]]:
        cells: dict[Brush, list[int]] = {}
        for state, brush in self._changed.items():
            if state not in but:
                cells.setdefault(brush, []).append(state)
        return cells

    def _go_on_in(self, setup: Setup) -> None:
        old, new = self.world.table, setup.world.table
        renumbered = not same_pairs(old, new) or not _same_rewards(self.world, setup.world)
        cut = renumbered or not setup.world.open[self.now["state"]]
        # Between two laps, a task that gains an end begins its first episode.
        if cut or not (self.now["episode_steps"] or setup.world.continuing):
            self._cut_episode()
        before, self.setup = self.world, setup
        vars(self).pop("_parts", None)
        if renumbered:
            self._renumber(before)
        if cut:
            self._begin_episode()

    def _renumber(self, old: World) -> None:
        """Carry what has been learned over to a world whose pairs or rewards have other numbers."""
        setup, agent, tables = self.setup, self.agent, (old.table, self.world.table)
        values, counts = agent.values, agent.counts
        if setup.learns_q:
            values = carried(values, *tables, setup.values.get("initial_value", 0))
            counts = carried(counts, *tables, 0)
        history = self.history._replace(visits=carried(self.history.visits, *tables, 0))
        self.agent, self._stale = self._new_agent(values, history, counts), True
        if isinstance(setup.method, Approximator):
            for name, weights in arrays_in(agent.memory):
                if "." not in name:
                    getattr(self.agent.memory, name)[:] = weights
            if isinstance(agent.memory, Softmax):  # Adam's moments go with their count
                self.agent.memory.batch.tally["updates"] = agent.memory.batch.tally["updates"]
        self.steps_forgotten, self.now["updates_before"] = self.steps, self.updates

    def _new_agent(self, values: Floats, history: History, counts: np.ndarray | int = 0) -> Tables:
        agent, method = new_tables(self.world.table, values, history), self.setup.method
        agent.counts[:] = counts
        if isinstance(method, Approximator):
            return agent._replace(memory=method.build(self.world, self.setup.values))
        return agent._replace(memory=cast(Learner, method).memory(agent))

    def _tabulate(self) -> None:
        if isinstance(self.setup.method, Approximator):
            self.setup.method.tabulate(self.agent)

    def _settings(self) -> Settings:
        world, values = self.world, self.setup.values_at(self.steps, self.episodes)
        limited = values | {"max_steps": values["max_steps"] or LAP}
        return filled(
            Settings(world.table.rewards, world.continuing, 0), self.setup.settings, limited
        )

    @cached_property
    def _parts(self) -> tuple[OutcomeTable, Tables, Settings]:
        """What every job needs, until the setup changes."""
        return self._prepare()

    def _prepare(self) -> tuple[OutcomeTable, Tables, Settings]:
        setup, agent = self.setup, self.agent
        agent = agent._replace(memory=filled(agent.memory, setup.method.settings, setup.values))
        if setup.method.seeks == "policy":
            agent = agent._replace(policy=setup.policy)
        return self.world.table, agent, self._settings()

    def _call(
        self,
        steps: int,
        episodes: int,
        forced_pair: int = NONE,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> None:
        self._carry_out(self._job(steps, episodes, forced_pair, cut, watch))

    def _job(
        self,
        steps: int,
        episodes: int,
        forced_pair: int,
        cut: bool = False,
        watch: Stretch = UNWATCHED,
    ) -> Job:
        best = NO_FLAGS if watch.watched_best is None else watch.watched_best
        return Job(*self._parts, steps, episodes, forced_pair, cut, watch.watched_state, best)

    def _carry_out(self, job: Job) -> None:
        method = self.setup.method
        self._loop(job, *self.streams)
        self.noticed, self.now["noticed"], self._stale = bool(self.now["noticed"]), False, True
        if self.now["diverged"] and not job.cut:
            self.now["diverged"] = False
            raise InputError(WEIGHTS_DIVERGED if isinstance(method, Approximator) else DIVERGED)

    def _make_changes(self) -> None:
        while self._changes_due and self._changes_due[0].step <= self.steps:
            _, states, brush = self._changes_due.pop(0)
            with suppress(InputError):  # someone has moved the start into its way
                self._go_on_in(self.setup.edited(Paint(states, brush)))
                self.changes_made.append((self.steps, self.episodes))
                self._changed |= dict.fromkeys(states, brush)
                self.overruled -= set(states)

    def _under_way(self) -> bool:
        return bool(self.now["episode_steps"] or (self.world.continuing and self.steps))

    def _cut_episode(self) -> None:
        if self._under_way():
            self._call(0, 0, cut=True)

    def _begin_episode(self) -> None:
        # Interpreted, so that a run can be shown before its loop has been compiled.
        self.now["state"] = interpreted(sample_start)(self.world.table, self.streams.world)
        if self.steps:
            interpreted(begin_episode)(self.history)
        self.now["last_length"] = 0


def _same_rewards(old: World, new: World) -> bool:
    """Whether a reward's index, which held steps and models keep, means the same in both."""
    if isinstance(old, Grid):
        return len(old.table.rewards) == len(new.table.rewards)
    return all(
        np.array_equal(getattr(old.table, name), getattr(new.table, name))
        for name in ("first_outcome", "reward_index")
    )
