"""A run of a method that plans with the world's model. Its step is one backup."""

from typing import Any

import numpy as np

from ..agents.planning.plan import IN_PLACE, Job, Settings, new_plan
from ..agents.policies import epsilon_greedy_policy, uniform_policy
from ..worlds.errors import InputError
from ..worlds.settings import filled
from ..worlds.table import Floats
from .edits import Edit, Move, Place
from .learned import Learned
from .run import Run, Stretch, arrays_in, carried, plain_record, same_pairs
from .setup import Setup

MOST_SLACK = 2e-7
"""As a share of the largest reward, so that a loose tolerance does not tie unequal actions."""


class PlannerRun(Run):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        values = np.full(setup.n_entries, float(setup.values["initial_value"]))
        self.plan = new_plan(values, uniform_policy(setup.world.table))
        self._now = plain_record(self.plan.progress)
        self.latest_setup: Setup | None = None
        """The setup under which the latest backup was made."""
        self._order: tuple[np.ndarray, np.ndarray] | None = None

    @property
    def now(self) -> np.void:
        return self._now

    @property
    def values(self) -> Floats:
        return self.plan.values

    @property
    def updates(self) -> int:
        return self.steps

    @property
    def phases(self) -> int:
        return int(self.now["phases"])

    @property
    def settled(self) -> bool:
        return bool(self.now["settled"])

    def cover(self, stretch: Stretch) -> None:
        setup, plan, before = self.setup, self.plan, self.steps
        table = self.world.table
        if self._order is None:
            states = np.flatnonzero(table.playable).astype(np.uint32)
            pairs = np.flatnonzero(table.spread(table.playable)).astype(np.uint32)
            self._order = pairs if setup.learns_q else states, states
        if setup.method.seeks == "policy":
            plan = plan._replace(policy=setup.policy)
        settings = filled(Settings(), setup.settings, setup.values)
        job = Job(
            table,
            plan,
            settings,
            plan.values if settings.sweep == IN_PLACE else plan.before,
            *self._order,
            self.steps + stretch.steps,
            self.episodes + stretch.episodes,
            self.phases + stretch.phases,
            stretch.until_settled,
        )
        setup.method.advance(job)
        if self.steps > before:
            self.latest_setup = setup

    def shelve(self) -> None:
        stands = self.latest_setup is self.setup
        super().shelve()
        self.latest_setup = self.setup if stands else None

    def arrays(self) -> dict[str, np.ndarray]:
        return dict(arrays_in(self.plan))

    def facts(self) -> dict[str, Any]:
        return {"backup_stands": self.latest_setup is self.setup}

    def take_facts(self, facts: dict[str, Any]) -> None:
        self.latest_setup = self.setup if facts["backup_stands"] else None

    def learned(self) -> Learned:
        held = self.plan.policy.copy() if self.setup.method.improves else None
        midway = self.now["cursor"] and not self.now["improving"] and not self.setup.learns_q
        read = (
            self.plan.before.copy()
            if midway and self.setup.values["sweep"] == "synchronous"
            else None
        )
        return Learned(self.setup, self.steps, self.values.copy(), held, self._slack(), read)

    def policy(self, learned: Learned) -> Floats:
        if self.setup.method.seeks == "policy":
            return self.setup.policy
        if learned.held_policy is not None:
            return learned.held_policy
        return epsilon_greedy_policy(self.world.table, learned.best)

    def _slack(self) -> float:
        if not self.settled:
            return 0.0
        # Sweeps that stop at θ leave values within θ / (1 − γ); near γ 1, that is cut to 100 θ.
        error = self.setup.values["tolerance"] / max(1 - self.world.gamma, 0.01)
        return min(2 * error, MOST_SLACK * float(np.abs(self.world.table.rewards).max()))

    def _take(self, edit: Edit) -> None:
        if isinstance(edit, Place | Move):
            raise InputError(f"{self.setup.method.name} is a planner, so it has no agent to move")
        setup, old = self.setup.edited(edit), self.world.table
        self.setup, self._order, new = setup, None, setup.world.table
        if not same_pairs(old, new):
            policy = carried(self.plan.policy, old, new, 0.0)
            whole = new.spread(np.isclose(new.row_sum(policy), 1))
            self.plan = self.plan._replace(policy=np.where(whole, policy, uniform_policy(new)))
            if setup.learns_q:
                values, before = (
                    carried(each, old, new, setup.values["initial_value"]) for each in self.plan[:2]
                )
                self.plan = self.plan._replace(values=values, before=before)
            self.latest_setup, self.now["cursor"] = None, 0
        # A sweep with nothing left to do would end without a step, which no replay could repeat.
        by_pair = setup.learns_q and not self.now["improving"]
        if not (new.spread(new.playable) if by_pair else new.playable)[self.now["cursor"] :].any():
            self.now["cursor"] = 0
        self.now["clean"] = self.now["evaluated"] = self.now["settled"] = False
        self.now["bound"] = np.nan
