"""The gambler's problem (Sutton and Barto, 4.3), which has too many transitions to type."""

from ..graph_rows import Row
from ..settings import Setting

HEADS = Setting("heads", "heads", "The chance of winning a stake.", default=0.4)
GOAL = Setting("goal", "goal", "The capital that wins.", 2, 1000, 100, whole=True)


def gambler_rows(heads: float, goal: int) -> list[Row]:
    """Stakes begin at 1: a stake of 0 would tie with the best one, and never end the game."""
    return [
        Row(str(capital), str(stake), str(after), chance, float(after == goal))
        for capital in range(1, goal)
        for stake in range(1, min(capital, goal - capital) + 1)
        for after, chance in ((capital + stake, heads), (capital - stake, 1 - heads))
    ]
