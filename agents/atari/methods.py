"""The two presets of `dqn` on Atari, and their settings."""

from dataclasses import replace

from ...worlds.settings import Setting
from ..deep.methods import BATCH, BUFFER, DQN, UPDATE_EVERY, WARM_UP
from ..method import Neural, one_step
from ..schedules import Schedule, scheduled_epsilon, scheduled_rate
from ..tabular.traces import LAMBDA
from .parts import new_atari_parts

PRESET = Setting(
    name="preset",
    label="recipe",
    help="The one that learns soonest on a laptop, or that of the 2015 paper, which takes days.",
    choices=("fast", "nature"),
    default="fast",
    live=False,
    private=True,
)
GAP = Setting(
    name="gap",
    symbol="κ",
    label="action gap",
    help="A target is lowered by this share of how much worse its action seems than the best.",
    high=0.95,
    default=0.5,
    folded=True,
)
GAMES = replace(
    WARM_UP,
    name="games",
    label="games at once",
    help="How many consoles it trains on.",
    high=64,
    live=False,
)
FREEZE_UPDATES = replace(
    WARM_UP,
    name="freeze_updates",
    label="freeze every",
    help="The gradient steps between copies to the target network.",
    default=10_000,
)
GAMMAS = {"fast": 0.98, "nature": 0.99, "paper": 0.99}
FORMULAS = {
    "nature": "{entry|y(s,a)} ← " + one_step("max Q⁻(s′,·)"),
    "fast": "{entry|y(s,a)} ← {reward|Gλ} − {gamma|κ} × {bootstrap|(max Q(s,·) − Q(s,a))}",
}
DIFFERENCES = (
    "Frames are 42×40, not 84×84. The input is the newest one less the usual frame, and the three "
    "changes between the last four.",
    "The network has a fifteenth of the weights: two convolutions, where each feature is, and two "
    "layers of 128 normalised units.",
    "Its head is dueling, and shares what it learns between actions that push the same way.",
    "There is no target network. Each slot of the buffer keeps the V last seen for it.",
    "The target is a λ-return over up to 16 steps, lowered by a share of the action's gap.",
    "Slots with larger errors are replayed more often, from a fortieth of the buffer.",
    "SOAP, which is Adam along each layer's principal axes, replaces RMSProp, and its α falls.",
    "γ is 0.98, and ε falls much sooner.",
    "An average of the recent weights plays, in 32 games at once.",
)


def _preset(
    name: str, agent: str, rate: Schedule, exploring: Schedule, *own: Setting, **sizes: int
) -> Neural:
    shared = (
        replace(
            BUFFER,
            help="How many frames are kept. A change empties it.",
            low=1_000,
            high=10**7,
            live=True,
        ),
        *(GAMES, BATCH, UPDATE_EVERY, replace(WARM_UP, low=256)),
    )
    return replace(
        DQN,
        form=f"atari {name}".removesuffix(" fast"),
        formula=FORMULAS[name],
        settings=(
            replace(PRESET, default=name),
            *scheduled_rate(rate),
            *scheduled_epsilon(exploring),
            *own,
            *(replace(each, default=sizes[each.name], private=True) for each in shared),
        ),
        schedules={"alpha": rate, "epsilon": exploring},
        build=new_atari_parts,
        agent=agent,
    )


ON_ATARI = (
    _preset(
        "fast",
        "atari.fast:FastDQN",
        Schedule(6e-3, 2e-4, 360_000),
        Schedule(1.0, 0.01, 100_000),
        replace(
            LAMBDA, help="How far a target looks ahead.", default=0.88, folded=True, private=True
        ),
        GAP,
        buffer=25_000,
        games=32,
        batch=128,
        update_every=32,
        warm_up=1_600,
    ),
    _preset(
        "nature",
        "atari.nature:NatureDQN",
        Schedule(2.5e-4, 2.5e-4, 1),
        Schedule(1.0, 0.1, 1_000_000),
        FREEZE_UPDATES,
        buffer=1_000_000,
        games=4,
        batch=32,
        update_every=4,
        warm_up=50_000,
    ),
)
