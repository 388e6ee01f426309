"""The losses, with one number for each step. Only the network's outputs carry a gradient."""

import torch
from torch import Tensor

VALUE_WEIGHT = 0.25


def q_loss(q: Tensor, actions: Tensor, targets: Tensor) -> Tensor:
    """(y − Q(s,a))²"""
    return (targets - _taken(q, actions)).square()


def actor_critic_loss(
    preferences: Tensor,
    values: Tensor,
    actions: Tensor,
    returns: Tensor,
    bonus: float,
    value_weight: float = VALUE_WEIGHT,
) -> Tensor:
    """−(G − V) log π(a|s) − β H(π) + c (G − V)², where c is the value weight."""
    log_chances, advantages = preferences.log_softmax(1), returns - values
    gain = advantages.detach() * _taken(log_chances, actions) + bonus * entropy(log_chances)
    return value_weight * advantages.square() - gain


def clipped_loss(
    preferences: Tensor,
    values: Tensor,
    actions: Tensor,
    returns: Tensor,
    advantages: Tensor,
    old_chances: Tensor,
    bonus: float,
    clip: float,
) -> Tensor:
    """−min(ρA, clip(ρ) A) − β H(π) + ¼ (G − V)², where ρ is π(a|s) over what it was."""
    log_chances = preferences.log_softmax(1)
    ratio = _taken(log_chances, actions).exp() / old_chances
    gain = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)
    return VALUE_WEIGHT * (returns - values).square() - gain - bonus * entropy(log_chances)


def entropy(log_chances: Tensor) -> Tensor:
    return -(log_chances.exp() * log_chances.clamp(min=-100)).sum(1)  # an illegal action's is −∞


def _taken(by_action: Tensor, actions: Tensor) -> Tensor:
    return by_action.gather(1, actions[:, None])[:, 0]
