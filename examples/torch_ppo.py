"""Self-play PPO in plain torch on the batch API. One network plays every seat and every sign.

    python examples/torch_ppo.py clash --steps 2e6

A seat may act several times in a row, and may be paid while another is on turn. So advantages are
worked out for each seat along its own decisions, and no value is ever negated.
"""

import argparse
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

import zodiac_env
from zodiac_env.core.batch import Batch

GAMES, HORIZON, EPOCHS, MINIBATCH = 256, 64, 2, 1024
LEARNING_RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 1.5e-3, 0.99, 0.9, 0.2, 0.01
OPTIONS: dict[str, dict] = {"clash": {"max_turns": 60}, "astrocards": {}}


class Network(nn.Module):
    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(batch.game.observation.size, 256),
            nn.ReLU(),
            nn.Linear(256, 256),
            nn.ReLU(),
            nn.Linear(256, batch.game.actions + 1),
        )

    def forward(self, observations: np.ndarray, masks: np.ndarray) -> tuple[torch.Tensor, ...]:
        """Log-probabilities and values."""
        out = self.layers(torch.from_numpy(observations))
        logits = out[:, :-1].masked_fill(~torch.from_numpy(masks), -1e9)
        return logits.log_softmax(dim=1), out[:, -1]


def observe(batch: Batch, seat: int | None = None) -> np.ndarray:
    """The batch's bytes as floats of about unit scale, which `evaluate` gives a function too."""
    return batch.game.observation.floats(batch.observe(seat))


class Rollout(NamedTuple):
    """Each is (HORIZON, GAMES, ...)."""

    observations: np.ndarray
    masks: np.ndarray
    seats: np.ndarray
    actions: np.ndarray
    log_probabilities: np.ndarray
    values: np.ndarray
    rewards: np.ndarray  # for every seat
    done: np.ndarray


@torch.no_grad()
def collect(network: Network, batch: Batch) -> Rollout:
    steps = []
    for _ in range(HORIZON):
        observations, masks, seats = observe(batch), batch.action_mask(), batch.seat
        log_policy, values = network(observations, masks)
        chosen = torch.multinomial(log_policy.exp(), 1)
        actions = chosen[:, 0].numpy()
        batch.step(actions)
        estimates = log_policy.gather(1, chosen)[:, 0].numpy(), values.numpy()
        steps.append((observations, masks, seats, actions, *estimates, batch.rewards, batch.done))
        batch.reset(batch.done)
    return Rollout(*map(np.stack, zip(*steps, strict=True)))


@torch.no_grad()
def advantages_of(rollout: Rollout, network: Network, batch: Batch) -> np.ndarray:
    """Generalised advantage estimation, with a running target for each seat of each game."""
    masks, games = batch.action_mask(), np.arange(len(batch))
    last_values = [network(observe(batch, seat), masks)[1] for seat in range(batch.players)]
    targets = GAMMA * torch.stack(last_values, dim=1).numpy()
    advantages = np.empty_like(rollout.values)
    for step in reversed(range(HORIZON)):
        # Turns left are observed, so the turn limit ends a game like any other result.
        targets = rollout.rewards[step] + targets * ~rollout.done[step, :, None]
        seats, values = rollout.seats[step], rollout.values[step]
        advantages[step] = targets[games, seats] - values
        targets[games, seats] = GAMMA * (values + LAMBDA * advantages[step])
    return advantages


def update(
    network: Network, optimizer: torch.optim.Optimizer, rollout: Rollout, advantages: np.ndarray
) -> None:
    flat = Rollout(*(array.reshape(-1, *array.shape[2:]) for array in rollout))
    returns = torch.from_numpy(advantages.ravel() + flat.values)
    scaled = torch.from_numpy((advantages.ravel() - advantages.mean()) / (advantages.std() + 1e-8))
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(returns)).view(-1, MINIBATCH).numpy():
            log_policy, values = network(flat.observations[rows], flat.masks[rows])
            taken = log_policy[np.arange(MINIBATCH), flat.actions[rows]]
            ratio = (taken - torch.from_numpy(flat.log_probabilities[rows])).exp()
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
    network = Network(batch)
    optimizer = torch.optim.Adam(network.parameters())
    updates = max(1, int(args.steps) // (GAMES * HORIZON))
    for number in range(updates):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - number / updates)
        rollout = collect(network, batch)
        update(network, optimizer, rollout, advantages_of(rollout, network, batch))
        print(f"update {number + 1} of {updates}: {rollout.done.sum()} games finished")

    @torch.no_grad()
    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return torch.multinomial(network(observations, masks)[0].exp(), 1)[:, 0].numpy()

    for match in zodiac_env.evaluate(args.game, policy, ["random", "greedy"], args.games).matches:
        print(f"wins {match.win_rate:.1%} against {match.opponent}")


if __name__ == "__main__":
    main()
