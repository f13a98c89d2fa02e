"""The torch side of the three small networks that only play-outs use."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from zodiac_env.core.game import Game
from zodiac_env.search import belief, rollout_policy
from zodiac_env.search.oracle import HIDDEN as ORACLE_HIDDEN
from zodiac_env.training.networks import PerActionNetwork


class OracleNetwork(nn.Module):
    """The torch side of `search.oracle`."""

    def __init__(self, features: int) -> None:
        super().__init__()
        sizes = pairwise([features, *ORACLE_HIDDEN])
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in sizes)
        self.value = nn.Linear(ORACLE_HIDDEN[-1], 1)

    def forward(self, hidden: Tensor) -> Tensor:
        for layer in self.layers:
            hidden = layer(hidden).relu()
        return self.value(hidden).squeeze(-1)


class RolloutNetwork(nn.Module):
    """The torch side of `search.rollout_policy`."""

    def __init__(self, classes: int, terms: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(classes, terms))
        self.bias = nn.Parameter(torch.zeros(classes))

    def forward(self, classes: Tensor, terms: Tensor) -> Tensor:
        own, biases = (p.index_select(0, classes.long().ravel()) for p in (self.weight, self.bias))
        return (own.view(terms.shape) * terms).sum(-1) + biases.view(classes.shape)


class BeliefNetwork(nn.Module):
    """The torch side of `search.belief`."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(classes))

    def forward(self, exchanges: Tensor) -> Tensor:
        """The log odds of each deal with two cards exchanged, against the deal as it is."""
        own = self.weight.index_select(0, exchanges.long().ravel()).view(exchanges.shape)
        return belief.SCALE * (own @ own.new_tensor([1, 1, -1, -1]))


def add_playout_networks(network: nn.Module, game: Game) -> None:
    """In a game that the search method learns by play-outs."""
    if isinstance(network, PerActionNetwork):
        network.start_gently()
    if (seen := game.oracle_features) and (quick := game.rollout_features):
        network.add_module("oracle", OracleNetwork(seen.features))
        network.add_module(rollout_policy.NAME, RolloutNetwork(quick.classes, quick.terms))
        network.add_module(belief.NAME, BeliefNetwork(seen.belief.classes))
