"""Self-play PPO in plain torch on the batch API. One network plays every seat and every sign.

    python examples/torch_ppo.py clash --steps 2e6

A seat may act several times in a row, and may be paid while another is on turn. So `advantages`
follow each seat along its own decisions, and no value is ever negated.
"""

import argparse
from typing import Any

import torch
from torch import nn

import zodiac_env

GAMES, HORIZON, EPOCHS, MINIBATCH = 256, 64, 2, 1024
LEARNING_RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 1.5e-3, 0.99, 0.9, 0.2, 0.01
OPTIONS: dict[str, dict] = {"clash": {"max_turns": 60}, "astrocards": {}}


class Network(nn.Module):
    def __init__(self, size: int, actions: int) -> None:
        super().__init__()
        hidden = nn.Linear(size, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU()
        self.layers = nn.Sequential(*hidden, nn.Linear(256, actions + 1))

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        out = self.layers(observations)
        return out[:, :-1], out[:, -1]


def update(network: Network, optimizer: torch.optim.Optimizer, data: Any) -> None:
    arrays = data.observations, data.masks, data.actions
    observations, masks, actions = (torch.from_numpy(array).flatten(0, 1) for array in arrays)

    def outputs(rows: Any) -> tuple[torch.Tensor, ...]:
        """All log-probabilities, those of the actions taken, and values."""
        logits, values = network(observations[rows])
        log_policy = logits.masked_fill(~masks[rows], -1e9).log_softmax(dim=1)
        return log_policy, log_policy.gather(1, actions[rows, None])[:, 0], values

    with torch.no_grad():
        _, taken_before, values_before = outputs(slice(None))
    by_step = data.advantages(values_before.view(HORIZON, GAMES), GAMMA, LAMBDA)
    advantages = torch.from_numpy(by_step).ravel()
    returns = advantages + values_before
    scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(returns)).view(-1, MINIBATCH):
            log_policy, taken, values = outputs(rows)
            ratio = (taken - taken_before[rows]).exp()
            gain = torch.min(ratio * scaled[rows], ratio.clamp(1 - CLIP, 1 + CLIP) * scaled[rows])
            entropy = -(log_policy.exp() * log_policy).sum(dim=1)
            loss = (0.5 * (values - returns[rows]) ** 2 - gain - ENTROPY * entropy).mean()
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=OPTIONS, nargs="?", default="clash")
    parser.add_argument("--steps", type=float, default=2e6)
    parser.add_argument("--games", type=int, default=400, help="against each opponent, afterwards")
    args = parser.parse_args()

    torch.manual_seed(0)
    batch = zodiac_env.make_batch(args.game, GAMES, 0, **OPTIONS[args.game])
    network = Network(batch.observe().shape[1], batch.action_mask().shape[1])
    agent = zodiac_env.load_agent(network, temperature=1)  # it follows the network as that learns
    optimizer = torch.optim.Adam(network.parameters())
    updates = max(1, int(args.steps) // (GAMES * HORIZON))
    for number in range(updates):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - number / updates)
        data = zodiac_env.rollout(batch, agent, HORIZON)
        update(network, optimizer, data)
        print(f"update {number + 1} of {updates}: {data.done.sum()} games finished")

    for match in zodiac_env.evaluate(args.game, agent, ["random", "greedy"], args.games).matches:
        print(f"wins {match.win_rate:.1%} against {match.opponent}")


if __name__ == "__main__":
    main()
