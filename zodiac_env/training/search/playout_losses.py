"""How far a network is from the examples of `oracle_play`."""

from collections.abc import Mapping

from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss, softplus

from zodiac_env.search import belief, rollout_policy
from zodiac_env.search.oracle import SCALE

UNTRIED = -1e4
CLOSE = 0.15  # logits; an action that is further behind counts less, as it is rarely played
ORACLE_WEIGHT = 100.0
TEMPERATURE = 0.05  # the rollout policy need only know which action the policy likes best
COMMON_EXCUSED = 0.75  # of an error that all seats share, as it changes nobody's odds


def playout_losses(
    network: nn.Module, logits: Tensor, values: Tensor, examples: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """Logits are those of the tried actions. Only their differences count."""
    counted, errors = examples["tried"].float(), logits - examples["gains"].float()
    losses, liked = {}, logits.detach() + UNTRIED * (1 - counted)
    if "seats" in examples:  # a teacher's play-outs have no oracle
        losses = _helpers_losses(network, liked, examples)
        counted = counted * (1 + ((liked - liked.amax(1, True)) / CLOSE).square()).rsqrt()
    errors = errors - (counted * errors).sum(1, True) / counted.sum(1, True)
    return losses | {
        "policy": (examples["weights"].float()[:, None] * counted * errors.square()).mean(),
        "value": mse_loss(values, examples["values"].float()),
    }


def _helpers_losses(
    network: nn.Module, liked: Tensor, examples: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    oracle, rollout, odds = map(network.get_submodule, ("oracle", rollout_policy.NAME, belief.NAME))
    misses = oracle(examples["seats"].float()) - examples["to_come"].float() / SCALE
    imitated = rollout(examples["classes"], examples["terms"].float())
    imitated = imitated / TEMPERATURE + UNTRIED * (1 - examples["tried"].float())
    return {
        "oracle": ORACLE_WEIGHT * (misses - COMMON_EXCUSED * misses.mean(1, True)).square().mean(),
        "rollout_policy": cross_entropy(imitated, (liked / TEMPERATURE).softmax(1)),
        "belief": softplus(odds(examples["exchanges"])).mean(),
    }
