"""The torch side of `agents.network`, as a policy for MaskablePPO."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from zodiac_env.agents.network import describe_actions
from zodiac_env.core.game import Game

ILLEGAL = -1e9  # finite, so that entropy needs no special case for masked actions
PADDING = 512  # torch prepares bfloat16 products anew for each shape, so rows come in blocks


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


class PerActionNetwork(nn.Module):
    """The same weights judge every legal action, beside a summary of the position."""

    def __init__(self, game: type[Game], hidden: list[int]) -> None:
        super().__init__()
        assert game.action_features is not None
        self.game, (_, context, features), width = game, game.action_features, hidden[0]
        self.summary, self.context = nn.Linear(context, 2 * width), nn.Linear(2 * width, width)
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([features, *hidden]))
        self.actions = nn.Linear(hidden[-1], 1)
        self.critic, self.value = nn.Linear(context, 2 * width), nn.Linear(2 * width, 1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        described = describe_actions(self.game, observations.cpu().numpy())
        contexts, rows, places = (torch.as_tensor(a, device=observations.device) for a in described)
        spare = -len(rows) % PADDING
        owners = nn.functional.pad(places // self.game.actions, (0, spare))
        summaries = self.context(self.summary(contexts).relu_()).index_select(0, owners)
        hidden = self.layers[0](nn.functional.pad(rows, (0, 0, 0, spare))).add_(summaries).relu_()
        for layer in self.layers[1:]:
            hidden = layer(hidden).relu_()
        logits = observations.new_zeros(len(contexts) * self.game.actions)
        logits[places] = self.actions(hidden)[: len(rows), 0].float()
        return logits.view(len(contexts), -1), self.value(self.critic(contexts).relu_())


def make_network(game: Game, hidden: list[int]) -> nn.Module:
    network: FlatNetwork | PerActionNetwork
    if game.action_features is not None:
        network = PerActionNetwork(type(game), hidden)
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
