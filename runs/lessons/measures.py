"""What a lesson can ask of a run, such as `Q(2,W)` or `return(100) of 2`."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ...agents.method import Planner
from ...agents.tabular.history import RETURNS_KEPT
from ...worlds.errors import InputError, shown, unknown
from ...worlds.settings import Setting
from ...worlds.table import Flags
from ...worlds.world import World
from ..setup import Setup
from ..views.working import number
from .samples import Sample

Value = float | str | tuple[str, ...]
"""Several names are those of actions that tie."""

FORM = re.compile(r"([^()]+?)\s*(?:\((.*)\))?(?:\s+of\s+([0-9]))?", re.IGNORECASE)
EPISODES = Setting("its number of episodes", "", "", 1, RETURNS_KEPT, whole=True)


class Kind(NamedTuple):
    read: Callable[[Sample, int], Value]
    """It is given the number of its state, its pair or its episodes."""
    takes: Literal["", "state", "pair", "episodes"] = ""
    needs: Literal["", "table", "experience", "policy", "weights"] = ""
    plotted: bool = False
    """Whether it is one of the curves that are drawn against the exact answer."""


def _actions(sample: Sample, best: Flags, state: int) -> tuple[str, ...]:
    legal = sample.learned.setup.world.legal_pairs(state)
    return tuple(name for name, pair in legal.items() if best[pair])


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else math.nan


def _chance(sample: Sample, pair: int) -> float:
    chances = sample.learned.chances
    return math.nan if chances is None else chances[pair]


KINDS = {
    "v": Kind(lambda it, s: it.learned.v[s], "state", "table"),
    "q": Kind(lambda it, p: it.learned.q[p], "pair", "table"),
    "best": Kind(lambda it, s: _actions(it, it.learned.best, s), "state", "table"),
    "v*": Kind(lambda it, s: it.optimal.v[s], "state", "table"),
    "q*": Kind(lambda it, p: it.optimal.q[p], "pair", "table"),
    "best*": Kind(lambda it, s: _actions(it, it.optimal.best, s), "state", "table"),
    "exact": Kind(lambda it, s: it.learned.exact_v(it.exact.exact)[s], "state", "table"),
    "best value": Kind(lambda it, _: it.exact.optimal_value, "", "table"),
    "greedy value": Kind(lambda it, _: it.learned.policy_value(), "", "table", True),
    "distance": Kind(
        lambda it, _: it.learned.distance(it.exact.exact, it.exact.reachable), "", "table", True
    ),
    "chance": Kind(_chance, "pair", "policy"),
    "tries": Kind(lambda it, p: it.visits[p], "pair", "experience"),
    "return": Kind(lambda it, n: _mean(it.returns[-n:]), "episodes", "experience"),
    "score": Kind(lambda it, _: it.score, "", "experience"),
    "steps": Kind(lambda it, _: it.learned.step),
    "episodes": Kind(lambda it, _: it.episodes),
    "sweeps": Kind(lambda it, _: it.episodes),
    "largest weight": Kind(lambda it, _: np.abs(it.weights).max(initial=0), "", "weights"),
    "staleness": Kind(lambda it, _: it.staleness),
}
EXAMPLES = {"": "", "state": "(STATE)", "pair": "(STATE,ACTION)", "episodes": "(100)"}


@dataclass(frozen=True)
class Measure:
    kind: Kind
    argument: str
    lane: int

    def locate(self, world: World) -> int:
        """Pairs are numbered afresh by some edits, so names are looked up each time."""
        if self.kind.takes == "pair":
            name, _, action = self.argument.rpartition(",")
            state = world.find_state(name.strip())
            return world.legal_pairs(state)[world.find_action(state, action.strip())]
        if self.kind.takes == "state":
            return world.find_state(self.argument.strip())
        return EPISODES.check(self.argument or 1)

    def read(self, samples: Sequence[Sample]) -> Value:
        sample = samples[self.lane]
        value = self.kind.read(sample, self.locate(sample.learned.setup.world))
        return value if isinstance(value, str | tuple) else float(value)


def measure_of(words: str, setups: Sequence[Setup], lane: int = 0) -> Measure:
    if not (found := FORM.fullmatch(words.strip())):
        raise InputError(f"{shown(words)} should look like Q(2,W), or return(100) of 2")
    name, argument = " ".join(found[1].lower().split()), found[2] or ""
    lane = int(found[3]) - 1 if found[3] else lane
    if not 0 <= lane < len(setups):
        raise InputError(f"{shown(words)} names agent {lane + 1}, of only {len(setups)}")
    setup = setups[lane]
    kind = KINDS.get(name) or _of_setting(name, setup)
    wanted = {"": not argument, "pair": "," in argument, "state": bool(argument)}
    if not wanted.get(kind.takes, True):
        raise InputError(f"{shown(words)} should look like {name}{EXAMPLES[kind.takes]}")
    if not _has(kind.needs, setup) or (setup.simulated and kind.takes in ("state", "pair")):
        raise InputError(f"{setup.method.name} on {setup.world.name} has no {name}")
    measure = Measure(kind, argument, lane)
    measure.locate(setup.world)
    return measure


def written(value: Value) -> str:
    """As it reads in a sentence."""
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return " or ".join(value) or "none"
    if not math.isfinite(value):
        return "unknown" if math.isnan(value) else "−∞" if value < 0 else "∞"
    if 1_000 <= abs(value) < 1e12:
        return f"{value:,.0f}".replace("-", "−")
    return number(value if abs(value) >= 100 else float(f"{value:.3g}"))


def _of_setting(name: str, setup: Setup) -> Kind:
    if setup.values.get(name) is None:
        raise unknown("figure", name, [*KINDS, *setup.values])
    return Kind(
        lambda it, _: it.learned.setup.values_at(it.learned.step, it.learned.episodes)[name]
    )


def _has(need: str, setup: Setup) -> bool:
    method = setup.method
    return {
        "table": not setup.simulated,
        "experience": not isinstance(method, Planner),
        "policy": method.samples,
        "weights": method.name.startswith("linear"),
    }.get(need, True)
