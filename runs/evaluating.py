"""Scores what a run has learned over fresh episodes, with no learning and no exploring."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..agents.policies import epsilon_greedy_policy
from ..agents.registry import METHODS
from ..agents.tabular.history import RETURNS_KEPT
from ..worlds.errors import InputError
from ..worlds.simulated import Simulated
from ..worlds.simulator import Simulator
from ..worlds.table import Floats
from .atari.atari_run import AtariRun
from .atari.scoring import score_games
from .deep.network_run import NetworkRun
from .learner_run import LearnerRun
from .run import Run, Stretch
from .setup import Setup
from .slices import Slicer
from .streams import seeded_streams

UNTRAINED = 2**62
"""Added to a seed, it gives streams that no training has used."""

Progress = Callable[[float], None]


@dataclass(frozen=True, eq=False)
class _Following(Setup):
    chances: Floats = field(kw_only=True)

    @property
    def policy(self) -> Floats:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.chances


def evaluate_run(run: Run, episodes: int, seed: int, progress: Progress = lambda _: None) -> Floats:
    """Undiscounted returns. A simulator's are its own rewards, without any bonus."""
    if episodes not in range(1, RETURNS_KEPT + 1):
        raise InputError(f"an evaluation takes from 1 to {RETURNS_KEPT:,} episodes")
    episodes = int(episodes)
    if isinstance(run, AtariRun):
        return score_games(run, episodes, seeded_streams(seed + UNTRAINED), progress)
    if isinstance(run.world, Simulated):
        return _simulate(run, run.world, episodes, seed, progress)
    world = run.world.unchanging()
    own = {**Setup.of(world, METHODS["td0"]).own, "alpha": 0.0, "seed": seed}
    judge = LearnerRun(_Following(world, METHODS["td0"], own, chances=_policy_of(run)))
    judge.begin()
    slicer = Slicer(0.02)
    while judge.episodes < episodes:
        slicer.advance(judge, Stretch(episodes=episodes - judge.episodes))
        progress(judge.episodes / episodes)
    return judge.returns()


def _policy_of(run: Run) -> Floats:
    """A policy that was given, or learned for its own sake; or else the greedy one."""
    learned, method = run.learned(), run.setup.method
    if method.samples or method.improves or method.seeks == "policy":
        return run.policy(learned)
    return epsilon_greedy_policy(run.world.table, learned.best)


def _simulate(run: Run, world: Simulated, episodes: int, seed: int, progress: Progress) -> Floats:
    by_bin = _policy_of(run).reshape(world.n_states, -1)

    def chances(observation: NDArray) -> NDArray:
        if not isinstance(run, NetworkRun):
            return by_bin[world.bin_of(observation)]
        with run.thinking() as agent:
            row = agent.read(observation[None]).actions[0]
        return row if run.setup.method.samples else row == row.max()

    own, worlds = seeded_streams(seed + UNTRAINED)
    returns, simulator = np.zeros(episodes), Simulator(world.id)
    for episode in range(episodes):
        simulator.go_to(int(worlds.random() * 2**31), [])
        for _ in range(world.values["max_steps"]):
            running = chances(simulator.observation).cumsum()
            action = running[:-1].searchsorted(own.random() * running[-1], "right")
            reward, ended, cut = simulator.step(int(action))
            returns[episode] += reward
            if ended or cut:
                break
        progress((episode + 1) / episodes)
    return returns
