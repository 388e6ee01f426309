"""Writes any world as a person would, in TOML that reads back as the same world."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np

from ..atari import GAME_SETTINGS, Atari
from ..graph import END, Graph
from ..graph_rows import usual_order
from ..grid import Grid
from ..simulated import Simulated
from ..terrain import NOWHERE, THE_START
from ..world import World
from .catch import CATCH_STARTS, catch_rows, catch_senses
from .gambler import GOAL, gambler_rows
from .grid_file import BUILT_IN, Cell, default_label
from .senses_file import sense_keys, sense_tables
from .toml_text import assignments, block, chance, key, spelled, words

MAX_HEADINGS = 8
"""With more kinds of cell than this, each gets a line in place of a heading."""


def world_toml(world: World) -> str:
    texts = {name: words(getattr(world, name)) or None for name in ("name", "teaches", "source")}
    common = {**texts, "gamma": world.gamma, "max_steps": world.max_steps, **world.suggested}
    if isinstance(world, Atari):
        own = assignments(
            {"atari": world.id, **{s.name: world.values[s.name] for s in GAME_SETTINGS}}
        )
    elif isinstance(world, Simulated):
        bonuses = {"step_bonus": world.step_bonus, "end_bonus": world.end_bonus}
        own = assignments({"gym": world.id, "bins": world.bins if world.axes else None, **bonuses})
    else:
        assert isinstance(world, Grid | Graph)
        own = _grid_lines(world) if isinstance(world, Grid) else _graph_lines(world)
    return "\n".join([*assignments(common), *own, ""])


def _grid_lines(grid: Grid) -> Iterator[str]:
    terrain, width = grid.terrain, grid.terrain.width
    yield from assignments(
        {
            "step_reward": grid.step_reward or None,
            "bump_reward": grid.bump_reward,
            "slip": terrain.slip or None,
            "moves": terrain.moves if terrain.moves != 4 else None,
            "paid_on": "leaving" if terrain.on_leaving else None,
            "wind": terrain.wind if any(terrain.wind) else None,
        }
    )
    symbols, legend = _symbols(grid)
    for name, by_state in (("map", symbols), ("names", list(grid.names))):
        if by_state:
            yield block(name, [by_state[n : n + width] for n in range(0, len(by_state), width)])

    tables = {symbol: _cell_keys(grid, symbol, cell) for symbol, cell in legend.items()}
    if len(tables) > MAX_HEADINGS:
        yield from ["", "[cells]", *assignments(tables)]
    else:
        for symbol, table in tables.items():
            yield from ["", f"[cells.{key(symbol)}]", *assignments(table)]

    step, brushes = None, set()
    for change in grid.changes:
        if change.step != step or change.brush in brushes:
            step, brushes = change.step, set()
            yield from ["", "[[changes]]", f"step = {step}"]
        brushes.add(change.brush)
        yield from assignments({change.brush: [grid.state_name(s) for s in change.states]})


def _symbols(grid: Grid) -> tuple[list[str], dict[str, Cell]]:
    """Each state's symbol, and the meaning of those that are not built in."""
    terrain = grid.terrain
    rewards = np.where(np.isnan(grid.cell_rewards), None, grid.cell_rewards)  # pyright: ignore
    columns = terrain.wall, terrain.start, terrain.end, rewards, terrain.sends_to, grid.labels
    cells = list(zip(*(column.tolist() for column in columns), strict=True))
    kinds = [Cell(*cell) for cell in dict.fromkeys(cells)]

    symbol_of: dict[tuple, str] = {BUILT_IN[s]: s for s in ".#SG" if BUILT_IN[s] in kinds}
    taken, legend = set(symbol_of.values()), {}
    spare = (f"{letter}{n or ''}" for n in count() for letter in ascii_uppercase)
    for cell in kinds:
        if cell in symbol_of:
            continue
        if cell.wall:
            symbol_of[cell] = "#"
        elif cell.reward and cell == Cell(end=True, reward=cell.reward):
            symbol_of[cell] = spelled(cell.reward)
        else:
            # A label's initial is the easiest symbol to remember. S always means a start.
            symbol = "S" if cell.start else cell.label[:1].upper()
            while symbol in taken or not _fits(symbol, cell):
                symbol = next(spare)
            taken.add(symbol)
            symbol_of[cell], legend[symbol] = symbol, cell
    return [symbol_of[cell] for cell in cells], legend


def _fits(symbol: str, cell: Cell) -> bool:
    return symbol.isascii() and symbol[:1].isalpha() and (cell.start or symbol != "S")


def _cell_keys(grid: Grid, symbol: str, cell: Cell) -> dict[str, Any]:
    to = None if cell.sends_to == NOWHERE else "start"
    if cell.sends_to not in (NOWHERE, THE_START):
        to = grid.state_name(cell.sends_to)
        if to == "start":  # a cell of that name; the space keeps its place apart from any name
            to = "{}, {}".format(*divmod(cell.sends_to, grid.terrain.width))
    keys = {
        "label": None if cell.label == default_label(symbol) else words(cell.label),
        "reward": cell.reward,
        "start": (cell.start and symbol != "S") or None,
        "end": cell.end or None,
        "to": to,
    }
    return {name: value for name, value in keys.items() if value is not None}


def _graph_lines(graph: Graph) -> Iterator[str]:
    columns, rows = graph.transitions, list(graph.named_rows())
    noise = float(columns.noise[0]) if (columns.noise == columns.noise[0]).all() else 0.0
    mentioned = [*columns.state.tolist(), *columns.next_state[columns.next_state != END].tolist()]
    states = usual_order(graph.names[state] for state in dict.fromkeys(mentioned))
    # A state that is called "end" has to be listed, or it would be read as END.
    listed = states != list(graph.names) or any(name.upper() == "END" for name in states)
    actions = usual_order(row[1] for row in rows)
    gambler = _gambler_keys(graph, rows)
    catch = not listed and _is_catch(graph, rows)
    start, usual_start = _start(graph), CATCH_STARTS if catch else states[1:-1] if gambler else None
    senses = graph.declared
    if catch:
        senses = replace(senses, coordinates=None, axes=(), pixels=None)
    yield from assignments(
        {
            "noise": noise or None,
            "whole_noise": graph.whole_noise or None,
            "random_rewards": graph.random_rewards or None,
            "seed": graph.seed or None,
            "blind": graph.blind or None,
            "picture": graph.picture,
            "states": graph.names if listed else None,
            "actions": graph.actions if actions != list(graph.actions) else None,
            "start": None if start == usual_start else start,
            **sense_keys(senses),
        }
    )
    if gambler:
        yield from ["", "[gambler]", *assignments(gambler)]
    elif catch:
        yield 'transitions = "catch"'
    else:
        yield from _transition_lines(graph, rows, noise)
    yield from sense_tables(senses, graph)


def _transition_lines(graph: Graph, rows: list[tuple], noise: float) -> Iterator[str]:
    columns = graph.transitions
    own_noise = bool((columns.noise != noise).any())
    quoted = {name: spelled(name) for name in (*graph.names, *graph.actions, "END")}
    chances = {p: spelled(chance(p)) for p in np.unique(columns.probability).tolist()}
    yield "transitions = ["
    yield "  # state, action, next state, probability, reward" + ", noise" * own_noise
    for state, action, to, probability, reward, size in rows:
        items = [quoted[state], quoted[action], quoted[to], chances[probability], spelled(reward)]
        yield f"  [{', '.join(items if size == noise else [*items, spelled(size)])}],"
    yield "]"


def _start(graph: Graph) -> str | list[str] | dict[str, float | str]:
    starts = {graph.names[s]: float(graph.start[s]) for s in np.flatnonzero(graph.start)}
    if set(starts.values()) != {1 / len(starts)}:
        return {name: chance(probability) for name, probability in starts.items()}
    return list(starts) if len(starts) > 1 else next(iter(starts))


def _gambler_keys(graph: Graph, rows: list[tuple]) -> dict[str, Any]:
    """The two numbers that stand for these transitions, if they are the gambler's."""
    heads, goal = float(graph.transitions.probability[0]), graph.n_states - 1
    same = goal <= GOAL.high and len(rows) == goal**2 // 4 * 2 and rows == gambler_rows(heads, goal)
    return {"heads": heads, "goal": goal} if same else {}


def _is_catch(graph: Graph, rows: list[tuple]) -> bool:
    """Whether the one word stands for these transitions, coordinates and pixels."""
    if tuple(rows) != catch_rows():
        return False
    given, own = (
        (senses.coordinates, senses.axes, *(senses.pixels or ()))
        for senses in (graph.declared, catch_senses(graph.names))
    )
    return len(given) == len(own) and all(map(np.array_equal, given, own, strict=False))  # pyright: ignore
