"""Every method, in teaching order."""

from ..worlds.errors import unknown
from .method import Method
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
    )
}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise unknown("agent", name, METHODS)
    return METHODS[name]
