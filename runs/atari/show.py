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
from ...worlds.emulator import FRAMES_A_STEP, Bytes, Console, Moment, Size
from ..pictures import png_of

if TYPE_CHECKING:
    from ...agents.atari.player import Player

FRAMES_A_SECOND, PICTURES_A_SECOND = 60, 32
"""The console's own, and those that are sent to the page."""
MOST_SECONDS_BEHIND = 0.1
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
    """Or a policy's chances."""
    values: NDArray
    """Rows of V and of the reward that followed, over the latest steps."""
    saliency: NDArray | None
    can_rewind: bool
    last_score: float | None


class Thought(NamedTuple):
    player: Player
    stack: Bytes
    worth: NDArray
    value: float
    saliency: NDArray | None = None


class Show:
    def __init__(self, game: Atari, size: Size | None, rng: Generator) -> None:
        self.game, self._size, self._rng = game, size, rng
        self._console = Console(game.id, game.sticky, rng)
        self._past: deque[tuple[Moment, Standing, float]] = deque(maxlen=STEPS_KEPT)
        self._midway: tuple[int, float, int] | None = None
        """Of a step that is under way: the action, the gain and the frames so far."""
        self._thought: Thought | None = None
        self._due = 0.0
        self._last_score: float | None = None
        self.new_game()

    def new_game(self) -> None:
        self._console.reset()
        self._console.look()
        first = self._console.observe(self._size)
        self._standing = Standing(np.tile(first, (STACK, 1)), lives=self._console.lives)
        self._midway = None
        self._past.clear()

    def play(self, player: Player, held: int | None) -> None:
        """Catch up with the clock, or with a little of it."""
        now = time.monotonic()
        self._due = max(self._due, now - MOST_SECONDS_BEHIND)
        while self._due <= now:
            self._due += 1 / FRAMES_A_SECOND
            self._run_frame(player, held)
        if self._midway:
            self._console.look()

    def step(self, player: Player, action: int | None) -> None:
        self.settle(player)
        self._run_frame(player, action)
        self.settle(player)

    def settle(self, player: Player) -> None:
        while self._midway:
            self._run_frame(player, None)

    def back(self) -> None:
        if self._past:
            moment, self._standing, _ = self._past.pop()
            self._console.go_to(moment)
            self._midway = None

    def sight(self, player: Player, salient: bool) -> Sight:
        *_, q, now, saliency = self._think(player, salient)
        saliency = saliency if salient else None
        past = [*self._past][-VALUES_SHOWN:]
        rewards = [standing.reward for _, standing, _ in past[1:]]
        rewards += [0.0 if self._midway else self._standing.reward] * bool(past)
        values = np.array([[*(value for *_, value in past), now], [*rewards, 0.0]])
        png = png_of(self._console.colours)
        return Sight(png, self._standing, q, values, saliency, bool(past), self._last_score)

    def _think(self, player: Player, salient: bool = False) -> Thought:
        stack, thought = self._standing.stack, self._thought
        if not (thought and thought.player is player and thought.stack is stack):
            [worth], [value] = player.judge(stack[None])
            thought = Thought(player, stack, worth, float(value))
        if salient and thought.saliency is None:
            thought = thought._replace(saliency=player.saliency(stack))
        self._thought = thought
        return thought

    def _run_frame(self, player: Player, held: int | None) -> None:
        console, midway = self._console, self._midway
        if midway is None:
            if console.over or self._standing.steps >= self.game.values["max_steps"]:
                self._last_score = self._standing.score
                self.new_game()
            thought = self._think(player)
            self._past.append((console.moment(), self._standing, thought.value))
            midway = self._choose(thought), 0.0, 0
        action = midway[0] if held is None else held  # a hand takes hold even in mid-step
        gain = midway[1] + console.run(self.game.actions[action], 1)
        if (frames := midway[2] + 1) < FRAMES_A_STEP:
            self._midway = action, gain, frames
            return
        console.look()
        before, lost = self._standing, console.lives < self._standing.lives
        reward = interpreted(edited_reward)(gain, lost, self.game.payoff)
        stack = np.vstack([console.observe(self._size), before.stack[:-1]])
        totals = before.steps + 1, before.score + gain, before.rewards + reward
        marked = reward if gain or lost else 0.0
        self._standing = Standing(stack, *totals, action, marked, console.lives, lost)
        self._midway = None

    def _choose(self, thought: Thought) -> int:
        if self._standing.must_serve and "fire" in self.game.actions:
            return self.game.actions.index("fire")
        return int(thought.player.choose(thought.worth[None], self._rng)[0])


def opening_picture(game: Atari) -> bytes:
    """As a PNG, with no network needed."""
    console = Console(game.id, 0.0, np.random.default_rng(0))
    console.reset()
    console.run("noop", FRAMES_TO_OPEN)
    return png_of(console.look())
