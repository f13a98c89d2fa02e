"""The torch side of `agents.network`, as a policy for MaskablePPO."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from zodiac_env.core.game import Game, Items

ILLEGAL = -1e9  # finite, so that entropy needs no special case for masked actions
CONTEXT = 64


class FlatNetwork(nn.Module):
    def __init__(self, inputs: int, hidden: list[int], actions: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([inputs, *hidden]))
        self.actions = nn.Linear(hidden[-1], actions)
        self.value = nn.Linear(hidden[-1], 1)

    def forward(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        for layer in self.layers:
            hidden = layer(hidden).relu_()
        return self.actions(hidden), self.value(hidden)


class ItemNetwork(nn.Module):
    """The same weights judge every item, beside a summary of the whole position."""

    inputs: Tensor
    shared: Tensor

    def __init__(self, items: Items, hidden: list[int], actions: int) -> None:
        super().__init__()
        self.register_buffer("inputs", torch.as_tensor(items.inputs), persistent=False)
        self.register_buffer("shared", torch.as_tensor(items.shared), persistent=False)
        count, features = items.inputs.shape
        widths = [features, *hidden]
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(widths))
        self.summaries = nn.ModuleList(nn.Linear(len(items.shared) + w, CONTEXT) for w in widths)
        self.contexts = nn.ModuleList(nn.Linear(CONTEXT, width) for width in hidden)
        self.actions = nn.Linear(hidden[-1], actions // count)
        self.value = nn.Linear(CONTEXT, 1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = nn.functional.pad(observations, (0, 1))[:, self.inputs]
        shared = observations[:, self.shared]
        for index, summary in enumerate(self.summaries):
            context = summary(torch.cat([shared, hidden.mean(1)], 1)).relu_()
            if index < len(self.layers):
                hidden = (
                    self.layers[index](hidden) + self.contexts[index](context)[:, None]
                ).relu_()
        return self.actions(hidden).transpose(1, 2).flatten(1), self.value(context)


def make_network(game: Game, hidden: list[int]) -> nn.Module:
    network: FlatNetwork | ItemNetwork
    if game.items is not None:
        network = ItemNetwork(game.items, hidden, game.actions)
    else:
        network = FlatNetwork(game.observation.size, hidden, game.actions)
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            gain = 0.01 if layer is network.actions else 0.3 if layer is network.value else 2**0.5
            nn.init.orthogonal_(layer.weight, gain)
            nn.init.zeros_(layer.bias)
    return network


class LeanPolicy(MaskableActorCriticPolicy):
    """One `log_softmax` serves the mask, the sample and the entropy.

    It also skips torch's distribution objects, whose simplex check fails on extreme logits.
    """

    def __init__(self, *spaces: Any, network: nn.Module, bfloat16: bool = False) -> None:
        self._given = [network]  # in a list, since a module cannot hold another before __init__
        self._half_precision = bfloat16
        super().__init__(*spaces)

    def _build(self, lr_schedule: Any) -> None:
        self.network = self._given.pop()
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def judge(self, observations: Tensor, masks: Any = None) -> tuple[Tensor, Tensor]:
        """Log probabilities and values."""
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._half_precision):
            logits, values = self.network(observations)
        logits = logits.float()
        if masks is not None:
            allowed = torch.as_tensor(masks, device=self.device).reshape(logits.shape).float()
            logits = logits + (1 - allowed) * ILLEGAL
        return logits.log_softmax(1), values.float()

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self.judge(obs, action_masks)
        if deterministic:
            actions = log_probabilities.argmax(1, keepdim=True)
        else:
            totals = _probabilities(log_probabilities).cumsum(1)
            drawn = (1 - torch.rand_like(values)) * totals[:, -1:]
            actions = torch.searchsorted(totals, drawn)
        return actions[:, 0], values, log_probabilities.gather(1, actions)[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self.judge(obs, action_masks)
        entropy = -(_probabilities(log_probabilities) * log_probabilities).sum(1)
        return values, log_probabilities.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: Any) -> Tensor:
        return self.judge(obs)[1]


def _probabilities(log_probabilities: Tensor) -> Tensor:
    """`exp` of very low numbers takes a slow path, which softmax's own kernel avoids."""
    return log_probabilities.softmax(1)
