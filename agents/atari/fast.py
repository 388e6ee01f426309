"""The paper's DQN, with what makes it learn soonest on two CPU cores. See `additions.py`."""

import numpy as np
from numpy.random import Generator

from ...worlds.emulator import Bytes
from ..deep.agent import Now
from ..deep.layout import Singles
from ..deep.network import TrainedNetwork
from .additions import lambda_returns, prioritise_newest, sample_by_priority, show_motion
from .frames import STACK, Frames
from .nature import NatureDQN
from .parts import AtariParts, Design

AVERAGING = 0.02


class SteadyAdam(TrainedNetwork):
    epsilon = 1e-5


class FastDQN(NatureDQN):
    trained, dueling = SteadyAdam, True

    def __init__(self, parts: AtariParts, design: Design) -> None:
        super().__init__(parts, design)
        self.player = self.steady  # an average of recent weights plays better than any of them

    def learn(self, replay: Frames, steps: int, now: Now, rng: Generator) -> None:
        prioritise_newest(replay, now["payoff"], now["gamma"], now["lambda"])
        super().learn(replay, steps, now, rng)

    def update(self, replay: Frames, now: Now, rng: Generator) -> None:
        """y = Gλ − κ (max Q − Q(s,a)). The V kept in the buffer replace a target network."""
        if not self.parts.lessons.tally["updates"][0]:
            self.parts.background[:] = replay.frames[: replay.size].mean(0)
        places, returns = np.empty(now["batch"], np.int64), np.empty(now["batch"])
        sample_by_priority(replay, rng, places)
        lambda_returns(replay, places, now["payoff"], now["gamma"], now["lambda"], returns)
        actions = replay.at(places)["action"]
        q = self.outputs(self.online, self.encode(replay.stacks(places)))

        # Advantage learning (Baird, 1999): marking down worse actions widens the gaps between them.
        values = q.detach().cpu().numpy()
        best = values.max(1)
        gaps = best - values[np.arange(len(places)), actions]
        errors = self.descend(q, places, actions, returns, -now["gap"] + 0 * gaps, gaps, now)

        slots, ring = np.asarray(replay.slots), places % len(replay.slots)
        slots["value"][ring], slots["priority"][ring] = best, np.sqrt(np.abs(errors) + 0.01)
        self.steady.flat.lerp_(self.online.flat, AVERAGING)

    def encode(self, stacks: Bytes) -> Singles:
        inputs = np.empty((len(stacks), stacks.shape[2], STACK), np.float32)
        show_motion(stacks, self.parts.background, inputs)
        return inputs
