"""Agents as students write them."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parent.parent / "docs/own-agents.md").read_text("utf-8")
Q_LEARNING = re.findall(r"```python\n(.*?)```", MANUAL, re.S)[0]
BEST_NEXT = "self.q[next_state].max()"
UPDATE = "        self.q[state, action] += self.alpha * (target - self.q[state, action])\n"


def changed(source, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


EXPECTED_SARSA = changed(Q_LEARNING, BEST_NEXT, "self.mean(self.q[next_state])") + (
    """
    def mean(self, row):
        best = row == row.max()
        return row @ (self.epsilon / len(row) + (1 - self.epsilon) * best / best.sum())
"""
)
CHOOSING = changed(
    Q_LEARNING.partition("    def learn")[0],
    *("def act", "def choose", "self.rng = rng", "self.rng, self.held = rng, None"),
)
SARSA_AHEAD = (
    CHOOSING
    + """    def act(self, state):
        return self.choose(state) if self.held is None else self.held

    def learn(self, state, action, reward, next_state, terminated, truncated):
        ahead = self.choose(next_state)
        target = reward + self.gamma * self.q[next_state, ahead] * (not terminated)
        self.q[state, action] += self.alpha * (target - self.q[state, action])
        self.held = None if terminated or truncated else ahead
"""
)
SARSA_IN_LEARN = (
    CHOOSING
    + """    def act(self, state):
        return self.choose(state)

    def finish(self, value):
        if self.held:
            s, a, r = self.held
            self.q[s, a] += self.alpha * (r + self.gamma * value - self.q[s, a])
        self.held = None

    def learn(self, state, action, reward, next_state, terminated, truncated):
        self.finish(self.q[state, action])
        self.held = state, action, reward
        if terminated or truncated:
            self.finish(0 if terminated else self.q[next_state, self.choose(next_state)])
"""
)
SARSA_IN_ACT = changed(
    SARSA_IN_LEARN,
    *("        self.finish(self.q[state, action])\n", ""),
    "return self.choose(state)",
    "self.finish(self.q[state, action := self.choose(state)])\n        return action",
)
WITH_LISTS = """from __future__ import annotations
import random
from dataclasses import dataclass
from random import choice

calls = 0

@dataclass
class Memory:
    visits: int = 0

def best_of(row):
    return choice([a for a, value in enumerate(row) if value == max(row)])

class Learner:
    def __init__(self, n_states, n_actions, rng):
        self.q = [[random.uniform(-1, 1) for _ in range(n_actions)] for _ in range(n_states)]
        self.memory, self.chance = Memory(), random

    def act(self, s):
        global calls
        calls += 1
        for _ in range(calls % 3):
            random.random()
        explores = self.chance.random() < self.epsilon
        return random.randrange(len(self.q[s])) if explores else best_of(self.q[s])

    def learn(self, s, a, r, s2, done, cut):
        q = [row[:] for row in self.q]
        target = r + self.gamma * max(q[s2]) * (not done)
        q[s][a] = (1 - self.alpha) * q[s][a] + self.alpha * target
        self.q = q

if __name__ == "__main__":
    raise SystemExit("not to be run")
"""


def write(folder, source, name="my_agent.py"):
    (folder / name).write_text(source, "utf-8")
    return folder / name
