"""An SB3 policy as one torch module, from this package's observations to logits and values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from zodiac_env.core.game import Game


class SB3Module(nn.Module):
    def __init__(
        self, policy: Any, game: Game, takes_bytes: bool, statistics: dict[str, Any] | None
    ) -> None:
        super().__init__()
        self.policy, self.takes_bytes, self.statistics = policy, takes_bytes, statistics
        self.zero, self.unit = game.observation.affine

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        tensor, value_scale = inputs.new_tensor, 1.0
        if self.takes_bytes:
            inputs = ((inputs - tensor(self.zero)) / tensor(self.unit)).round()
        if known := self.statistics:
            inputs = (inputs - tensor(known["mean"])) / tensor(known["deviation"])
            inputs, value_scale = inputs.clamp(-known["limit"], known["limit"]), known["values"]
        if isinstance(self.policy, nn.ModuleDict):
            logits, values = self.policy["actor"](inputs), self.policy["critic"](inputs)
        elif hasattr(self.policy, "q_net"):  # whose logits are its action values
            logits = self.policy.q_net(inputs)
            values = logits.amax(1)
        else:
            logits = self.policy.get_distribution(inputs).distribution.logits
            values = self.policy.predict_values(inputs)
        return logits, (values * value_scale).clamp(-1, 1)


def mlp_policy(**networks: Sequence[tuple[np.ndarray, np.ndarray]]) -> nn.ModuleDict:
    """From the weight and bias of each layer of `actor` and of `critic`, with tanh between them."""
    policy = nn.ModuleDict()
    for name, layers in networks.items():
        modules: list[nn.Module] = []
        for weight, bias in layers:
            linear = nn.Linear(weight.shape[1], len(weight), device="meta")  # which draws nothing
            arrays = {"weight": torch.tensor(weight), "bias": torch.tensor(bias)}
            linear.load_state_dict(arrays, assign=True)
            modules += [linear, nn.Tanh()]
        policy[name] = nn.Sequential(*modules[:-1])
    return policy
