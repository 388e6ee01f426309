"""The latest step, worked out for a class: what learners and planners both have to show."""

from dataclasses import dataclass, field

from ...worlds.world import World


@dataclass(frozen=True)
class Entry:
    """A place in the table, and in the picture."""

    state: int
    slot: int | None = None
    """Which of the state's actions; None for the whole state."""


@dataclass(frozen=True)
class Update:
    symbol: str
    argument: str
    """With the symbol, the entry as it is written: `Q` and `2,W`."""
    written: Entry
    read: list[Entry]
    entered: int | None
    """The cell that paid the reward."""
    terms: dict[str, float | None]
    """By their names in the method's formula, and the `result`. None is withheld."""


@dataclass(frozen=True)
class LastMove:
    state: int
    slot: int
    moved: int
    """A grid's direction, which a slip changes, or a graph's edge."""
    entered: int
    next_state: int
    reward: float
    ended: bool


@dataclass(frozen=True)
class Working:
    story: str
    tags: list[tuple[str, bool]] = field(default_factory=list)
    """Each word, and whether chance had a hand in it."""
    updates: list[Update] = field(default_factory=list)
    aside: str = ""
    """What is special to the method: a return being summed, traces, replays."""
    move: LastMove | None = None


def entry_of(world: World, index: int, is_pair: bool) -> tuple[Entry, str]:
    """An index into the table as an entry, and as the argument of Q or V."""
    if not is_pair:
        return Entry(index), world.state_name(index)
    table = world.table
    state = table.state_of(index)
    name = world.state_name(state)
    argument = f"({name})" if "," in name else name
    entry = Entry(state, index - int(table.first_pair[state]))
    return entry, f"{argument},{world.action_names[table.action[index]]}"


def number(value: float, bracket: bool = False) -> str:
    """Four digits and a true minus sign; after an operator, a negative number wants brackets."""
    text = f"{value + 0:.4g}" if abs(value) < 1e4 or abs(value) >= 1e7 else f"{value:.0f}"
    text = text.replace("-", "−")
    return f"({text})" if bracket and value < 0 else text
