"""An SB3 agent as one torch module, its scaling of observations included, for tracing."""

from typing import Any

import numpy as np
import torch

from zodiac_env.agents.onnx.tracing import traced_policy
from zodiac_env.agents.sb3 import Layers, ModelAgent, ZipAgent, policy_outputs
from zodiac_env.core.game import Game


def traced_model(agent: ModelAgent | ZipAgent, game: Game) -> Any:
    # A distribution's checks on its arguments depend on the data, so they cannot be traced.
    distribution = torch.distributions.Distribution
    validating = distribution._validate_args
    distribution.set_default_validate_args(False)
    try:
        return traced_policy(SB3Network(agent, game), game.name, None, {}).model()
    finally:
        distribution.set_default_validate_args(validating)


class SB3Network(torch.nn.Module):
    def __init__(self, agent: ModelAgent | ZipAgent, game: Game) -> None:
        super().__init__()
        self.takes_bytes, self.statistics = agent.takes_bytes, agent.statistics
        self.zero, one = game.observation.floats(np.repeat([[0], [1]], game.observation.size, 1))
        self.unit = one - self.zero
        self.policy = agent.bare_policy() if isinstance(agent, ModelAgent) else None
        if isinstance(agent, ZipAgent):
            self.actor, self.critic = map(_sequential, agent.layers)

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        tensor = inputs.new_tensor
        if self.takes_bytes:
            inputs = ((inputs - tensor(self.zero)) / tensor(self.unit)).round()
        if self.statistics:
            mean, deviation, limit = self.statistics
            inputs = ((inputs - tensor(mean)) / tensor(deviation)).clamp(-limit, limit)
        if self.policy is None:
            logits, values = self.actor(inputs), self.critic(inputs)
        else:
            logits, values = policy_outputs(self.policy, inputs)
        return logits, values.clamp(-1, 1)


def _sequential(layers: Layers) -> torch.nn.Module:
    modules: list[torch.nn.Module] = []
    for weight, bias in layers:
        linear = torch.nn.Linear(weight.shape[1], len(weight), device="meta")  # draws nothing
        arrays = {"weight": torch.tensor(weight), "bias": torch.tensor(bias)}
        linear.load_state_dict(arrays, assign=True)
        modules += [linear, torch.nn.Tanh()]
    return torch.nn.Sequential(*modules[:-1])
