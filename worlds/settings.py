"""How a setting is declared. Controls, validation, `--set` and the reference all read this."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from keyword import iskeyword
from typing import Any

from .errors import InputError, shown, unknown


@dataclass(frozen=True, eq=False)
class Setting:
    name: str
    """With a dot, as in `reward.STATE`, it stands for a whole family."""
    label: str
    help: str
    low: float = 0
    high: float = 1
    default: float | str | None = None
    """None where the default follows from something else; `help` says what."""
    symbol: str = ""
    whole: bool = False
    choices: tuple[str, ...] = ()
    """The words that it takes, where it is no number."""
    text: str = ""
    """What it takes, where that is neither a number nor a choice."""
    when: tuple[str, ...] = ()
    """A choice, and those of its values under which this setting applies."""
    live: bool = True
    """Whether it can change mid-run. Changing any other begins a new run."""
    folded: bool = False
    """Whether the page keeps it under "More settings"."""
    private: bool = False
    """Whether it only shares its name with other methods' settings: no value carries over."""
    reach: float | None = None
    """Where its slider stops, if that is short of `high`."""

    @property
    def range(self) -> str:
        if self.choices or self.text:
            return self.text or f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} from {self.low:,.15g} to {self.high:,.15g}"

    def check(self, value: object) -> Any:  # noqa: ANN401
        """The value, which may be typed text, as a number in range or one of the choices."""
        typed = str(value).strip()
        if self.text:
            return typed
        if self.choices:
            if (word := typed.lower().replace("_", "-")) not in self.choices:
                raise InputError(f"{self.name} must be {self.range}, not {shown(value)}")
            return word
        try:
            number = float(typed.replace("−", "-"))
        except ValueError:
            raise InputError(f"{self.name} must be {self.range}, not {shown(value)}") from None
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            raise InputError(f"{self.name} must be {self.range}, not {number:.15g}")
        return int(number) if self.whole else number


def filled[T: tuple](fields: T, settings: Iterable[Setting], values: Mapping[str, Any]) -> T:
    """A named tuple for compiled code, in which each field named after a setting has its value."""
    present: Any = fields
    numbers = {
        name: setting.choices.index(values[setting.name])
        if setting.choices
        else kind(values[setting.name])
        for name, setting, kind in _fields_to_fill(type(fields), tuple(settings))
    }
    return present._replace(**numbers) if numbers else fields


@cache
def _fields_to_fill(kind: type, settings: tuple[Setting, ...]) -> list[tuple[str, Setting, type]]:
    types = getattr(kind, "__annotations__", {})
    named = ((setting.name + "_" * iskeyword(setting.name), setting) for setting in settings)
    return [(name, setting, types[name]) for name, setting in named if name in types]


def find_setting(name: str, settings: Iterable[Setting]) -> Setting:
    """The declaration of this name, or of its family."""
    by_name = {setting.name: setting for setting in settings}
    for declared, setting in by_name.items():
        if name.partition(".")[:2] == declared.partition(".")[:2]:
            return setting
    raise unknown("setting", name, by_name)


MAX_REWARD = 1e9


def reward_setting(name: str, label: str, help: str, default: float | None = None) -> Setting:
    return Setting(name, label, help, -MAX_REWARD, MAX_REWARD, default)


GAMMA = Setting(
    name="gamma",
    symbol="γ",
    label="discount",
    help="What a reward one step later is worth now.",
    default=0.9,
)
MAX_STEPS = Setting(
    name="max_steps",
    label="step limit",
    help="An episode is cut after this many steps: by default, 100 for each state. "
    "A world with no end has no limit by default.",
    low=1,
    high=1e12,
    default=None,
    whole=True,
    folded=True,
)

SEED = Setting(
    name="seed",
    label="seed",
    help="Fixes every random choice, so that the same seed gives the same run.",
    high=10**15 - 1,
    default=0,
    whole=True,
    live=False,
    folded=True,
)

# These belong to the learners. They are declared here because a world may suggest values.
ALPHA = Setting(
    name="alpha",
    symbol="α",
    label="learning rate",
    help="How far an update moves a value toward its target.",
    default=0.1,
    when=("step_size", "constant"),
)
STEP_SIZE = Setting(
    name="step_size",
    label="step size",
    help="The constant α, or 1/k at an entry's k-th update, which averages its targets.",
    choices=("constant", "1/k"),
    default="constant",
    folded=True,
)
EPSILON = Setting(
    name="epsilon",
    symbol="ε",
    label="exploration",
    help="The chance of a random action in place of the best one.",
    default=0.1,
    when=("exploration", "epsilon-greedy", "decaying"),
)
SUGGESTIBLE = (ALPHA, STEP_SIZE, EPSILON)
