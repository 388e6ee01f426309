"""Every method, in teaching order."""

from ..worlds.errors import unknown
from .tabular.method import Method
from .tabular.q_learning import Q_LEARNING
from .tabular.sarsa import SARSA
from .tabular.td0 import TD0

METHODS = {method.name: method for method in (Q_LEARNING, SARSA, TD0)}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise unknown("agent", name, METHODS)
    return METHODS[name]
