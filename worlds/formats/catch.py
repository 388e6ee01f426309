"""Catch, a game of a falling ball and a paddle, which has too many transitions to type."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from ..graph_rows import Row
from ..senses import UNLIT, Pixels, Senses

HEIGHT, WIDTH = 10, 5
BOTTOM, MIDDLE = HEIGHT - 1, WIDTH // 2
MOVES = {"left": -1, "stay": 0, "right": 1}
CATCH_STARTS = [f"0,{ball},{MIDDLE}" for ball in range(WIDTH)]


@cache
def catch_rows() -> tuple[Row, ...]:
    """A state is named `ball row,ball column,paddle`. Those that no game reaches are left out."""
    rows = []
    for row, ball, paddle in product(range(BOTTOM), range(WIDTH), range(WIDTH)):
        if abs(paddle - MIDDLE) > row:
            continue
        for action, move in MOVES.items():
            moved = min(max(paddle + move, 0), WIDTH - 1)
            reward = 0.0 if row + 1 < BOTTOM else 1.0 if moved == ball else -1.0
            here, ahead = f"{row},{ball},{paddle}", f"{row + 1},{ball},{moved}"
            rows.append(Row(here, action, ahead, 1.0, reward))
    return tuple(rows)


def catch_senses(names: Sequence[str]) -> Senses:
    places = np.array([name.split(",") for name in names]).astype(np.int64)
    row, column, paddle = places.T
    lit = np.sort(np.column_stack([row * WIDTH + column, BOTTOM * WIDTH + paddle]))
    lit[lit[:, 0] == lit[:, 1], 1] = UNLIT  # a caught ball shares the paddle's pixel
    return Senses(
        coordinates=places.astype(np.float64),
        axes=("ball row", "ball column", "paddle"),
        pixels=Pixels(HEIGHT, WIDTH, lit),
    )
