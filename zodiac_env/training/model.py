"""A run's game and kind of network, and how its weights become a policy."""

from typing import Any

import numpy as np
from torch import nn

from zodiac_env.agents.policy import Policy
from zodiac_env.executors import usable_cores
from zodiac_env.search.shapes import is_by_sign, is_gated
from zodiac_env.support.archive import Arrays
from zodiac_env.training import networks
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.own_network import OwnNetwork
from zodiac_env.training.playout_networks import add_playout_networks

LARGEST_WEIGHT = float(np.finfo(np.float16).max)  # that a policy's `.npz` can hold


class Model:
    def __init__(self, config: TrainConfig) -> None:
        self.config, self.game = config, config.make_game()
        self.cores = config.workers or usable_cores()
        self.own_network = OwnNetwork(config.network, self.game) if config.network else None

    def network(self, weights: Arrays | None = None) -> nn.Module:
        """A new one, with these weights."""
        network = self.shaped_for(weights)
        return networks.load_weights(network, weights) if weights else network

    def shaped_for(self, weights: Arrays | None) -> nn.Module:
        """A gate, and weights by sign, stay with a network that has them, whatever trains it on."""
        game, own, config = self.game, self.own_network, self.config
        gated = is_gated(weights) if weights else config.method == "search"
        by_sign = config.trains_together or is_by_sign(weights or {})
        network = own() if own else networks.make_network(game, config.hidden, gated, by_sign)
        if self.config.method == "search":
            add_playout_networks(network, game)
        return network

    def policy(self, sign: str, weights: Arrays, notes: dict[str, Any] | None = None) -> Policy:
        owner, notes = None if sign == ANY else sign, {"method": self.config.method} | (notes or {})
        if self.own_network:
            return self.own_network.policy(self.network(weights), owner, notes)
        return Policy(self.game.name, owner, weights, notes)

    def check_sound(self, learner: Learner) -> None:
        limit = np.inf if self.own_network else LARGEST_WEIGHT
        if not all((np.abs(array) < limit).all() for array in learner.weights.values()):
            raise networks.DivergedError("its weights overflowed")
        if not all(np.isfinite(array).all() for array in learner.optimiser.values()):
            raise networks.DivergedError("its gradients overflowed")
