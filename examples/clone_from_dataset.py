"""Offline learning: copy the policy in a Minari dataset, and evaluate the copy.

pip install ".[data,train]"
python examples/clone_from_dataset.py --agent champion --games 1000
"""

import argparse
import tempfile

import minari
import numpy as np
import torch
from torch import Tensor, nn

import zodiac_env


class Clone(nn.Module):
    def __init__(self, observation_size: int, actions: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(observation_size, 256), nn.ReLU(), nn.Linear(256, actions)
        )

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        return self.layers(observations), torch.zeros(len(observations))  # it has no values


def decisions(dataset: minari.MinariDataset) -> list[Tensor]:
    """Observations, masks and actions. The first two have a last row with no action."""
    parts = [(e.observations[:-1], e.infos["action_mask"][:-1] > 0, e.actions) for e in dataset]
    return [torch.tensor(np.concatenate(column)) for column in zip(*parts, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="champion")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--epochs", type=int, default=8)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        written = zodiac_env.write_dataset("clash", args.agent, folder, args.games, decisive=True)
        observations, masks, actions = decisions(minari.MinariDataset(written.data))

    torch.manual_seed(0)
    clone = Clone(observations.shape[1], masks.shape[1])
    optimiser = torch.optim.AdamW(clone.parameters(), 2e-3)
    for _ in range(args.epochs):
        for rows in torch.randperm(len(actions)).split(256):
            logits = clone(observations[rows])[0].masked_fill(~masks[rows], -1e9)
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits, actions[rows]).backward()
            optimiser.step()

    for match in zodiac_env.evaluate("clash", clone, ["random", "greedy"], 400).matches:
        print(f"the clone scores {match.score:.0%} against {match.opponent}")


if __name__ == "__main__":
    main()
