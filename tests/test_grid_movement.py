"""Wind, king's moves, exits and teleports, against a twin that takes one move at a time."""

import math
from collections import Counter

import pytest
from pytest import approx
from random_worlds import edited_grid

from bellmap.worlds.terrain import NOWHERE, THE_START

COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]


def stopping_place(terrain, state, direction):
    """The cell where a move ends, and whether it meant to go anywhere."""

    def free(row, column):
        inside = 0 <= row < terrain.height and 0 <= column < terrain.width
        return inside and not terrain.wall[row * terrain.width + column]

    row, column = divmod(state, terrain.width)
    wind = terrain.wind[column] if terrain.wind else 0
    down = ("S" in direction) - ("N" in direction) - wind
    across = ("E" in direction) - ("W" in direction)
    sign = (down > 0) - (down < 0)
    tries = [(sign, across)]
    if wind and across:
        tries += [(0, across), (sign, 0)]
    for rows, columns in tries:
        if free(row + rows, column + columns):
            row, column = row + rows, column + columns
            break
    for _ in range(abs(down) - 1):
        row += sign * free(row + sign, column)
    return row * terrain.width + column, bool(down or across)


def move(world, state, direction):
    """The next state, or None at an end, and the reward."""
    terrain, bump = world.terrain, world.values["bump_reward"]

    def pays(cell, otherwise):
        return otherwise if math.isnan(world.cell_rewards[cell]) else world.cell_rewards[cell]

    def sent_from(cell):
        to = terrain.sends_to[cell]
        return terrain.start.argmax() if to == THE_START else None if to == NOWHERE else to

    if terrain.on_leaving and (terrain.end[state] or sent_from(state) is not None):
        return sent_from(state), pays(state, world.step_reward)
    entered, tried = stopping_place(terrain, state, direction)
    bumped = tried and entered == state
    if terrain.on_leaving:
        return entered, pays(state, bump if bumped else world.step_reward)
    reward = bump if bumped else pays(entered, world.step_reward)
    if sent_from(entered) is not None:
        return sent_from(entered), reward
    return None if terrain.end[entered] else entered, reward


def twin(world, state):
    if world.terrain.end[state]:
        return {"exit": {move(world, state, "N"): 1}}
    actions, slip = {}, world.terrain.slip
    for index in range(0, 8, 8 // world.terrain.moves):
        outcomes = Counter()
        for turn, chance in ((0, 1 - slip), (-2, slip / 2), (2, slip / 2)):
            outcomes[move(world, state, COMPASS[(index + turn) % 8])] += chance
        actions[COMPASS[index]] = dict(+outcomes)
    return actions


def compiled(world, state):
    table, actions = world.table, {}
    for pair in table.pairs(state):
        outcomes = Counter()
        for n in range(table.first_outcome[pair], table.first_outcome[pair + 1]):
            ahead = None if table.ends[n] else table.next_state[n]
            outcomes[ahead, table.rewards[table.reward_index[n]]] += table.probability[n]
        actions[world.action_names[table.action[pair]]] = approx(dict(outcomes))
    return actions


@pytest.mark.parametrize("seed", range(60))
def test_the_table_moves_as_the_twin_does(seed):
    world = edited_grid(seed)
    for state in world.terrain.open.nonzero()[0].tolist():
        assert compiled(world, state) == twin(world, state), world.state_name(state)
