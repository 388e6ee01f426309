"""Reads Gymnasium's model, `P[state][action] = [(probability, next state, reward, terminated)]`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ..errors import InputError, shown, unknown
from ..graph import END, Graph, Transitions
from ..simulator import make_environment
from ..table import MAX_OUTCOMES
from .gym_simulated import simulated_world
from .reading import Reading, describe_graph

FLAGS = {"true": True, "false": False, "1": True, "0": False, "1.0": True, "0.0": False}
ENDINGS = "A transition marked terminated ends the episode, and repeated outcomes add up."


def gym_world(id: str) -> Reading:
    import gymnasium  # slow to import, and seldom needed

    # Only registered ids: `gymnasium.make("module:Env")` would import any module.
    if id not in gymnasium.registry:
        raise _unregistered(id, list(gymnasium.registry))
    env = make_environment(id)
    model = getattr(env.unwrapped, "P", None)
    start = getattr(env.unwrapped, "initial_state_distrib", None)
    env.close()
    if not isinstance(model, Mapping | list):
        world = simulated_world(id)
        cut = f"Episodes are cut after {world.own_limit:,} steps. Assumed gamma {world.gamma}."
        return Reading(world, [f"{id} is simulated, so it has no exact answer.", cut])
    limit = gymnasium.registry[id].max_episode_steps
    graph = replace(_graph(model, id, start), max_steps=limit, source=f"Gymnasium, {id}")
    own = "Assumed a start in the first state." if start is None else "It starts as Gymnasium does."
    cut = f" Episodes are cut after {limit:,} steps." if limit else ""
    notes = [describe_graph(f"the table P of {id}", graph), ENDINGS, own + cut]
    return Reading(graph, [*notes, f"Assumed gamma {graph.gamma}."])


def read_gym_dump(model: Mapping | list, name: str) -> Reading:
    graph = _graph(model, name, None)
    assumed = f"Assumed gamma {graph.gamma}, and a start in the first state, {graph.names[0]}."
    return Reading(graph, [describe_graph("a dump of Gymnasium's P", graph), ENDINGS, assumed])


def _unregistered(id: str, ids: list[str]) -> InputError:
    family = id.rsplit("-v", 1)[0].lower()
    if versions := [known for known in ids if known.rsplit("-v", 1)[0].lower() == family]:
        return InputError(f"Gymnasium has no {shown(id)}; its current id is {versions[-1]}")
    return unknown("Gymnasium id", id, ids)


def _graph(model: Mapping | list, name: str, start: object) -> Graph:
    by_state = _entries(model, "P")
    states = _indices(list(by_state))
    by_action = {s: _entries(actions, f"state {shown(s)}") for s, actions in by_state.items()}
    actions = _indices([action for choices in by_action.values() for action in choices])
    lists = (outcomes for choices in by_action.values() for outcomes in choices.values())
    if sum(len(outcomes) for outcomes in lists if isinstance(outcomes, list)) > MAX_OUTCOMES:
        raise InputError(f"P has more than the limit of {MAX_OUTCOMES:,} outcomes")
    rows = np.fromiter(chain.from_iterable(_rows(by_action, states, actions)), np.float64)
    rows = rows.reshape(-1, 5)
    state, action, ahead = rows.T[:3].astype(np.int64)
    return Graph(
        name=name,
        names=tuple(states),
        actions=tuple(actions),
        transitions=Transitions(state, action, ahead, rows[:, 3], rows[:, 4], np.zeros(len(rows))),
        start=np.eye(1, len(states))[0] if start is None else np.asarray(start, np.float64),
    ).checked()


def _entries(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, Mapping | list | tuple):
        wanted = "P[state][action] = [(probability, next state, reward, terminated), ...]"
        raise InputError(f"{where} holds {shown(table)}; expected the arrays P and R, or {wanted}")
    pairs = table.items() if isinstance(table, Mapping) else enumerate(table)
    return {_name(key): value for key, value in pairs}


def _name(key: object) -> str:
    if isinstance(key, tuple | list):
        return ",".join(map(str, key))
    return str(int(key) if isinstance(key, float) and key.is_integer() else key)


def _indices(names: list[str]) -> dict[str, int]:
    """Numbers go in order of size, even if the dump sorted them as text."""
    distinct = list(dict.fromkeys(names))
    for name in distinct:
        if not (0 < len(name) <= 100 and name.isprintable()):
            raise InputError(f"{shown(name)} cannot name a state or an action")
    if all(name.isdecimal() for name in distinct):
        distinct.sort(key=int)
    return {name: index for index, name in enumerate(distinct)}


def _rows(
    model: dict[str, dict[str, Any]], states: dict[str, int], actions: dict[str, int]
) -> Iterator[tuple[float, ...]]:
    for state, choices in model.items():
        for action, outcomes in choices.items():
            try:
                for outcome in outcomes if isinstance(outcomes, list | tuple) else [outcomes]:
                    yield states[state], actions[action], *_outcome(outcome, states)
            except InputError as error:
                raise InputError(f"state {shown(state)}, action {shown(action)}: {error}") from None


def _outcome(outcome: Any, states: dict[str, int]) -> tuple[int, float, float]:  # noqa: ANN401
    try:
        probability, ahead, reward, terminated = outcome
        numbers, ends = (float(probability), float(reward)), FLAGS[str(terminated).lower()]
    except ValueError, TypeError, KeyError, OverflowError:
        wanted = "(probability, next state, reward, terminated)"
        raise InputError(f"an outcome must be {wanted}, not {shown(outcome)}") from None
    if not ends and _name(ahead) not in states:
        raise InputError(f"the next state, {shown(ahead)}, is not in P")
    return END if ends else states[_name(ahead)], *numbers
