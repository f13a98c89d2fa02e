"""AlphaZero for Clash with your own network, loss and replay buffer, on public names alone.

    python examples/alphazero.py

The package supplies the games and the search. The search calls the network as it is at that moment,
so there are no weights to copy.
"""

import argparse
from collections import deque

import numpy as np
import torch
from torch import nn

import zodiac_env

GAMES, STEPS, SIMULATIONS = 256, 32, 16  # an iteration plays so many steps in each game
KEPT, UPDATES, BATCH = 6, 48, 512  # iterations in the replay buffer; updates in each
LEARNING_RATE, VALUE_WEIGHT, TD_LAMBDA = 5e-3, 4.0, 0.7


class Network(nn.Module):
    def __init__(self, size: int, actions: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(size, 192), nn.ReLU(), nn.Linear(192, 64), nn.ReLU())
        self.policy, self.value = nn.Linear(64, actions), nn.Linear(64, 1)

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.trunk(observations)
        return self.policy(hidden), self.value(hidden)[:, 0].tanh()


def loss_of(network: Network, examples: list[torch.Tensor]) -> torch.Tensor:
    observations, masks, improved, returns = examples
    logits, values = network(observations)
    policy_loss = nn.functional.cross_entropy(logits.masked_fill(~masks, -1e4), improved)
    return policy_loss + VALUE_WEIGHT * nn.functional.mse_loss(values, returns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=100)
    parser.add_argument("--games", type=int, default=200, help="against greedy, afterwards")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    batch = zodiac_env.make_batch("clash", GAMES, args.seed)
    network = Network(batch.observe().shape[1], batch.action_mask().shape[1])
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99))
    searcher = zodiac_env.load_agent(
        network, args.seed, simulations=SIMULATIONS, root="gumbel", root_noise=1, c_puct=1.25
    )
    replay: deque[list[torch.Tensor]] = deque(maxlen=KEPT)
    zodiac_env.rollout(batch, "random", 60)  # so that the first games are not all at their start

    for iteration in range(args.iterations):
        data = zodiac_env.rollout(batch, searcher, STEPS)
        assert data.values is not None and data.policy is not None  # since the agent searches
        returns = data.values + data.advantages(data.values, gamma=0.99, gae_lambda=TD_LAMBDA)
        arrays = data.observations, data.masks, data.policy, returns
        replay.append([torch.from_numpy(array).flatten(0, 1) for array in arrays])

        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - iteration / args.iterations)
        losses = []
        for update in range(UPDATES):
            rows = torch.randint(GAMES * STEPS, (BATCH,))
            loss = loss_of(network, [part[rows] for part in replay[update % len(replay)]])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        print(f"iteration {iteration + 1}: loss {np.mean(losses):.3f}, {data.done.sum()} games")

    for name, simulations in (("alone", None), ("with 64 simulations", 64)):
        agent = zodiac_env.load_agent(network, simulations=simulations)
        result = zodiac_env.evaluate("clash", agent, "greedy", args.games)
        low, high = result.score_interval
        print(f"{name} it scores {result.score:.0%} against greedy ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    main()
