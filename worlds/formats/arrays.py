"""Reads an MDP given as the arrays P and R, in pymdptoolbox's shapes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import InputError, listed, shown
from ..graph import Graph, Transitions
from ..settings import GAMMA
from ..table import MAX_OUTCOMES
from .reading import Reading, describe_graph

KEYS = {
    "P": ("p", "t", "transitions", "transition", "arr_0"),
    "R": ("r", "rewards", "reward", "arr_1"),
    "gamma": ("gamma", "discount"),
}
MAX_STATES = 1_000_000


def find_keys(data: Mapping) -> dict[str, Any]:
    """Which of the file's keys holds P, R and gamma."""
    found = {}
    for key in data:
        for role, spellings in KEYS.items():
            if str(key).strip().lower() in spellings and found.setdefault(role, key) != key:
                raise InputError(f"both {shown(found[role])} and {shown(key)} could be {role}")
    return found


def read_arrays(data: Mapping, name: str) -> Reading:
    keys = find_keys(data)
    for role in ("P", "R"):
        if role not in keys:
            raise InputError(f"there is no array {role} among {listed([*map(shown, data)])}")
    p, r = _array(data[keys["P"]], "P"), _array(data[keys["R"]], "R")
    if p.ndim != 3 or not p.size or p.shape[2] not in p.shape[:2]:
        raise InputError(f"P must have the shape (actions, states, states), not {p.shape}")
    if np.count_nonzero(p) > MAX_OUTCOMES:
        raise InputError(f"P has more than the limit of {MAX_OUTCOMES:,} outcomes")
    if p.shape[2] > MAX_STATES:
        raise InputError(f"P has more than the limit of {MAX_STATES:,} states")

    axes = "P is indexed by action, state and next state"
    if p.shape[1] != p.shape[2]:
        axes = "Going by its shape, P is indexed by state, action and next state"
        p, r = p.swapaxes(0, 1), r.swapaxes(0, 1) if r.shape == p.shape else r
    elif p.shape[0] == p.shape[1] > 1:
        axes += " (assumed: with as many actions as states, the shape cannot tell)"
    n_actions, n_states, _ = p.shape
    r, paid = _by_transition(r, p.shape)

    action, state, ahead = np.nonzero(p)
    chance, reward = (array[action, state, ahead].astype(np.float64) for array in (p, r))
    graph = Graph(
        name=name,
        names=tuple(map(str, range(n_states))),
        actions=tuple(map(str, range(n_actions))),
        transitions=Transitions(state, action, ahead, chance, reward, np.zeros(len(state))),
        start=np.eye(1, n_states)[0],
        gamma=GAMMA.check(data[keys["gamma"]]) if "gamma" in keys else 0.9,
    ).checked()
    gamma = f"gamma is {graph.gamma:g}, from the file" if "gamma" in keys else "gamma 0.9"
    notes = [
        describe_graph("the arrays P and R", graph),
        f"{axes}; R by {paid}.",
        f"Assumed a start in state 0{'; ' if 'gamma' in keys else ' and '}{gamma}.",
    ]
    if not p.any(axis=2).all():
        notes.append("A row of zeros in P is an illegal action; a state with no other is an end.")
    if others := [shown(key) for key in data if key not in keys.values()]:
        notes.append(f"Ignored: {listed(others)}.")
    return Reading(graph, notes)


def _array(values: object, role: str) -> np.ndarray:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values
    try:
        if not isinstance(values, np.ndarray):
            return np.array(values, np.float64)
    except ValueError, TypeError, OverflowError:
        pass
    raise InputError(f"{role} must hold only numbers, in rows of equal length")


def _by_transition(r: np.ndarray, shape: tuple[int, ...]) -> tuple[np.ndarray, str]:
    """R spread to the shape of P, and what its own axes are."""
    n_actions, n_states, _ = shape
    if r.shape == shape:
        return r, "the same"
    if r.shape == (n_states, n_actions):
        return np.broadcast_to(r.T[:, :, None], shape), "state and action"
    if r.shape in ((n_states,), (n_states, 1)):
        return np.broadcast_to(r.reshape(-1, 1), shape), "the state that is left"
    if r.shape == (n_actions, n_states):
        return np.broadcast_to(r[:, :, None], shape), "action and state, going by its shape"
    wanted = f"({n_states},), ({n_states}, {n_actions}) or that of P"
    raise InputError(f"R must have the shape {wanted}, not {r.shape}")
