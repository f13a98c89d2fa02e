"""How far a network is from the examples of `tree_play` and of `oracle_play`."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, mse_loss

from zodiac_env.search.oracle import SCALE
from zodiac_env.training.search.tree_play import ROOT_STEPS

ILLEGAL = -1e4
VALUE_WEIGHT = 4.0
ORACLE_WEIGHT = 100.0
SHARPNESS = 20.0  # the understudy need only know which action the policy likes best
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
    logits: Tensor, values: Tensor, foretold: Tensor, imitated: Tensor,
    examples: Mapping[str, Tensor],
) -> dict[str, Tensor]:  # fmt: skip
    """Logits are those of the tried actions. Only their differences count."""
    tried, misses = examples["tried"].float(), foretold - examples["to_come"].float() / SCALE
    errors = logits - examples["gains"].float()
    errors = errors - (tried * errors).sum(1, True) / tried.sum(1, True)
    untried, rarity = ILLEGAL * (1 - tried), examples["rarity"].float()
    liked = (SHARPNESS * logits.detach() + untried).softmax(1)
    return {
        "policy": (examples["weights"].float()[:, None] * tried * errors.square()).mean(),
        "value": (rarity * (values - examples["values"].float()).square()).mean(),
        "oracle": ORACLE_WEIGHT * (misses - COMMON_EXCUSED * misses.mean(1, True)).square().mean(),
        "understudy": cross_entropy(SHARPNESS * imitated + untried, liked),
    }
