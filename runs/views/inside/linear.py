"""A linear agent's weights, a state's features, and which states share them."""

import math

import numpy as np

from ....agents.features import TILINGS, Features
from ....worlds.grid import Grid
from ...learner_run import LearnerRun
from ...look import Look
from .figures import MOST_CELLS, Figure, Series, state_in_focus

MOST_BARS = 8
MOST_MAPS = 8
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def linear_figures(run: LearnerRun, look: Look) -> list[Figure]:
    features, state = run.agent.memory.basis.features, state_in_focus(run, look)
    strongest = np.argsort(-np.abs(features.value[state]), kind="stable")
    strongest = np.sort(strongest[features.value[state, strongest] != 0][:MOST_BARS])
    active, count = features.number[state, strongest], np.count_nonzero(features.value[state])
    own = Figure(
        "bars",
        f"Features of {run.world.state_name(state)}",
        f"{count:,} of {len(features.level):,} are not zero. Each value is Σ w x.",
        [Series.of("x", features.value[state, strongest])],
        [_named("x", feature) for feature in active],
    )
    return [_weights(run, active), own]


def kinship(features: Features, state: int) -> np.ndarray:
    """By state: how far its value moves when an update moves this one's by 1."""
    own = np.bincount(features.number[state], features.value[state], len(features.level))
    return features.matrix @ own / (own @ own or 1)


def _weights(run: LearnerRun, active: np.ndarray) -> Figure:
    weights = run.agent.memory.weights
    names = run.world.action_names if run.setup.learns_q else ["w"]
    if len(weights) > MOST_CELLS:
        title = "Weights of those features"
        weights, labels, marked = weights[active], [_named("w", n) for n in active], []
    elif len(weights) <= MOST_BARS:
        title = "Weights"
        labels, marked = [_named("w", n) for n in range(len(weights))], active.tolist()
    else:
        order = _arrangement(run, len(weights))
        padded = np.vstack([weights, np.full(weights.shape[1], np.nan)])
        maps = [Series.of(name, padded[order, n]) for n, name in enumerate(names[:MOST_MAPS])]
        marked = np.flatnonzero(np.isin(order, active)).tolist()
        note = "A square is a feature; the outlined ones are in use."
        return Figure("maps", "Weights", note, maps, columns=order.shape[1], marked=marked)
    series = [Series.of(name, weights[:, n]) for n, name in enumerate(names[:MOST_MAPS])]
    return Figure("bars", title, "", series, labels, marked=marked)


def _arrangement(run: LearnerRun, count: int) -> np.ndarray:
    """Rows of features, laid out as they lie in the world where they can be. −1 is a gap."""
    kind, across, numbers = run.setup.values["features"], run.setup.values["across"], range(count)
    if kind in ("one-hot", "pixels") and isinstance(run.world, Grid):
        return np.reshape(numbers, (-1, run.world.terrain.width))
    if kind == "tiles" and count == TILINGS * (across + 1) ** 2:
        tilings = np.reshape(numbers, (2, 2, across + 1, across + 1))
        spaced = np.pad(tilings, [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=-1)
        return np.block([list(row) for row in spaced])[:-1, :-1]
    side = math.ceil(math.sqrt(count))
    return np.append(numbers, [-1] * (-count % side)).astype(np.int64).reshape(-1, side)


def _named(letter: str, index: int) -> str:
    return letter + str(index + 1).translate(SUBSCRIPTS)
