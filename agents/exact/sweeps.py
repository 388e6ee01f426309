"""Value iteration, in place: the quick way to the answer wherever it converges quickly."""

from ...worlds.table import Floats, OutcomeTable
from ..compiled import entry_point, kernel, span


@entry_point
def sweep_twice(
    table: OutcomeTable,
    rewards: Floats,
    values: Floats,
    gamma: float,
    epsilon: float,
    tolerance: float,
) -> bool:
    """Sweep forward, then back. True if no value moved by more than this share of itself."""
    settled, size = True, len(values)
    for turn in range(2 * size):
        state = turn if turn < size else 2 * size - 1 - turn
        if table.playable[state]:
            value = _backup(table, rewards, values, gamma, epsilon, state)
            settled &= abs(value - values[state]) <= tolerance * abs(value)
            values[state] = value
    return settled


@kernel
def _backup(
    table: OutcomeTable, rewards: Floats, values: Floats, gamma: float, epsilon: float, state: int
) -> float:
    first, stop = span(table.first_pair, state)
    best, total = -1e308, 0.0
    for pair in range(first, stop):
        ahead = 0.0
        for outcome in range(*span(table.first_outcome, pair)):
            if not table.ends[outcome]:
                ahead += table.probability[outcome] * values[table.next_state[outcome]]
        q = rewards[pair] + gamma * ahead
        best, total = max(best, q), total + q
    return best if epsilon == 0 else (1 - epsilon) * best + epsilon * total / (stop - first)
