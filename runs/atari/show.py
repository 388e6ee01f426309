"""The one game that people watch: played at its real speed, and never learned from."""

import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...agents.atari.frames import STACK, edited_reward
from ...agents.compiled import interpreted
from ...worlds.atari import Atari
from ...worlds.emulator import FRAMES_A_STEP, Bytes, Console, Moment
from ..pictures import png_of
from .scoring import EPSILON

if TYPE_CHECKING:
    from ...agents.atari.nature import NatureDQN

PICTURES_A_SECOND = 30
"""Two to a step, which makes the console's 60 frames."""
STEPS_KEPT = 900
VALUES_SHOWN = 150
FRAMES_TO_OPEN = 70
"""By then, most games have drawn all their pieces."""


class Standing(NamedTuple):
    """How the game stands after a step."""

    stack: Bytes
    steps: int = 0
    score: float = 0.0
    rewards: float = 0.0
    """The sum of the edited rewards."""
    action: int | None = None
    """The one that led here."""
    reward: float = 0.0
    """Of that step, if the score or the lives changed: a bonus alone is not worth a mark."""
    lives: int = 0
    must_serve: bool = True


class Sight(NamedTuple):
    """All that the page shows of the game."""

    png: bytes
    standing: Standing
    q: NDArray
    values: NDArray
    """Rows of max Q and of the reward that followed, over the latest steps."""
    saliency: NDArray | None
    can_rewind: bool
    last_score: float | None


class Show:
    def __init__(self, game: Atari, side: int, rng: Generator) -> None:
        self.game, self._side, self._rng = game, side, rng
        self._console = Console(game.id, game.sticky, rng)
        self._past: deque[tuple[Moment, Standing, float]] = deque(maxlen=STEPS_KEPT)
        self._midway: tuple[int, float] | None = None
        """The action and the gain of a step that is half done."""
        self._thought: tuple[object, object, NDArray, NDArray | None] | None = None
        self._due = 0.0
        self._last_score: float | None = None
        self.new_game()

    def new_game(self) -> None:
        self._console.reset()
        self._console.look()
        first = self._console.observe(self._side)
        self._standing = Standing(np.tile(first, (STACK, 1)), lives=self._console.lives)
        self._midway = None
        self._past.clear()

    def play(self, agent: "NatureDQN", held: int | None) -> None:
        """Catch up with the clock, or with a little of it."""
        now = time.monotonic()
        self._due = max(self._due, now - 3 / PICTURES_A_SECOND)
        while self._due <= now:
            self._due += 1 / PICTURES_A_SECOND
            self._half_step(agent, held)

    def step(self, agent: "NatureDQN", action: int | None) -> None:
        self.settle(agent)
        self._half_step(agent, action)
        self.settle(agent)

    def settle(self, agent: "NatureDQN") -> None:
        if self._midway:
            self._half_step(agent, None)

    def back(self) -> None:
        if self._past:
            moment, self._standing, _ = self._past.pop()
            self._console.go_to(moment)
            self._midway = None

    def sight(self, agent: "NatureDQN", salient: bool) -> Sight:
        q, saliency = self._think(agent, salient)
        past = [*self._past][-VALUES_SHOWN:]
        rewards = [standing.reward for _, standing, _ in past[1:]]
        rewards += [0.0 if self._midway else self._standing.reward] * bool(past)
        values = np.array([[*(value for *_, value in past), q.max()], [*rewards, 0.0]])
        png = png_of(self._console.colours)
        return Sight(png, self._standing, q, values, saliency, bool(past), self._last_score)

    def _think(self, agent: "NatureDQN", salient: bool = False) -> tuple[NDArray, NDArray | None]:
        stack, thought = self._standing.stack, self._thought
        if not (thought and thought[0] is agent and thought[1] is stack):
            thought = agent, stack, agent.q(agent.player, stack[None])[0], None
        if salient and thought[3] is None:
            thought = agent, stack, thought[2], agent.saliency(agent.player, stack)
        self._thought = thought
        return thought[2], thought[3] if salient else None

    def _half_step(self, agent: "NatureDQN", held: int | None) -> None:
        console, midway = self._console, self._midway
        if midway is None:
            if console.over or self._standing.steps >= self.game.values["max_steps"]:
                self._last_score = self._standing.score
                self.new_game()
            q, _ = self._think(agent)
            self._past.append((console.moment(), self._standing, float(q.max())))
            chosen = self._choose(q)
            midway = chosen, 0.0
        action = midway[0] if held is None else held  # a hand takes hold even in mid-step
        gain = midway[1] + console.run(self.game.actions[action], FRAMES_A_STEP // 2)
        console.look()
        if self._midway is None:
            self._midway = action, gain
            return
        before, lost = self._standing, console.lives < self._standing.lives
        reward = interpreted(edited_reward)(gain, lost, self.game.payoff)
        stack = np.vstack([console.observe(self._side), before.stack[:-1]])
        totals = before.steps + 1, before.score + gain, before.rewards + reward
        marked = reward if gain or lost else 0.0
        self._standing = Standing(stack, *totals, action, marked, console.lives, lost)
        self._midway = None

    def _choose(self, q: NDArray) -> int:
        if self._standing.must_serve and "fire" in self.game.actions:
            return self.game.actions.index("fire")
        choices = np.flatnonzero((q == q.max()) | (self._rng.random() < EPSILON))
        return int(choices[int(self._rng.random() * len(choices))])


def opening_picture(game: Atari) -> bytes:
    """As a PNG, with no network needed."""
    console = Console(game.id, 0.0, np.random.default_rng(0))
    console.reset()
    console.run("noop", FRAMES_TO_OPEN)
    return png_of(console.look())
