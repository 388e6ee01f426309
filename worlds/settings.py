"""How a setting is declared. Controls, validation, `--set` and the reference all read this."""

from dataclasses import dataclass

from .errors import InputError, shown


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    low: float
    high: float
    default: float | None
    """None where the default follows from something else; `help` says what."""
    symbol: str = ""
    whole: bool = False
    live: bool = True
    """Whether it can change mid-run. Changing any other begins a new run."""
    folded: bool = False
    """Whether the page keeps it under "More settings"."""

    @property
    def range(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} from {self.low:,.0f} to {self.high:,.0f}"

    def check(self, value: object) -> float:
        """The value, which may be typed text, as a number in range."""
        try:
            number = float(str(value).replace("−", "-"))
        except ValueError:
            raise InputError(f"{self.name} must be {self.range}, not {shown(value)}") from None
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            raise InputError(f"{self.name} must be {self.range}, not {number:.15g}")
        return int(number) if self.whole else number


MAX_REWARD = 1e9


def reward_setting(name: str, label: str, help: str, default: float | None = None) -> Setting:
    return Setting(name, label, help, -MAX_REWARD, MAX_REWARD, default)


GAMMA = Setting(
    name="gamma",
    symbol="γ",
    label="discount",
    help="What a reward one step later is worth now.",
    low=0,
    high=1,
    default=0.9,
)
MAX_STEPS = Setting(
    name="max_steps",
    label="step limit",
    help="An episode is cut after this many steps; by default, 100 for each state.",
    low=1,
    high=1e12,
    default=None,
    whole=True,
    folded=True,
)

# These two belong to the learners. They are declared here because a world may suggest values.
ALPHA = Setting(
    name="alpha",
    symbol="α",
    label="learning rate",
    help="How far an update moves a value toward its target.",
    low=0,
    high=1,
    default=0.1,
)
EPSILON = Setting(
    name="epsilon",
    symbol="ε",
    label="exploration",
    help="The chance of a random action in place of the best one.",
    low=0,
    high=1,
    default=0.1,
)
