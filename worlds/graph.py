"""A world that is a list of transitions: any finite MDP."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, shown, unknown
from .senses import Senses
from .settings import GAMMA, MAX_REWARD, MAX_STEPS, reward_setting
from .table import MAX_OUTCOMES, Floats, OutcomeTable, firsts
from .world import World

END = -1
"""The next state of a transition that ends the episode."""
SUM_TOLERANCE = 2e-6

GRAPH_REWARD = reward_setting(
    "reward.STATE",
    "reward",
    "What entering that state pays. `reward.STATE.ACTION` is what taking that action there pays.",
    0.0,
)

Picture = Literal["graph", "arms", "chart"]


class TransitionError(InputError):
    """Says which transition, as they were given, is at fault, so a reader can name its line."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = int(row)


class Transitions(NamedTuple):
    """Columns of equal length. States and actions are indices into the world's names."""

    state: NDArray[np.int64]
    action: NDArray[np.int64]
    next_state: NDArray[np.int64]
    probability: Floats
    reward: Floats
    noise: Floats

    def take(self, rows: NDArray) -> Transitions:
        return self._make(column[rows] for column in self)

    def pair_starts(self) -> NDArray:
        """The first row of each state and action, once the rows are in order."""
        changed = np.diff(self.state, prepend=-1) | np.diff(self.action, prepend=-1)
        return np.flatnonzero(changed)


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(World):
    """Make one with `checked`: `Graph(...).checked()`."""

    names: tuple[str, ...]
    actions: tuple[str, ...]
    transitions: Transitions
    start: Floats
    """By state, the chance that an episode begins there."""
    whole_noise: bool = False
    random_rewards: float = 0.0
    """Each reward is moved by a normal draw of this deviation, which the seed fixes."""
    seed: int = 0
    blind: bool = False
    """Whether the page hides the model until it is asked to reveal it."""
    picture: Picture | None = None
    """None leaves the choice to the page."""
    declared: Senses = field(default_factory=Senses)
    """The senses that its file gives. `senses` adds the default coordinates."""

    settings = (GAMMA, MAX_STEPS, GRAPH_REWARD)

    def checked(self) -> Self:
        """The world with its transitions in order, or an error if they are no MDP."""
        rows = self.transitions
        if not 0 < len(rows.state) <= MAX_OUTCOMES:
            count = len(rows.state)
            raise InputError(f"a world has from 1 to {MAX_OUTCOMES:,} transitions, not {count:,}")
        for name, low, high in (
            ("probability", 0, 1 + SUM_TOLERANCE),
            ("reward", -MAX_REWARD, MAX_REWARD),
            ("noise", 0, MAX_REWARD),
        ):
            column = getattr(rows, name)
            for row in np.flatnonzero(~((low <= column) & (column <= high)))[:1]:
                wrong = f"from {low:,.0f} to {high:,.0f}, not {column[row]:.15g}"
                raise TransitionError(
                    f"{self._pair_name(rows, row)}: a {name} must be {wrong}", row
                )
        for row in np.flatnonzero(rows.noise % 1)[:1] if self.whole_noise else ():
            raise TransitionError("whole-number noise must have a size that is a whole number", row)

        order = np.argsort(rows.state * len(self.actions) + rows.action, kind="stable")
        rows = rows.take(order)
        sums = np.add.reduceat(rows.probability, starts := rows.pair_starts())
        for pair in np.flatnonzero(np.abs(sums - 1) > SUM_TOLERANCE)[:1]:
            where = self._pair_name(rows, row := int(starts[pair]))
            wrong = f"the probabilities add up to {sums[pair]:.7g}, not 1"
            raise TransitionError(f"{where}: {wrong}", int(order[row]))
        if not (self.start >= 0).all() or abs(self.start.sum() - 1) > SUM_TOLERANCE:
            raise InputError("the chances of the starts must be positive and add up to 1")
        world = replace(self, transitions=rows.take(rows.probability > 0))
        for state in np.flatnonzero((self.start > 0) & ~world.playable)[:1]:
            raise InputError(f"the start, {shown(self.names[state])}, has no actions")
        return world

    @property
    def n_states(self) -> int:
        return len(self.names)

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.actions

    @cached_property
    def playable(self) -> NDArray[np.bool_]:
        """A state with no actions is an end."""
        return np.bincount(self.transitions.state, minlength=self.n_states) > 0

    @cached_property
    def rewards(self) -> Floats:
        """What each transition pays on average."""
        return self.transitions.reward + self._offsets()

    def states(self) -> Sequence[int]:
        return range(self.n_states)

    def state_name(self, state: int) -> str:
        return self.names[state]

    def find_state(self, name: str) -> int:
        if name not in self.names:
            raise unknown("state", name, self.names)
        return self.names.index(name)

    def check_open(self, state: int) -> None:
        self.check_states([state])
        if not self.playable[state]:
            raise InputError(f"the agent cannot be put in {self.names[state]}: it is an end")

    def seeded(self, seed: int) -> Self:
        return replace(self, seed=seed) if self.random_rewards and seed != self.seed else self

    def without_choice_of(self, action: str) -> NDArray[np.intp]:
        """The states, ends aside, that do not offer both this action and another."""
        rows = self.transitions
        taken = rows.action == (self.actions.index(action) if action in self.actions else -1)
        both = np.intersect1d(rows.state[taken], rows.state[~taken])
        return np.setdiff1d(np.flatnonzero(self.playable), both)

    def named_rows(self) -> Iterator[tuple[str, str, str, float, float, float]]:
        """The transitions, as a file lists them."""
        for state, action, to, *numbers in zip(
            *(c.tolist() for c in self.transitions), strict=True
        ):
            ahead = "END" if to == END else self.names[to]
            yield self.names[state], self.actions[action], ahead, *numbers

    def _shape(self) -> object:
        return self.names

    def _compile(self) -> OutcomeTable:
        # An end gets one transition of its own, which pays nothing.
        given, idle = len(self.rewards), np.flatnonzero(~self.playable)
        own = idle, 0 * idle, END + 0 * idle, np.ones(len(idle)), 0.0 * idle, 0.0 * idle
        rows = Transitions._make(map(np.concatenate, zip(self.transitions, own, strict=True)))
        order = np.argsort(rows.state, kind="stable")
        rows, edge = rows.take(order), np.minimum(order, given).astype(np.uint32)

        starts = rows.pair_starts()
        counts = np.diff(starts, append=len(edge))
        chance = rows.probability / np.repeat(np.add.reduceat(rows.probability, starts), counts)
        running = chance.cumsum()
        next_state = np.where(rows.next_state == END, rows.state, rows.next_state).astype(np.uint32)
        return OutcomeTable(
            first_pair=firsts(np.bincount(rows.state[starts])),
            playable=self.playable,
            action=rows.action[starts].astype(np.uint32),
            first_outcome=firsts(counts),
            probability=chance,
            cumulative=running - np.repeat((running - chance)[starts], counts),
            next_state=next_state,
            ends=(rows.next_state == END) | ~self.playable[next_state],
            entered=next_state,
            moved=edge,
            reward_index=edge,
            rewards=np.append(self.rewards, 0.0),
            noise=np.append(self.transitions.noise, 0.0) if rows.noise.any() else np.zeros(0),
            whole_noise=self.whole_noise,
            starts=np.flatnonzero(self.start).astype(np.uint32),
            start_cumulative=self.start[self.start > 0].cumsum() / self.start.sum(),
        )

    def _has_ends(self) -> bool:
        ahead = self.transitions.next_state
        return bool(((ahead == END) | ~self.playable[ahead]).any())

    def _senses(self) -> Senses:
        return self.declared

    def _with(self, name: str, value: Any) -> Self:  # noqa: ANN401
        if not name.startswith("reward."):
            return replace(self, **{name: value})
        rows = self.transitions
        paid = np.where(self._rows_of(name.removeprefix("reward.")), value, np.nan)
        # Past the limit, the world could be written to a file but not read back.
        own = np.clip(paid - self._offsets(), -MAX_REWARD, MAX_REWARD)
        reward = np.where(np.isnan(paid), rows.reward, own)
        return replace(self, transitions=rows._replace(reward=reward))

    def _rows_of(self, name: str) -> NDArray[np.bool_]:
        """The transitions into `STATE`, or those of `STATE.ACTION`. Either name may hold dots."""
        rows, parts = self.transitions, name.split(".")
        for cut in range(1, 0 if name in self.names else len(parts)):
            state, action = ".".join(parts[:cut]), ".".join(parts[cut:])
            if state in self.names:
                leaving = rows.state == self.names.index(state)
                legal = {self.actions[n]: n for n in np.unique(rows.action[leaving])}
                if action not in legal:
                    raise unknown("action", action, legal)
                return leaving & (rows.action == legal[action])
        entering = rows.next_state == self.find_state(name)
        if not entering.any():
            raise InputError(f"no transition enters {name}; set reward.{name}.ACTION instead")
        return entering

    def _offsets(self) -> Floats | float:
        if not self.random_rewards:
            return 0.0
        draws = np.random.Generator(np.random.SFC64(self.seed))
        return self.random_rewards * draws.standard_normal(len(self.transitions.state))

    def _pair_name(self, rows: Transitions, row: int) -> str:
        state, action = self.names[rows.state[row]], self.actions[rows.action[row]]
        return f"state {shown(state)}, action {shown(action)}"
