"""A run's game and kind of network, and how its weights become a policy."""

from typing import Any

from torch import nn

from zodiac_env.agents.base import Agent
from zodiac_env.agents.policy import Policy
from zodiac_env.executors import usable_cores
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.learner import Learner
from zodiac_env.training.networks import load_weights, make_network
from zodiac_env.training.own_network import OwnNetwork


class Model:
    def __init__(self, config: TrainConfig) -> None:
        self.config, self.game = config, config.make_game()
        self.cores = config.workers or usable_cores()
        self.own_network = OwnNetwork(config.network, self.game) if config.network else None
        self.agents: dict[str, Agent] = {}  # by name, all that it trains against or imitates

    def network(self) -> nn.Module:
        """A new one. Checkpoints and `start_from` must have its names and shapes."""
        if self.own_network:
            return self.own_network()
        return make_network(self.game, self.config.hidden)

    def policy(self, learner: Learner, notes: dict[str, Any]) -> Policy:
        sign = None if learner.sign == ANY else learner.sign
        if not self.own_network:
            return Policy(self.game.name, sign, learner.weights, notes)
        return self.own_network.policy(load_weights(self.network(), learner.weights), sign, notes)
