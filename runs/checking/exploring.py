"""Counts an agent's choices among values that it has been taught, and holds them against ε-greedy.

Only a count that a right agent gives less than once in a billion checks is called wrong.
"""

import math

import numpy as np

from ...worlds.table import Floats
from ..own.guest import Guest
from .trial import Knobs, Trial, row_of, tolerance

SURPRISE = 26.0
"""By Chernoff's bound, each of under a hundred counts is this unlikely with chance 2 e⁻²⁶."""
DRAWS = {0.2: 2_500, 1.0: 1_000, 0.0: 200, 0.6: 1_000}
"""By ε. The first is not 0, so that an agent which keeps its first ε is seen to explore."""
DRAWS_AMONG_TIES = 600
EPISODE_STEPS = 5


def check_exploring(guest: Guest, thorough: bool) -> str:
    trial, n_actions = Trial(guest, Knobs(0.0, 0.9, 0.2)), guest.shape[1]
    ranked, ties = [-3.0, -1.0, -5.0, -2.0, -4.0], ([1.0] * 5, [-2.0, 4.0, 4.0, 1.0, 4.0])
    rows = np.array([ranked, *ties])[:, :n_actions]
    for state, row in enumerate(rows):
        trial.teach(state, row)
    shares = {
        epsilon: _shares(trial, 0, epsilon, draws if thorough else draws // 4)
        for epsilon, draws in DRAWS.items()
    }
    among_ties = {state: _shares(trial, state, 0.0, DRAWS_AMONG_TIES) for state in (1, 2)}
    q = guest.read_q()
    if np.abs(q[: len(rows)] - rows).max() > tolerance(rows):
        return ""  # its updates are wrong, which the other half of the check says

    if any(_unlikely(*shares[e], _chances(rows[0], e)) for e in DRAWS):
        return _explain_epsilon(trial, shares, q)
    for state, (seen, draws) in among_ties.items():
        if _unlikely(seen, draws, chances := _chances(rows[state], 0.0)):
            first = seen[chances.argmax()] == 1
            hint = "An argmax always gives the first: c" if first else "C"
            return (
                f"Ties are not broken evenly. With epsilon 0 and {row_of(q, state)}, "
                f"{_compared(seen, chances)} {hint}hoose at random among all the best actions."
            )
    return ""


def _shares(trial: Trial, state: int, epsilon: float, draws: int) -> tuple[Floats, int]:
    """How often each action is chosen in a state that leads to itself, while α is 0."""
    guest, counts = trial.guest, np.zeros(trial.guest.shape[1])
    trial.set(epsilon=epsilon)
    for n in range(draws + 1):
        action = guest.act(state)
        guest.learn(state, action, 0.0, state, n % EPISODE_STEPS == 0, False)
        counts[action] += n > 0  # the first may have been chosen ahead, under another ε
    return counts / draws, draws


def _chances(row: Floats, epsilon: float) -> Floats:
    best = row == row.max()
    return epsilon / len(row) + (1 - epsilon) * best / best.sum()


def _unlikely(seen: Floats, draws: int, chances: Floats) -> bool:
    return any(draws * _divergence(*pair) > SURPRISE for pair in zip(seen, chances, strict=True))


def _divergence(seen: float, chance: float) -> float:
    sides = (seen, chance), (1 - seen, 1 - chance)
    return sum(p * math.log(p / q) if q > 0 else math.inf for p, q in sides if p > 0)


def _explain_epsilon(trial: Trial, shares: dict[float, tuple[Floats, int]], q: Floats) -> str:
    def fits(acts_like: dict[float, float]) -> bool:
        return not any(_unlikely(*shares[e], _chances(q[0], acts_like[e])) for e in shares)

    epsilon = next(e for e in sorted(shares) if _unlikely(*shares[e], _chances(q[0], e)))
    rate = min(1.0, float(1 - shares[0.2][0][q[0].argmax()]) / (1 - 1 / len(q[0])))
    if (
        getattr(trial.guest.agent, "epsilon", None) != trial.knobs.epsilon
        or trial.steps[-1].meddled
    ):
        hint = "Your code changes self.epsilon; leave that to the run."
    elif fits({e: 1 - e for e in shares}):
        hint = "The test is the wrong way round: explore when the random number is below epsilon."
    elif fits(dict.fromkeys(shares, 0.0)):
        hint = "It never explores: with chance self.epsilon, take any action at random."
    elif fits(dict.fromkeys(shares, rate)):
        hint = "Changing epsilon makes no difference: read self.epsilon each time."
    elif epsilon == 0:
        hint = "With epsilon 0 it must always take a best action."
    else:
        hint = "With chance epsilon, choose evenly among all the actions, the best one included."
    counts = _compared(shares[epsilon][0], _chances(q[0], epsilon))
    given = f"With epsilon {epsilon:g} and {row_of(q, 0)}"
    return f"It does not explore ε-greedily. {given}, {counts} {hint}"


def _compared(seen: Floats, chances: Floats) -> str:
    got, right = (", ".join(f"{share:.0%}" for share in each) for each in (seen, chances))
    return f"you took the actions {got} of the time; it should be {right}."
