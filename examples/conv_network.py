"""A small convolutional network of your own, trained by either method.

python examples/conv_network.py --method search --minutes 2
zodiac train clash --set network=examples/conv_network.py:ConvNet
"""

import argparse
import tempfile

import torch
from torch import Tensor, nn

import zodiac_env
from zodiac_env.games.clash.planes import as_planes
from zodiac_env.training import TrainConfig, train

CHANNELS = 16


class ConvNet(nn.Module):
    def __init__(self, observation_size: int, actions: int) -> None:
        super().__init__()
        planes, rest = as_planes(torch.zeros(observation_size))
        self.convolution = nn.Conv2d(len(planes), CHANNELS, 3, padding=(1, 0))
        self.trunk = nn.Linear(CHANNELS * planes[0].numel() + len(rest), 128)
        self.logits, self.value = nn.Linear(128, actions), nn.Linear(128, 1)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        planes, rest = as_planes(observations)
        around = torch.cat([planes[..., -1:], planes, planes[..., :1]], dim=-1)  # rows are rings
        features = self.convolution(around).relu().flatten(1)
        hidden = self.trunk(torch.cat([features, rest], dim=1)).relu()
        return self.logits(hidden), self.value(hidden).tanh()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=["ppo", "search"], default="search")
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()

    config = TrainConfig(
        "clash",
        method=args.method,
        network=ConvNet,
        minutes=args.minutes,
        round_steps=2048,
        probes=[],
    )
    with tempfile.TemporaryDirectory() as folder:
        train(config, folder)
        result = zodiac_env.evaluate("clash", f"{folder}+mcts:32", "greedy", args.games)
    print(f"with 32 simulations it scores {result.score:.0%} against greedy")


if __name__ == "__main__":
    main()
