"""Fitted Q iteration: gather a batch, freeze the targets, regress, repeat (Riedmiller, 2005)."""

from numpy.random import Generator

from .agent import Now
from .dqn import DQN
from .replay import Experience


class FittedQ(DQN):
    def learn(self, step: Experience, now: Now, rng: Generator) -> bool:
        self.replay.add(step)
        if self.replay.added[0] - self.lessons.tally["frozen_at"][0] < now["gather"]:
            return False
        self.freeze()
        for _ in range(now["regress"]):  # ordinary regression, on all that has been gathered
            self.update(self.random_slots(now["batch"], rng), now)
        return True
