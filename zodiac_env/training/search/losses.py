"""How far a network is from the examples of `tree_play` and of `oracle_play`."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

from zodiac_env.search import rollout_policy
from zodiac_env.search.oracle import SCALE
from zodiac_env.training.search.tree_play import ROOT_STEPS

ILLEGAL = -1e4
VALUE_WEIGHT = 4.0
ORACLE_WEIGHT = 100.0
TEMPERATURE = 0.05  # the rollout policy need only know which action the policy likes best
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


def playout_losses(
    logits: Tensor, values: Tensor, examples: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """Logits are those of the tried actions. Only their differences count."""
    tried, errors = examples["tried"].float(), logits - examples["gains"].float()
    errors = errors - (tried * errors).sum(1, True) / tried.sum(1, True)
    return {
        "policy": (examples["weights"].float()[:, None] * tried * errors.square()).mean(),
        "value": (
            examples["rarity"].float() * (values - examples["values"].float()).square()
        ).mean(),
    }


def oracle_losses(
    network: nn.Module, logits: Tensor, examples: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    oracle, rollout = map(network.get_submodule, ("oracle", rollout_policy.NAME))
    misses = oracle(examples["seats"].float()) - examples["to_come"].float() / SCALE
    imitated = rollout(examples["classes"], examples["terms"].float())
    untried = ILLEGAL * (1 - examples["tried"].float())
    liked = (logits.detach() / TEMPERATURE + untried).softmax(1)
    return {
        "oracle": ORACLE_WEIGHT * (misses - COMMON_EXCUSED * misses.mean(1, True)).square().mean(),
        "rollout_policy": cross_entropy(imitated / TEMPERATURE + untried, liked),
    }
