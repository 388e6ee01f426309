"""What a tabular method declares about itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...worlds.settings import MAX_REWARD, Setting
from .loop import Advance

INITIAL_VALUE = Setting(
    name="initial_value",
    label="initial value",
    help="What every entry of the table holds before learning.",
    low=-MAX_REWARD,
    high=MAX_REWARD,
    default=0.0,
    live=False,
    folded=True,
)


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    formula: str
    """The update rule. `{term|symbol}` marks a symbol that the page replaces with a number."""
    settings: tuple[Setting, ...]
    advance: Advance
    off_policy: bool = False
    """Whether it learns the greedy policy's values, in place of those of the policy it follows."""
    learns_q: bool = True
    """False where it learns V alone."""

    def followed_epsilon(self, settings: Mapping[str, float]) -> float:
        """The share of its actions that are random: all of them, where it has no ε."""
        return settings.get("epsilon", 1.0)

    def target_epsilon(self, settings: Mapping[str, float]) -> float:
        """It should converge to the values of the best ε-greedy policy with this ε."""
        return 0.0 if self.off_policy else self.followed_epsilon(settings)


def one_step_formula(entry: str, bootstrap: str) -> str:
    """The formula of `move_toward`, in a method's own symbols."""
    old = f"{{old|{entry}}}"
    target = f"{{reward|r}} + {{gamma|γ}} × {{bootstrap|{bootstrap}}}"
    return f"{{entry|{entry}}} ← {old} + {{alpha|α}} × ( {target} − {old} )"
