"""How far a network is from the examples of `tree_play` and of `oracle_play`."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from zodiac_env.search.oracle import SCALE
from zodiac_env.search.playouts import LOGIT
from zodiac_env.training.search.tree_play import ROOT_STEPS

ILLEGAL = -1e4
VALUE_WEIGHT = 4.0
ORACLE_WEIGHT = 100.0
COMMON_EXCUSED = 0.75  # of an error that all seats share, as it changes nobody's odds


def tree_losses(
    logits: Tensor, values: Tensor, examples: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    coded = examples["policies"].float()
    legal = coded.clamp(max=1)
    wanted = coded.sub_(legal).div_(ROOT_STEPS).square_()
    log_probabilities = logits.add(legal.sub_(1), alpha=-ILLEGAL).log_softmax(1)
    return {
        "policy": -torch.dot(wanted.ravel(), log_probabilities.ravel()) / len(logits),
        "value": VALUE_WEIGHT * mse_loss(values, examples["values"]),
    }


def oracle_losses(
    logits: Tensor, values: Tensor, foretold: Tensor, examples: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """Only differences between one position's actions count, so its mean error is taken off."""
    weights, misses = examples["weights"], foretold - examples["to_come"] / SCALE
    errors = logits.gather(1, examples["actions"].long()) - examples["merits"] / LOGIT
    errors = errors - (weights * errors).sum(1, keepdim=True)
    return {
        "policy": (weights * errors.square()).sum(1).mean(),
        "value": mse_loss(values, examples["values"]),
        "oracle": ORACLE_WEIGHT * (misses - COMMON_EXCUSED * misses.mean(1, True)).square().mean(),
    }
