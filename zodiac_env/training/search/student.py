"""A learner's network in torch, which follows the examples that its own search has made."""

import functools
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from zodiac_env.core.game import Game
from zodiac_env.support.archive import Arrays
from zodiac_env.training import networks
from zodiac_env.training.config import TrainConfig
from zodiac_env.training.learner import Learner
from zodiac_env.training.method import Figures, Round
from zodiac_env.training.search.losses import oracle_losses, tree_losses
from zodiac_env.training.search.window import Window
from zodiac_env.training.soap import Soap

OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adamw": functools.partial(torch.optim.AdamW, fused=True),
    "soap": Soap,
}
WARM_UP = 20  # updates over which a new optimiser's rate rises


class Student:
    def __init__(
        self, config: TrainConfig, game: Game, network: nn.Module, learner: Learner, window: int
    ) -> None:
        self.config, self.game, self.window = config, game, Window(window)
        self.device = networks.usable_device(config.device)
        self.network = networks.load_weights(network, learner.weights).to(self.device)
        self.optimiser = OPTIMISERS[config.optimiser](
            network.parameters(), betas=(0.9, 0.99), weight_decay=config.weight_decay
        )
        networks.load_moments(self.optimiser, network, learner.optimiser)
        zero, one = game.observation.floats(np.repeat([[0], [1]], game.observation.size, axis=1))
        self._zero, self._unit = (torch.tensor(a, device=self.device) for a in (zero, one - zero))
        self._updates = WARM_UP if learner.optimiser else 0

    def learn(self, one: Round, examples: Arrays) -> Figures:
        config, rng, steps = self.config, np.random.default_rng(one.seed), len(examples["values"])
        self.window.add(examples)
        torch.manual_seed(one.seed)  # for a user's network that draws, as dropout does
        totals: dict[str, Tensor] = {}
        rates = np.linspace(*one.rates, max(1, round(config.reuse * steps / config.batch_size)))
        for rate in rates:
            self._updates += 1
            self.optimiser.param_groups[0]["lr"] = float(rate) * min(1, self._updates / WARM_UP)
            losses = self.losses(self.window.sample(config.batch_size, one.learner.steps, rng))
            self.optimiser.zero_grad()
            torch.stack([*losses.values()]).sum().backward()
            self.optimiser.step()
            totals = {key: totals.get(key, 0) + loss.detach() for key, loss in losses.items()}
        figures = {f"train/{key}_loss": float(total) / len(rates) for key, total in totals.items()}
        if not np.isfinite([*figures.values()]).all():
            raise networks.DivergedError("its loss overflowed")
        return figures | {"train/learning_rate": float(rates[-1])}

    def losses(self, arrays: Arrays) -> dict[str, Tensor]:
        examples = {key: torch.as_tensor(rows, device=self.device) for key, rows in arrays.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.config.bfloat16):
            logits, values = self._judged(examples)
        logits, values = logits.float(), values.float().ravel()
        if not self.config.network:
            values = values.tanh()
        if not self.game.oracle_features:
            return tree_losses(logits, values, examples)
        oracle, understudy = map(self.network.get_submodule, ("oracle", "understudy"))
        foretold = oracle(examples["seats"].float())
        imitated = understudy(examples["classes"], examples["terms"].float())
        return oracle_losses(logits, values, foretold, imitated, examples)

    def _judged(self, examples: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Logits, only of the tried actions where some were tried, and values."""
        if "rows" in examples:
            assert isinstance(self.network, networks.PerActionNetwork)
            return self.network.judge_rows(examples["contexts"].float(), examples["rows"].float())
        observations = examples["observations"].float().mul_(self._unit).add_(self._zero)
        logits, values = self.network(observations)
        if "actions" in examples:
            logits = logits.gather(1, examples["actions"].long())
        return logits, values

    def learned(self) -> dict[str, Arrays]:
        moments = networks.moments_of(self.optimiser, self.network)
        return {"weights": networks.weights_of(self.network), "optimiser": moments}
