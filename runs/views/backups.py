"""A planner's latest backup, with every action, probability, reward and next value in it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...worlds.errors import counted
from ..planner_run import PlannerRun
from ..setup import Setup
from .working import Entry, Update, Working, entry_of, number

MOST_BRANCHES = 64
MOST_OUTCOMES = 16
MOST_TERMS = 6
MOST_MARKED = 8
"""With more actions than this, the picture marks only what the best ones read."""


@dataclass(frozen=True)
class Outcome:
    state: int | None
    """None for an end."""
    name: str
    probability: float
    reward: float
    value: float


@dataclass(frozen=True)
class Branch:
    action: str
    chance: float | None
    """Under the policy, where the backup follows one."""
    value: float | None
    """None is withheld."""
    best: bool
    outcomes: list[Outcome]
    more: int


@dataclass(frozen=True)
class Backup:
    title: str
    gamma: float
    branches: list[Branch]
    more: int


def planner_working(run: PlannerRun, withheld: bool) -> tuple[Working, Backup | None]:
    setup, now = run.latest_setup, run.now
    if setup is None:
        return Working("Press Step for one backup, Sweep for all of them, or Play."), None
    world, table, index = setup.world, setup.world.table, int(now["entry"])
    improved = bool(now["improved"])
    by_pair = setup.learns_q and not improved
    written, argument = entry_of(world, index, by_pair)
    symbol = "π" if improved else "VQ"[by_pair]
    pairs = range(index, index + 1) if by_pair else table.pairs(index)

    policy = setup.policy if setup.method.seeks == "policy" else run.plan.policy
    averages = setup.method.seeks == "policy" or setup.method.improves
    reads = _values_read(run, setup)

    def worth(state: int) -> float:
        if not setup.learns_q:
            return float(reads[state])
        row = slice(*table.first_pair[state : state + 2])
        return float(policy[row] @ reads[row] if averages else reads[row].max())

    def branch(pair: int) -> Branch:
        outcomes = range(*table.first_outcome[pair : pair + 2])
        shown = [_outcome(setup, n, worth) for n in outcomes[: 100 * MOST_OUTCOMES]]
        value = sum(o.probability * (o.reward + world.gamma * o.value) for o in shown)
        if improved and setup.learns_q:  # Q is all that the choice needs
            shown, outcomes, value = [], range(0), float(reads[pair])
        chance = float(policy[pair]) if averages and not by_pair and not improved else None
        name, whole = world.action_names[table.action[pair]], len(shown) == len(outcomes)
        more = max(len(outcomes) - MOST_OUTCOMES, 0)
        return Branch(name, chance, value if whole else None, False, shown[:MOST_OUTCOMES], more)

    branches = [branch(pair) for pair in pairs[:MOST_BRANCHES]]
    result = None if withheld or improved else float(run.values[index])
    if withheld:
        branches = [replace(b, value=None) for b in branches]
    elif improved:
        branches = [replace(b, best=bool(policy[p])) for b, p in zip(branches, pairs, strict=False)]
    elif not averages and not by_pair:
        branches = [replace(b, best=_is_close(b.value, result)) for b in branches]

    marked = [b for b in branches if b.best or len(branches) <= MOST_MARKED]
    read = {o.state for b in marked for o in b.outcomes if o.state is not None}
    update = Update(symbol, argument, written, [Entry(s) for s in read], None, {"result": result})
    title = f"{symbol}({argument})"
    aside = f"{title} ← {_worked(branches, len(pairs), world.gamma, by_pair, improved, result)}"
    working = Working(_story(run, title, withheld), _tags(run, withheld), [update], aside)
    return working, Backup(title, world.gamma, branches, len(pairs) - len(branches))


def _values_read(run: PlannerRun, setup: Setup) -> np.ndarray:
    if run.now["improved"]:
        return run.values
    if setup.values["sweep"] == "synchronous":
        return run.plan.before
    values = run.values.copy()
    values[run.now["entry"]] = run.now["old"]
    return values


def _outcome(setup: Setup, outcome: int, worth: Callable[[int], float]) -> Outcome:
    world, table = setup.world, setup.world.table
    state, ends = int(table.next_state[outcome]), bool(table.ends[outcome])
    # Where an episode ends with no state to show for it, the table points back at a live one.
    nameless = ends and table.playable[state]
    return Outcome(
        state=None if ends else state,
        name="end" if nameless else world.state_name(state),
        probability=float(table.probability[outcome]),
        reward=float(table.rewards[table.reward_index[outcome]]),
        value=0.0 if ends else worth(state),
    )


def _is_close(value: float | None, result: float | None) -> bool:
    return value is not None and result is not None and math.isclose(value, result, rel_tol=1e-10)


def _worked(
    branches: list[Branch],
    count: int,
    gamma: float,
    by_pair: bool,
    improved: bool,
    result: float | None,
) -> str:
    def value(of: float | None, bracket: bool = False) -> str:
        return "?" if of is None else number(of, bracket)

    def joined(terms: list[str], joint: str, count: int) -> str:
        return joint.join([*terms[:MOST_TERMS], *["…"] * (count > min(len(terms), MOST_TERMS))])

    values = joined([value(b.value) for b in branches], ", ", count)
    if improved:
        best = [b.action for b in branches if b.best]
        return f"argmax({values}) = {joined(best, ', ', len(best)) or '?'}"
    if by_pair:
        (only,) = branches
        terms = [
            f"{number(o.probability)} × "
            f"({number(o.reward)} + {number(gamma)} × {number(o.value, True)})"
            for o in only.outcomes[:3]
        ]
        return f"{joined(terms, ' + ', len(only.outcomes) + only.more)} = {value(result)}"
    if branches[0].chance is None:
        listed = f"({values})" if count <= MOST_TERMS else f" of {count:,} actions"
        return f"max{listed} = {value(result)}"
    terms = [f"{number(b.chance)} × {value(b.value, True)}" for b in branches if b.chance]
    return f"{joined(terms, ' + ', len(terms) + count - len(branches))} = {value(result)}"


def _tags(run: PlannerRun, withheld: bool) -> list[tuple[str, bool]]:
    phase = [
        ("improving" if run.now["improved"] else "evaluating", False)
    ] * run.setup.method.improves
    return phase + [("settled", True)] * (run.settled and not withheld)


def _story(run: PlannerRun, title: str, withheld: bool) -> str:
    now = run.now
    if now["cursor"] or withheld:
        lags = run.setup.values["sweep"] == "synchronous" and not now["improved"]
        reads = " It reads the last sweep's values." * lags
        was = "" if now["improved"] else f", which was {number(now['old'])}"
        return f"{'Chose' if now['improved'] else 'Backed up'} {title}{was}.{reads}"
    if now["improved"]:
        changed = (
            f"changed in {counted(int(now['change']), 'state')}" if now["change"] else "stands"
        )
        return f"The policy {changed}." + " Edit the world, and it goes on." * run.settled
    story = f"Sweep {run.episodes:,} is done. Its largest change was {number(now['change'])}."
    return story + " Edit the world, and it goes on." * run.settled
