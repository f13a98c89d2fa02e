"""How far a network is from the examples of `tree_play`."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from zodiac_env.training.search.tree_play import REGRET_STEPS, ROOT_STEPS

ILLEGAL = -1e4
VALUE_WEIGHT = 4.0
BLUNDER = 0.5  # the regret at which an action counts for 1/e of a sound one


def tree_losses(
    logits: Tensor, values: Tensor, examples: Mapping[str, Tensor], regret_weight: float
) -> dict[str, Tensor]:
    coded = examples["policies"].float()
    legal = coded.clamp(max=1)
    wanted = coded.sub_(legal).div_(ROOT_STEPS).square_()
    log_probabilities = logits.add(legal.sub_(1), alpha=-ILLEGAL).log_softmax(1)
    losses = {
        "policy": -torch.dot(wanted.ravel(), log_probabilities.ravel()) / len(logits),
        "value": VALUE_WEIGHT * mse_loss(values, examples["values"]),
    }
    if regret_weight:  # cross-entropy minds a blunder no more than a choice among equals
        soundness = examples["regrets"].float().div_(-REGRET_STEPS * BLUNDER)
        losses["regret"] = -regret_weight * (log_probabilities + soundness).logsumexp(1).mean()
    return losses
