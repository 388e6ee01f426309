"""The parallel methods' settings, on a world with a table, on a simulation and on Atari."""

from dataclasses import replace
from typing import Any

from ...worlds.cores import CORES
from ...worlds.settings import Setting
from ..deep.agent import advance
from ..deep.methods import BATCH, FREEZE_STEPS, WIDTH
from ..features import ACROSS, FEATURES
from ..method import Parallel, one_step
from ..schedules import Schedule, scheduled_entropy, scheduled_epsilon, scheduled_rate
from ..tabular.pending import one_pending
from ..tabular.traces import LAMBDA
from .parts import new_team

MOST_WORKERS = 16


def _count(name: str, label: str, help: str, high: int, default: int = 1, **more: Any) -> Setting:  # noqa: ANN401
    return Setting(name, label, help, 1, high, default, whole=True, private=True, **more)


WORKERS = _count(
    "workers",
    "workers",
    "The processes that learn at once: by default, one for each core.",
    MOST_WORKERS,
    min(CORES, MOST_WORKERS),
    live=False,
)
PRESET = Setting(
    name="preset",
    label="recipe",
    help="The one that learns soonest on a laptop, or that of the 2017 paper.",
    choices=("fast", "paper"),
    default="fast",
    live=False,
    folded=True,
    private=True,
)
SIZES = {
    setting.name: setting
    for setting in (
        _count("environments", "environments", "How many are stepped together.", 64, live=False),
        _count(
            "n", "rollout steps", "Each one's steps to an update.", 256, live=False, folded=True
        ),
        _count("epochs", "epochs", "How often each step is learned from.", 32, folded=True),
        Setting(
            name="gradient_clip",
            label="gradient clip",
            help="A gradient that is longer than this is shortened to it.",
            low=0.01,
            high=1_000,
            folded=True,
            private=True,
        ),
        Setting(
            name="ratio_clip",
            label="ratio clip",
            help="Past this share, a change in an action's chance earns nothing more.",
            folded=True,
            private=True,
        ),
        replace(
            LAMBDA,
            label="look-ahead",
            help="How far an advantage looks ahead.",
            folded=True,
            private=True,
        ),
        replace(BATCH, private=True),
        replace(FREEZE_STEPS, private=True),
    )
}

RETURN = "{entry|G(s,a)} ← " + one_step("G′")
KINDS = {
    "paac": (
        "PAAC",
        "One actor-critic, many environments stepped together, and one update from them all.",
        "paac:PAAC",
        RETURN,
    ),
    "ppo": (
        "PPO",
        "PAAC's rollouts, each learned from several times, with the policy's change clipped.",
        "ppo:PPO",
        RETURN,
    ),
    "async-q": (
        "Async Q",
        "Q-learning in several processes that share one network. Variety stands in for replay.",
        "asynchronous:AsyncQ",
        "{entry|y(s,a)} ← " + one_step("max Q⁻(s′,·)"),
    ),
    "async-sarsa": (
        "Async SARSA",
        "The same workers, each learning from the action that it really took next.",
        "asynchronous:AsyncSarsa",
        "{entry|y(s,a)} ← " + one_step("Q⁻(s′,a′)"),
    ),
    "async-n-step-q": (
        "Async n-step Q",
        "The same workers, with targets that look to the end of each rollout.",
        "asynchronous:AsyncNStepQ",
        RETURN,
    ),
    "a3c": (
        "A3C",
        "Actor-critics in several processes, which update one network without waiting.",
        "asynchronous:A3C",
        RETURN,
    ),
}


def _method(name: str, form: str, rate: Schedule, exploring: Schedule, **sizes: float) -> Parallel:
    """What it explores by is ε or, for an actor-critic, the entropy bonus."""
    title, summary, agent, formula = KINDS[name]
    samples, together = not name.startswith("async"), "environments" in sizes
    where, _, preset = form.partition(" ")
    settings = (
        *scheduled_rate(rate),
        *(scheduled_entropy if samples else scheduled_epsilon)(exploring),
        *[WORKERS] * (not together),
        *(replace(SIZES[size], default=default) for size, default in sizes.items()),
        *[replace(PRESET, default=preset or "fast")] * (name == "paac"),
        *{"": (FEATURES, ACROSS, WIDTH), "simulated": (WIDTH,), "atari": ()}[where],
    )
    return Parallel(
        name=name,
        form=form,
        title=title,
        family="Parallel learners",
        summary=summary,
        formula=formula,
        backup={"async-q": "a s max", "async-sarsa": "a s a"}.get(name, "a s a … s"),
        settings=settings,
        schedules={"alpha": rate, "entropy" if samples else "epsilon": exploring},
        advance=advance,
        seeks="followed" if name == "async-sarsa" else "optimal",
        learns_q=not samples,
        samples=samples,
        memory=one_pending,
        build=new_team,
        agent=f"parallel.{agent}",
        asynchronous=not together,
    )


def _paper(where: str) -> Parallel:
    rate, bonus = Schedule(0.0224, 0.0224, 1), Schedule(0.02, 0.02, 1)
    return _method("paac", f"{where} paper", rate, bonus, environments=32, n=5, gradient_clip=40)


def _fast() -> Parallel:
    rate, bonus = Schedule(5e-3, 2e-4, 1_200_000), Schedule(0.005, 0.001, 1_000_000)
    method = _method("paac", "atari", rate, bonus, environments=24, n=10, gradient_clip=5)
    return replace(method, agent="parallel.fast:FastPAAC")


def _ppo(form: str, rate: Schedule, bonus: Schedule, **sizes: float) -> Parallel:
    usual = {"environments": 16, "n": 32, "epochs": 4, "batch": 128, "lambda": 0.9}
    return _method("ppo", form, rate, bonus, **usual | sizes, ratio_clip=0.2, gradient_clip=0.5)


def _value_methods(form: str, rate: Schedule, exploring: Schedule, freeze: int) -> list[Parallel]:
    return [
        _method(name, form, rate, exploring, n=5, freeze_steps=freeze, gradient_clip=40)
        for name in ("async-q", "async-sarsa", "async-n-step-q")
    ]


def _small(form: str, steps: int, bonus: Schedule, rate: float, n: int) -> list[Parallel]:
    """Their schedules run for about so many steps. The rate is PAAC's, and n also A3C's."""
    paac = {"environments": 16, "n": n, "gradient_clip": n / 2}
    return [
        _method("paac", form, Schedule(rate, 3e-4, 2 * steps), bonus, **paac),
        _ppo(form, Schedule(1e-3, 2e-4, 2 * steps), bonus),
        *_value_methods(form, Schedule(1e-3, 5e-5, steps), Schedule(1.0, 0.1, steps // 3), 200),
        _method("a3c", form, Schedule(1e-3, 1e-4, steps), bonus, n=n, gradient_clip=40),
    ]


_BONUS = Schedule(0.01, 0.001, 1_000_000)

PARALLEL = _small("", 100_000, Schedule(0.3, 0.003, 100_000), 1e-3, 5)
OTHER_PARALLEL_FORMS = (
    *_small("simulated", 200_000, Schedule(0.03, 0.001, 200_000), 3e-3, 20),
    *map(_paper, ("", "simulated", "atari")),
    _fast(),
    _ppo("atari", Schedule(1e-3, 2e-4, 1_000_000), _BONUS, epochs=3),
    *_value_methods("atari", Schedule(3e-4, 5e-5, 3_000_000), Schedule(1.0, 0.1, 400_000), 2_000),
    _method("a3c", "atari", Schedule(3e-4, 5e-5, 3_000_000), _BONUS, n=10, gradient_clip=40),
)
