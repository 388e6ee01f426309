"""Every method, in teaching order."""

from ..worlds.errors import unknown
from .atari.methods import ON_ATARI
from .deep.methods import DQN, FITTED_Q, ON_SIMULATORS
from .gradients.actor_critic import ACTOR_CRITIC
from .gradients.reinforce import REINFORCE
from .linear.linear_q import LINEAR_Q
from .linear.linear_sarsa import LINEAR_SARSA
from .linear.linear_td import LINEAR_TD
from .method import Method
from .parallel.methods import OTHER_PARALLEL_FORMS, PARALLEL
from .planning.policy_evaluation import POLICY_EVALUATION
from .planning.policy_iteration import POLICY_ITERATION
from .planning.q_iteration import Q_ITERATION
from .planning.value_iteration import VALUE_ITERATION
from .tabular.double_q import DOUBLE_Q
from .tabular.dyna_q import DYNA_Q
from .tabular.dyna_q_plus import DYNA_Q_PLUS
from .tabular.expected_sarsa import EXPECTED_SARSA
from .tabular.mc_control import MC_CONTROL
from .tabular.mc_prediction import MC_PREDICTION
from .tabular.n_step_sarsa import N_STEP_SARSA
from .tabular.q_lambda import Q_LAMBDA
from .tabular.q_learning import Q_LEARNING
from .tabular.sarsa import SARSA
from .tabular.sarsa_lambda import SARSA_LAMBDA
from .tabular.td0 import TD0
from .tabular.td_lambda import TD_LAMBDA

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        Q_LEARNING,
        SARSA,
        EXPECTED_SARSA,
        DOUBLE_Q,
        TD0,
        MC_PREDICTION,
        MC_CONTROL,
        N_STEP_SARSA,
        TD_LAMBDA,
        SARSA_LAMBDA,
        Q_LAMBDA,
        DYNA_Q,
        DYNA_Q_PLUS,
        POLICY_EVALUATION,
        POLICY_ITERATION,
        VALUE_ITERATION,
        Q_ITERATION,
        LINEAR_Q,
        LINEAR_SARSA,
        LINEAR_TD,
        FITTED_Q,
        DQN,
        REINFORCE,
        ACTOR_CRITIC,
        *PARALLEL,
    )
}
OTHER_FORMS = (*ON_SIMULATORS, *ON_ATARI, *OTHER_PARALLEL_FORMS)


def find_method(name: str, form: str = "") -> Method:
    """In that form, if it has it."""
    if name not in METHODS:
        raise unknown("agent", name, METHODS)
    return next((m for m in OTHER_FORMS if (m.name, m.form) == (name, form)), METHODS[name])
