"""Makes a graph from transitions that name their states and actions, as people write them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from .errors import InputError, shown, unknown
from .graph import END, Graph, TransitionError, Transitions
from .senses import Senses

MAX_NAME = 100
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


class Row(NamedTuple):
    state: str
    action: str
    next_state: str
    probability: float
    reward: float
    noise: float = 0.0


def read_row(cells: Sequence[object], noise: float = 0.0) -> Row:
    """A transition from five cells, or six with its noise. Numbers may be typed, or fractions."""
    if len(cells) not in (5, 6):
        raise InputError("a transition has a state, action, next state, probability and reward")
    names = map(read_name, cells, Row._fields[:3], strict=False)
    return Row(*names, *map(read_number, [*cells[3:], noise], Row._fields[3:], strict=False))  # pyright: ignore


def graph_of(
    name: str,
    rows: Sequence[Row],
    start: Mapping[str, float] | None = None,
    *,
    state_order: Sequence[str] = (),
    action_order: Sequence[str] = (),
    whole_noise: bool = False,
) -> Graph:
    """By default it starts in the first row's state. An order, if given, has every name."""
    if not rows:
        raise InputError("there are no transitions")
    states, actions, ahead, *numbers = zip(*rows, strict=True)
    if "END" in states:
        raise TransitionError(
            "END ends the episode, so it cannot have actions", states.index("END")
        )
    ends = {to for to in set(ahead) if to.upper() == "END"} - {*states, *state_order}
    state_index = _indices([*states, *(to for to in ahead if to not in ends)], state_order)
    action_index = _indices(actions, action_order)
    for kind, column, known in (
        ("state", states, state_index),
        ("state", ahead, state_index | dict.fromkeys(ends)),
        ("action", actions, action_index),
    ):
        if strays := set(column) - known.keys():
            row = next(row for row, word in enumerate(column) if word in strays)
            raise TransitionError(str(unknown(kind, column[row], known)), row)

    chances = np.zeros(len(state_index))
    for state, chance in (start or {states[0]: 1.0}).items():
        if state not in state_index:
            raise unknown("start", state, state_index)
        chances[state_index[state]] = chance
    transitions = Transitions(
        np.array([state_index[state] for state in states]),
        np.array([action_index[action] for action in actions]),
        np.array([state_index.get(to, END) for to in ahead]),
        *(np.array(column, np.float64) for column in numbers),
    )
    return Graph(
        name=name,
        names=tuple(state_index),
        actions=tuple(action_index),
        transitions=transitions,
        start=chances,
        whole_noise=whole_noise,
    ).checked()


def usual_order(names: Iterable[str]) -> list[str]:
    """In order of first mention or, if all are whole numbers, of size."""
    distinct = list(dict.fromkeys(names))
    if all(re.fullmatch("-?[0-9]+", name) for name in distinct):
        distinct.sort(key=int)
    return distinct


def with_rows(world: Graph, typed: Iterable[Sequence[str]], start: str | None) -> Graph:
    """The world with a table that someone has typed. Blank rows and blank noise are let be."""
    rows, numbers = [], []
    for number, cells in enumerate(typed, 1):
        try:
            if any(map(str.strip, cells)):
                rows.append(read_row([*cells[:5], *filter(str.strip, cells[5:])]))
                numbers.append(number)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
    before = {world.names[state]: float(world.start[state]) for state in world.table.starts}
    try:
        made = graph_of(world.name, rows, {start.strip(): 1.0} if start else before)
    except TransitionError as error:
        raise InputError(f"row {numbers[error.row]}: {error}") from None
    parts = {name: getattr(made, name) for name in ("names", "actions", "transitions", "start")}
    return replace(world, **parts, declared=_kept_senses(world, made)).checked()


def _kept_senses(old: Graph, new: Graph) -> Senses:
    """Senses go by the states' names, whose order an edit may change."""
    if set(old.names) != set(new.names):
        return Senses()
    numbers = _indices((), old.names)
    senses = old.declared.take([numbers[name] for name in new.names])
    if senses.off_policy and len(new.without_choice_of(senses.off_policy.action)):
        return replace(senses, off_policy=None)
    return senses


def _indices(names: Iterable[str], order: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(order or usual_order(names))}


def read_name(cell: object, what: str) -> str:
    name = " ".join(str(cell).split()) if isinstance(cell, str | int | float) else ""
    if not 0 < len(name) <= MAX_NAME or CONTROL.search(name):
        wanted = f"a name of 1 to {MAX_NAME} characters"
        raise InputError(f"the {what.replace('_', ' ')} must be {wanted}, not {shown(cell)}")
    return name


def read_number(cell: object, what: str) -> float:
    text = re.sub(r"(?<![0-9]) | (?![0-9])", "", str(cell).replace("−", "-"))  # `1 1/2` is no 11/2
    try:
        if text.endswith("%") and what == "probability":
            return float(text[:-1]) / 100
        return float(Fraction(text)) if "/" in text else float(text)
    except ValueError, ArithmeticError:
        raise InputError(f"the {what} must be a number, not {shown(cell)}") from None
