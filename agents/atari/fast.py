"""The paper's DQN, with what makes it learn soonest on two CPU cores. See `additions.py`."""

import numpy as np
from numpy.random import Generator

from ..deep.agent import Now
from ..deep.soap import Soap
from .additions import lambda_returns, prioritise_newest, sample_by_priority
from .frames import Frames
from .nature import NatureDQN

AVERAGING = 0.08
"""An average of the recent weights plays better than any of them."""


class FastDQN(NatureDQN):
    trained = Soap

    def learn(self, replay: Frames, steps: int, now: Now, rng: Generator) -> None:
        prioritise_newest(replay, now["payoff"], now["gamma"], now["lambda"])
        super().learn(replay, steps, now, rng)

    def update(self, replay: Frames, now: Now, rng: Generator) -> None:
        """y = Gλ − κ (max Q − Q(s,a)). The V kept in the buffer replace a target network."""
        places, returns = np.empty(now["batch"], np.int64), np.empty(now["batch"])
        sample_by_priority(replay, rng, places)
        lambda_returns(replay, places, now["payoff"], now["gamma"], now["lambda"], returns)
        actions = replay.at(places)["action"]
        q = self.online(self.inputs.encode(replay.stacks(places)))

        # Advantage learning (Baird, 1999): marking down worse actions widens the gaps between them.
        values = q.detach().cpu().numpy()[:, :-1]
        best = values.max(1)
        gaps = best - values[np.arange(len(places)), actions]
        share = np.full_like(gaps, -now["gap"])
        errors = self.descend(q, places, actions, returns, share, gaps, now)

        slots, ring = np.asarray(replay.slots), places % len(replay.slots)
        slots["value"][ring], slots["priority"][ring] = best, np.sqrt(np.abs(errors) + 0.01)
        self.steady.flat.lerp_(self.online.flat, AVERAGING)
