"""An Atari 2600 game, on the emulator of ale-py."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from .emulator import ALL_ACTIONS, games, own_actions
from .errors import unknown
from .settings import GAMMA, Setting
from .simulated import STEP_BONUS, STEP_LIMIT, Sensors, Simulated

OBSERVATION = Setting(
    name="observation",
    label="sees",
    help="The screen in grey, or the console's 128 bytes of memory.",
    choices=("pixels", "ram"),
    default="pixels",
    live=False,
    folded=True,
)
ACTION_SET = Setting(
    name="action_set",
    label="actions",
    help="The joystick positions that matter in this game, or all 18.",
    choices=("own", "all"),
    default="own",
    live=False,
    folded=True,
)
STICKY = Setting(
    name="sticky",
    label="sticky actions",
    help="The chance, at each frame, that the joystick stays where it was.",
    default=0.0,
    live=False,
    folded=True,
)
GAIN_WEIGHT = Setting(
    "gain_weight", "gain weight", "Multiplies every gain in the score.", -10, 10, 1.0
)
LOSS_WEIGHT = Setting(
    "loss_weight", "loss weight", "Multiplies every loss in the score.", -10, 10, 1.0
)
LIFE_COST = Setting(
    "life_cost", "cost of a life", "Taken off the reward when a life is lost.", -100, 100, 0.0
)
CLIP = Setting(
    name="clip",
    label="clip rewards",
    help="Every change in the score counts as ±1, before it is weighted.",
    choices=("on", "off"),
    default="on",
    folded=True,
)
GAME_SETTINGS = (
    *(GAIN_WEIGHT, LOSS_WEIGHT, LIFE_COST, STEP_BONUS),
    *(CLIP, OBSERVATION, ACTION_SET, STICKY),
)
LONGEST_GAME = 27_000
"""Steps: half an hour."""
GAME_LIMIT = replace(STEP_LIMIT, help="A game is cut after this many steps.", live=False)


class Payoff(NamedTuple):
    """How a change in the score becomes a reward."""

    gain_weight: float
    loss_weight: float
    life_cost: float
    step_bonus: float
    clips: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Atari(Simulated):
    observation: str = "pixels"
    action_set: str = "own"
    sticky: float = 0.0
    gain_weight: float = 1.0
    loss_weight: float = 1.0
    life_cost: float = 0.0
    clip: str = "on"

    settings = (GAMMA, *GAME_SETTINGS, GAME_LIMIT)

    @property
    def payoff(self) -> Payoff:
        weights = self.gain_weight, self.loss_weight, self.life_cost, self.step_bonus
        return Payoff(*map(float, weights), self.clip == "on")  # pyright: ignore[reportCallIssue]

    def nearest_action(self, position: str) -> int:
        """The game's action for a position of the joystick, such as `up-fire`."""
        if position not in ALL_ACTIONS:
            raise unknown("action", position, ALL_ACTIONS)
        words = position.split("-")
        if not any("up" in action or "down" in action for action in own_actions(self.id)):
            # A paddle that moves up and down, as in Pong, is wired to right and left.
            words = [{"up": "right", "down": "left"}.get(word, word) for word in words]
        parts = [set(action.split("-")) - {"noop"} for action in self.actions]
        return max(
            range(len(parts)), key=lambda n: (parts[n] <= {*words}, len(parts[n] & {*words}))
        )

    def _shape(self) -> object:
        return self.id, self.observation, self.action_set

    def _own_values(self) -> dict[str, Any]:
        own = {setting.name: getattr(self, setting.name) for setting in GAME_SETTINGS}
        return {**own, "max_steps": self.max_steps or self.own_limit}

    def _with(self, name: str, value: Any) -> Self:  # noqa: ANN401
        if name == ACTION_SET.name:
            actions = ALL_ACTIONS if value == "all" else own_actions(self.id)
            return replace(self, action_set=value, actions=actions)
        return replace(self, **{name: value})


@cache
def atari_world(typed: str) -> Atari:
    """`Pong`, `space-invaders`, `SpaceInvaders` and `ALE/Pong-v5` all name a game."""
    plain = typed.lower().removeprefix("ale/").removesuffix("-v5")
    by_letters = {game.replace("_", ""): game for game in games()}
    if (game := by_letters.get("".join(filter(str.isalnum, plain)))) is None:
        raise unknown("Atari game", typed, games())
    unused = np.zeros(0, np.float32)
    return Atari(
        name=game.replace("_", " ").title(),
        teaches="Nobody tells the agent the rules. It learns from what it sees, and the score.",
        source="The Arcade Learning Environment",
        gamma=0.98,
        id=game,
        actions=own_actions(game),
        sensors=Sensors(unused, unused, unused),
        own_limit=LONGEST_GAME,
    )
