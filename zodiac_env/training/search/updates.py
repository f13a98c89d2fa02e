"""A learner's network in torch, and its gradient steps on batches of examples."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from zodiac_env.core.signs import SIGNS
from zodiac_env.support.archive import Arrays
from zodiac_env.training import networks
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import SearchConfig
from zodiac_env.training.method import Figures
from zodiac_env.training.model import Model
from zodiac_env.training.optimisers import OPTIMISERS
from zodiac_env.training.search.losses import tree_losses
from zodiac_env.training.search.playout_losses import playout_losses

WARM_UP = 20  # updates over which a new optimiser's rate rises


def _groups(network: torch.nn.Module, sign_rate: float) -> list[dict[str, Any]]:
    """A sign's own weights see a twelfth of each batch, so their gradients are the noisier."""
    groups: list[dict[str, Any]] = [{"params": [], "share": share} for share in (1, sign_rate)]
    for name, parameter in network.named_parameters():
        groups[name.startswith("by_sign.")]["params"].append(parameter)
    return groups


class Updater:
    def __init__(self, model: Model, config: SearchConfig, learner: Learner) -> None:
        self.config, self.device = config, networks.usable_device(config.device)
        self.network = model.network(learner.weights).to(self.device)
        self._squashed = model.config.method == "search" and not model.own_network
        self.optimiser = OPTIMISERS[config.optimiser](
            _groups(self.network, config.sign_rate),
            betas=(0.9, 0.99),
            weight_decay=config.weight_decay,
        )
        networks.load_moments(self.optimiser, self.network, learner.optimiser)
        affine = model.game.observation.affine
        self._zero, self._unit = (torch.tensor(a, device=self.device) for a in affine)

    def learn(self, batch: Callable[[], Arrays], rates: np.ndarray) -> Figures:
        """One update at each of the rates."""
        totals: dict[str, Tensor] = {}
        for rate in rates:
            updates = 1 + next((int(state["step"]) for state in self.optimiser.state.values()), 0)
            for group in self.optimiser.param_groups:
                group["lr"] = float(rate) * group["share"] * min(1, updates / WARM_UP)
            losses = self._losses(batch())
            self.optimiser.zero_grad()
            torch.stack([*losses.values()]).sum().backward()
            self.optimiser.step()
            totals = {key: totals.get(key, 0) + loss.detach() for key, loss in losses.items()}
        figures = {f"train/{key}_loss": float(total) / len(rates) for key, total in totals.items()}
        if not np.isfinite([*figures.values()]).all():
            raise networks.DivergedError("its loss overflowed")
        return figures | {"train/learning_rate": float(rates[-1])}

    def learned(self) -> dict[str, Any]:
        moments = networks.moments_of(self.optimiser, self.network)
        return {"weights": networks.weights_of(self.network), "optimiser": moments}

    def _losses(self, arrays: Arrays) -> dict[str, Tensor]:
        examples = {key: torch.as_tensor(rows, device=self.device) for key, rows in arrays.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.config.bfloat16):
            logits, values = self._outputs(examples)
        logits, values = logits.float(), values.float().ravel()
        values = values.tanh() if self._squashed else values
        if "policies" in examples:
            return tree_losses(logits, values, examples, self.config.regret_weight)
        return playout_losses(self.network, logits, values, examples)

    def _outputs(self, examples: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Logits, only of the tried actions where some were tried, and values."""
        if "rows" in examples:
            assert isinstance(self.network, networks.PerActionNetwork)
            signs = examples["signs"].long() % (len(SIGNS) + 1) if self.network.by_sign else None
            contexts, rows = examples["contexts"].float(), examples["rows"].float()
            return self.network.of_rows(contexts, rows, signs)
        observations = examples["observations"].float().mul_(self._unit).add_(self._zero)
        logits, values = self.network(observations)
        if "actions" in examples:
            logits = logits.gather(1, examples["actions"].long())
        return logits, values
