"""Semi-gradient TD(0), on or off policy (Sutton and Barto, 9.3 and 11.1).

Features, bootstrapping and off-policy steps together can make it diverge, as on `baird`.
"""

from functools import partial

from numpy.random import Generator

from ...worlds.settings import Setting
from ..compiled import entry_point, kernel, span
from ..method import PAINTED, POLICY, Approximator, one_step, update_formula
from ..schedules import Schedule
from ..tabular.exploration import Choice, follow_policy
from ..tabular.loop import Job, nothing_to_flush, run_loop
from ..tabular.tables import NONE, Settings, Tables, Transition, latest_note
from .weights import LINEAR, Linear, descend, new_weights, scheduled_alpha, weighted_sum

RATE = Schedule(0.1, 0.002, 200_000)
"""Lower than for control, since ρ multiplies it."""
OFF_POLICY = Setting(
    name="off_policy",
    label="off policy",
    help="The chance of an action that the policy never takes. Updates are weighted by ρ, the "
    "policy's chance of the action over the agent's.",
    high=0.99,
    default=0.0,
)


@kernel
def act(agent: Tables[Linear], settings: Settings, state: int, rng: Generator) -> Choice:
    chance = _chance_of_straying(agent, state)
    if chance == 0 or rng.random() >= chance:
        return follow_policy(agent, settings, state, rng)
    first, stop = span(agent.first_pair, state)
    while True:
        pair = first + int(rng.random() * (stop - first))
        if agent.policy[pair] == 0:
            return Choice(pair, True)


@kernel
def learn(agent: Tables[Linear], settings: Settings, step: Transition, rng: Generator) -> None:
    chance = _chance_of_straying(agent, step.state)
    ratio = 1.0 if chance == 0 else (agent.policy[step.pair] > 0) / (1 - chance)
    bootstrap = weighted_sum(agent.memory.basis.features, step.next_state, agent.memory.weights, 0)
    descend(agent, settings, step, step.state, 0, bootstrap, NONE, ratio)
    latest_note(agent).trace = ratio


@kernel
def _chance_of_straying(agent: Tables[Linear], state: int) -> float:
    first, stop = span(agent.first_pair, state)
    for pair in range(first, stop if agent.memory.off_policy else first):
        if agent.policy[pair] == 0:
            return agent.memory.off_policy
    return 0.0


@entry_point
def advance(job: Job, agent_rng: Generator, world_rng: Generator) -> None:
    run_loop(act, learn, nothing_to_flush, job, agent_rng, world_rng)


def tabulate(agent: Tables[Linear]) -> None:
    agent.values[:] = agent.memory.basis.features.matrix @ agent.memory.weights[:, 0]


LINEAR_TD = Approximator(
    name="linear-td",
    title="Linear TD",
    family="Linear features",
    summary="Learns a given policy's values as sums of weighted features, on policy or off it.",
    formula=update_formula("V(s)", one_step("V(s′)"), "{alpha|α} × {trace|ρ}"),
    backup="s a s",
    settings=(*scheduled_alpha(RATE), *LINEAR, POLICY, PAINTED, OFF_POLICY),
    schedules={"alpha": RATE},
    advance=advance,
    seeks="policy",
    learns_q=False,
    build=partial(new_weights, rate=RATE, columns=1),
    tabulate=tabulate,
)
