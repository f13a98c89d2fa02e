"""Simulations a second of the search, in positions from a trained network's own games."""

import tempfile
from typing import Any

import numpy as np
import torch

from zodiac_env import load_agent, make_batch, timing
from zodiac_env.agents.policy import Policy
from zodiac_env.core.game import Game
from zodiac_env.search.graph import OPEN
from zodiac_env.training import TrainConfig, train
from zodiac_env.training.networks import make_network, weights_of

HIDDEN, SIMULATIONS, GAMES = [256, 64], 32, 256
PEER_BATCHES = (64, 256, 1024)


def _as_module(weights: dict[str, np.ndarray]) -> torch.nn.Module:
    """The same weights as a user would write them, in plain dense layers."""

    class Network(torch.nn.Module):
        def forward(self, units: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
            for depth in range(len(HIDDEN)):
                units = layer(f"layers.{depth}", units).relu()
            return layer("actions", units), layer("value", units).tanh()

    def layer(name: str, units: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(units, tensors[f"{name}.weight"], tensors[f"{name}.bias"])

    tensors = {name: torch.tensor(array) for name, array in weights.items()}
    torch.set_num_threads(1)
    return Network()


def _trained(game: Game) -> Any:
    """From a start without a gate, so that it has the shape of the peer's network."""
    torch.manual_seed(0)
    plain = Policy(game.name, None, weights_of(make_network(game, HIDDEN)), {"method": "search"})
    with tempfile.TemporaryDirectory() as folder:
        plain.save(start := f"{folder}/start.npz")
        config = TrainConfig(
            game.name, start_from=start, learning_rate=6e-3, steps=50_000, probes=[], workers=1
        )
        train(config, f"{folder}/run", quiet=True)
        return load_agent(f"{folder}/run")


def search_workload(in_torch: bool = False) -> timing.Workload:
    """Positions that the search proves are left out, since it stops early in them.

    A position that is searched again starts afresh, so no visit is kept from an earlier search.
    """
    batch, keys = make_batch("clash", GAMES, seed=0), np.arange(GAMES)
    agent = _trained(batch.game)
    for step in range(40):
        batch.step(agent.act_batch(batch), keys % 40 > step)
        batch.reset(batch.done)
    network = _as_module(agent.network.policies[0].weights) if in_torch else agent
    searcher: Any = load_agent(
        network, simulations=SIMULATIONS, root="gumbel", c_puct=1.25, root_noise=1
    )
    found = searcher.search(batch)
    roots = batch.take((found.proofs == OPEN) & found.visits.any(axis=1))

    def play() -> int:
        searcher.search(roots)
        return len(roots) * SIMULATIONS

    return play
