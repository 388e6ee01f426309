"""The neural methods' settings and descriptions. Reading them must not wait for torch."""

from dataclasses import replace

from ...worlds.settings import Setting
from ..features import ACROSS, FEATURES
from ..gradients.actor_critic import ACTOR_CRITIC
from ..gradients.ladder import ADVANTAGE, BATCH_EPISODES, FADE, WEIGHT
from ..gradients.reinforce import REINFORCE
from ..method import Approximator, Neural
from ..schedules import Schedule, scheduled_entropy, scheduled_epsilon, scheduled_setting
from ..tabular.n_step_sarsa import N
from ..tabular.pending import one_pending
from .agent import advance
from .parts import LARGEST_BATCH, new_policy_parts, new_value_parts


def _switch(name: str, label: str, help: str, default: str, **more: bool) -> Setting:
    choices = (default, "off" if default == "on" else "on")
    return Setting(name, label, help, choices=choices, default=default, **more)  # pyright: ignore


def _count(name: str, label: str, help: str, default: int, high: int, live: bool = True) -> Setting:
    return Setting(name, label, help, 1, high, default, whole=True, live=live, folded=True)


REPLAY = _switch(
    "replay", "replay", "Off, each update learns only from the steps since the last one.", "on"
)
TARGET = _switch(
    "target", "target network", "Off, targets come from the network that is being trained.", "on"
)
DOUBLE = _switch(
    "double",
    "double Q",
    "The online network picks the next action, and the target network values it.",
    "off",
    folded=True,
    private=True,
)
DOUBLE_ON_TABLES = replace(DOUBLE, default="on")
"""At a γ near 1, the maximum's bias can make a loop that never ends look best."""
DUELING = _switch(
    "dueling",
    "dueling head",
    "The network puts Q together from V(s) and each action's advantage.",
    "off",
    folded=True,
    live=False,
)
STEPS_AHEAD = replace(N, high=32, default=1, private=True)
WIDTH = _count("width", "units a layer", "The size of each hidden layer.", 64, 512, live=False)
BUFFER = _count(
    "buffer",
    "buffer size",
    "How many transitions are kept, up to 24 MB of them.",
    100_000,
    500_000,
    live=False,
)
BATCH = _count("batch", "batch size", "The transitions in one gradient step.", 64, LARGEST_BATCH)
UPDATE_EVERY = _count(
    "update_every", "update every", "The steps between gradient steps.", 2, LARGEST_BATCH
)
FREEZE_STEPS = _count(
    "freeze_steps", "freeze every", "The steps between copies to the target network.", 200, 10**9
)
WARM_UP = _count("warm_up", "warm-up steps", "The steps before the first update.", 64, 10**9)
GATHER = replace(
    _count("gather", "steps a round", "The steps gathered between regressions.", 100, 10**9),
    folded=False,
)
REGRESS = _count("regress", "regression steps", "The gradient steps of a regression.", 50, 2_000)


def _value_methods(
    rate: Schedule, exploring: Schedule, double: Setting, *inputs: Setting
) -> tuple[Neural, Neural]:
    shared = (
        *scheduled_setting("alpha", "α", "learning rate", "Adam's step size.", rate, 0.001),
        *scheduled_epsilon(exploring),
        *(*inputs, WIDTH, BUFFER, BATCH),
    )
    dqn = Neural(
        name="dqn",
        title="DQN",
        family="Neural networks",
        summary="Q-learning with a network, steadied by a replay buffer and a frozen target.",
        formula="",
        backup="a s max",
        settings=(
            *(*shared, REPLAY, TARGET, double, DUELING),
            *(STEPS_AHEAD, UPDATE_EVERY, FREEZE_STEPS, WARM_UP),
        ),
        schedules={"alpha": rate, "epsilon": exploring},
        advance=advance,
        seeks="optimal",
        memory=one_pending,
        build=new_value_parts,
        agent="deep.dqn:DQN",
    )
    return dqn, replace(
        dqn,
        name="fitted-q",
        title="Fitted Q",
        summary="Gathers a batch, freezes its targets, fits a network to them, and repeats.",
        settings=(*shared, GATHER, REGRESS),
        agent="deep.fitted_q:FittedQ",
    )


SOFTNESS = Schedule(0.05, 0.001, 200_000)


def _over_a_network(method: Approximator, rung: Setting, rate: Schedule, agent: str) -> Neural:
    alpha = scheduled_setting("alpha", "α", "learning rate", "Adam's step size.", rate, 0.003)
    return Neural(
        **{name: getattr(method, name) for name in ("name", "title", "family", "summary")},
        formula=method.formula,
        backup=method.backup,
        settings=(rung, *alpha, BATCH_EPISODES, FADE, *scheduled_entropy(SOFTNESS), WIDTH),
        schedules={"alpha": rate, "entropy": SOFTNESS},
        advance=advance,
        seeks="optimal",
        learns_q=False,
        samples=True,
        memory=one_pending,
        build=new_policy_parts,
        agent=f"deep.policy_gradient:{agent}",
    )


DQN, FITTED_Q = _value_methods(
    Schedule(0.002, 0.0001, 20_000), Schedule(1.0, 0.1, 30_000), DOUBLE_ON_TABLES, FEATURES, ACROSS
)
_FORMS = (
    *_value_methods(Schedule(0.002, 0.00005, 80_000), Schedule(1.0, 0.02, 20_000), DOUBLE),
    _over_a_network(REINFORCE, WEIGHT, Schedule(0.005, 0.0005, 400_000), "Reinforce"),
    _over_a_network(ACTOR_CRITIC, ADVANTAGE, Schedule(0.005, 0.0005, 400_000), "ActorCritic"),
)
ON_SIMULATORS = tuple(replace(method, form="simulated") for method in _FORMS)
"""The forms that these methods take on a world with no table."""
