"""What a method declares about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..worlds.settings import MAX_REWARD, Setting
from ..worlds.world import World
from .schedules import Schedule

INITIAL_VALUE = Setting(
    name="initial_value",
    label="initial value",
    help="What every entry of the table holds at first. A high one makes a learner explore.",
    low=-MAX_REWARD,
    high=MAX_REWARD,
    default=0.0,
    live=False,
    folded=True,
)
POLICY = Setting(
    name="policy",
    label="policy",
    help="The policy whose values are sought. A painted one is uniform wherever it is not painted.",
    choices=("uniform", "optimal", "painted"),
    default="uniform",
)
PAINTED = Setting(
    name="policy.STATE",
    label="painted policy",
    help="The actions that the policy takes in that state, each as often as the others.",
    text="actions, joined by +",
    when=("policy", "painted"),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Method:
    name: str
    title: str
    family: str
    summary: str
    formula: str
    """The update rule. `{term|symbol}` marks a symbol that the page ties to a number. It is
    empty where the settings decide it."""
    settings: tuple[Setting, ...]
    advance: Callable[..., None]
    """Its compiled loop."""
    seeks: Literal["optimal", "followed", "policy"]
    """Whose values: the best policy's, the best that explores as it does, or `POLICY`'s."""
    learns_q: bool = True
    """False where it keeps V alone."""
    improves: bool = False
    """Whether it has phases, which evaluate and improve a policy in turn."""
    form: str = ""
    """Tells apart the shapes that one method takes: "", "simulated" or "atari", and then, after
    a space, any preset other than the default."""
    samples: bool = False
    """Whether what it learns is a policy of chances, with its values only there to help."""
    schedules: Mapping[str, Schedule] = field(default_factory=dict)
    """The settings that fall by themselves, until they are given a value."""
    most_steps_counted: int = 0
    """If not 0, its schedules count no more than so many steps for each episode."""

    def __reduce__(self) -> tuple[Callable[..., Method], tuple[object, ...]]:
        """Another process looks it up, and so finds its loop compiled."""
        from .registry import find_method

        return find_method, (self.name, self.form)


@dataclass(frozen=True, eq=False, kw_only=True)
class Learner(Method):
    """A method that learns from experience."""

    backup: str
    """Its backup diagram from the top: `s` and `a` nodes, `…`, then `max`, `mean`, `end` or `λ`."""
    memory: Callable[[Any], tuple] = lambda agent: ()
    """Makes whatever it keeps beside its table."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Approximator(Learner):
    """A learner that keeps weights, from which its table follows."""

    build: Callable[[World, Mapping[str, Any]], Any]
    """Makes its memory. The arrays at the top of that are what it has learned."""
    tabulate: Callable[[Any], None]
    """Writes the whole table, and any policy, from the weights."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Neural(Learner):
    """A learner that runs in torch."""

    build: Callable[..., Any]
    """Makes its arrays."""
    agent: str
    """Its module and its class, which are imported only when it first acts."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Parallel(Neural):
    """One that learns from many environments at once."""

    asynchronous: bool
    """Whether each has a process of its own, so that no two runs come out the same."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Planner(Method):
    """A method that computes from the world's model."""

    formula_over_q: str = ""
    """For one that has the setting `over`."""


def update_formula(entry: str, target: str, rate: str = "{alpha|α}") -> str:
    """The formula of `move_toward`, in a learner's own symbols."""
    old = f"{{old|{entry}}}"
    return f"{{entry|{entry}}} ← {old} + {rate} × ( {target} − {old} )"


def one_step(bootstrap: str) -> str:
    return f"{{reward|r}} + {{gamma|γ}} × {{bootstrap|{bootstrap}}}"
