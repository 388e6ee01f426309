"""An Atari run: the game on show, what the network makes of it, and how training is going."""

from dataclasses import dataclass

import numpy as np

from ...agents.atari.methods import DIFFERENCES
from ..atari.live_run import LiveAtariRun
from ..atari.studio import Surprise
from .curves import timed_scores
from .working import Entry, Update, Working, number

REACHES = {"gain_weight": 2.0, "loss_weight": 2.0, "life_cost": 5.0, "step_bonus": 0.1}
"""Where the rewards' sliders stop. A point is worth 1, and a step is a fifteenth of a second."""
WIRINGS = {"pong": "Right moves the paddle up."}


@dataclass(frozen=True)
class Mistake:
    """One of the latest batch's largest errors. Its frames are in `mistake_frames`."""

    action: str
    sum: str
    """The target's arithmetic."""
    q: str
    error: str


@dataclass(frozen=True)
class Game:
    rows: int
    columns: int
    """Of each frame that the network sees; 0 where it sees 128 bytes of memory."""
    q: list[float]
    """Or a policy's chances. It is empty, and there is no picture, until the worker answers."""
    action: int | None
    """The one that was last taken."""
    steps: int
    score: float
    """The game's own."""
    rewards: float
    """The sum of the edited rewards."""
    lives: int
    last_score: float | None
    can_rewind: bool
    by_hand: bool
    younger: int | None
    """The step of the checkpoint that is playing, unless the latest network is."""
    buffered: int
    games: int
    """How many it trains on at once."""
    wiring: str
    """Where the actions' names mislead, what they do."""
    mistakes: list[Mistake]
    differences: tuple[str, ...]
    """How this recipe differs from the paper's."""


def game_of(run: LiveAtariRun) -> tuple[Game, dict[str, np.ndarray]]:
    """The arrays: `png`; `seen`, four frames, the newest first; `saliency`, like one frame, to 255;
    `value_trace`, rows of V and reward; `mistake_frames`, four to each mistake; and `scores`, rows
    of step, seconds and mean raw score."""
    arrays: dict[str, np.ndarray] = {"scores": timed_scores(run, run.clock)}
    sight = run.sight
    standing = sight and sight.standing
    if sight:
        arrays["png"], arrays["seen"] = np.frombuffer(sight.png, np.uint8), sight.standing.stack
        arrays["value_trace"] = sight.values.astype(np.float32)
        if sight.saliency is not None:
            arrays["saliency"] = (255 * sight.saliency / (sight.saliency.max() or 1)).astype(
                np.uint8
            )
    if run.surprises:
        arrays["mistake_frames"] = np.array([each.stack for each in run.surprises])
    rows, columns = run.design.size or (0, 0)
    game = Game(
        rows=rows,
        columns=columns,
        q=sight.q.tolist() if sight else [],
        action=standing.action if standing else None,
        steps=standing.steps if standing else 0,
        score=standing.score if standing else 0.0,
        rewards=standing.rewards if standing else 0.0,
        lives=standing.lives if standing else 0,
        last_score=sight.last_score if sight else None,
        can_rewind=bool(sight and sight.can_rewind),
        by_hand=run.held is not None,
        younger=run.younger,
        buffered=run.buffered,
        games=len(run.seats.records) if run.seats else run.setup.values["games"],
        wiring=WIRINGS.get(run.game.id, ""),
        mistakes=[_mistake(run, each) for each in run.surprises],
        differences=DIFFERENCES if run.design.averages and not run.design.samples else (),
    )
    return game, arrays


def game_working(run: LiveAtariRun) -> Working:
    """The arithmetic of the latest batch's largest error."""
    story = "The target that it learns from"
    if not run.surprises:
        waiting = f"Learning begins once the buffer holds {run.setup.values['warm_up']:,} frames."
        return Working(story, aside=waiting)
    _, action, terms = run.surprises[0]
    *_, reward, discount, bootstrap = terms.item()
    numbers: dict[str, float | None] = {
        "reward": round(reward, 3),
        "gamma": round(abs(discount), 3),
        "bootstrap": round(bootstrap, 3),
        "result": round(reward + discount * bootstrap, 3),
    }
    update = Update("y", f"s,{run.game.actions[action]}", Entry(0), [], None, numbers)
    aside = "where Gλ = r + γ (λ Gλ′ + (1 − λ) V′)" * run.design.averages
    return Working(f"{story}, for the largest error", updates=[update], aside=aside)


def _mistake(run: LiveAtariRun, surprise: Surprise) -> Mistake:
    *_, old, reward, discount, bootstrap = surprise.terms.item()
    target, sign = reward + discount * bootstrap, "−" if discount < 0 else "+"
    product = f"{_short(abs(discount))} × {_short(bootstrap, True)}"
    written = f"{_short(reward)} {sign} {product} = {_short(target)}"
    error = "+" * (target > old) + _short(target - old)
    return Mistake(run.game.actions[surprise.action], written, _short(old), error)


def _short(value: float, follows_operator: bool = False) -> str:
    return number(round(value, 2) + 0.0, follows_operator)
