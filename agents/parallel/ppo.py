"""Proximal policy optimisation (Schulman et al., 2017): PAAC's rollouts, each used many times."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..deep.agent import Now
from .losses import clipped_loss
from .paac import PAAC
from .rollout import Rollout, flat, look_ahead

FLATTEST = 0.01
"""Keeps advantages that are all but equal from being blown up into noise."""


class PPO(PAAC):
    def learn(self, rollout: Rollout, now: Now, rng: Generator) -> tuple[NDArray, NDArray]:
        ahead = look_ahead(rollout, self.next_values(rollout), now["lambda"])
        returns = (rollout.rewards + rollout.discounts * ahead) / self.unit
        advantages = returns - rollout.values / self.unit
        advantages = (advantages - advantages.mean()) / (advantages.std() + FLATTEST)
        observations = flat(rollout.observations)
        columns = [*map(self.column, (rollout.actions, returns, advantages, rollout.worth))]
        for _ in range(now["epochs"]):
            shuffled = rng.random(len(observations)).argsort()
            for some in np.array_split(shuffled, max(1, len(shuffled) // now["batch"])):
                chosen = self.column(some)
                losses = clipped_loss(
                    *self.outputs(observations[some]),
                    *(column[chosen] for column in columns),
                    bonus=now["entropy"],
                    clip=now["ratio_clip"],
                )
                self.minimise(losses, 1 / len(some), now)
        return ahead, rollout.values
