"""TorchRL's PPO with masked actions, in one seat of a Gymnasium environment.

pip install torchrl
python examples/torchrl_ppo.py astrocards
"""

import argparse

import torch
from tensordict.nn import TensorDictModule, TensorDictSequential
from torch import nn
from torchrl.envs import ExplorationType, GymEnv, set_exploration_type
from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import zodiac_env

ROLLOUT, MINIBATCH = 2048, 256


def network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, outputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["clash", "astrocards"], nargs="?", default="clash")
    parser.add_argument("--steps", type=float, default=100_000)
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()

    torch.manual_seed(0)
    name = f"zodiac/{args.game.title()}-v0"
    env = GymEnv(name, categorical_action_encoding=True, opponent="random", on_illegal="raise")
    env.set_seed(0)
    size, actions = env.observation_spec["observation"].shape[0], env.action_spec.n

    def mask(_: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(env.unwrapped.action_masks())

    logits, values = network(size, actions), network(size, 1)
    actor = ProbabilisticActor(
        TensorDictModule(logits, ["observation"], ["logits"]),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    masked_actor = TensorDictSequential(TensorDictModule(mask, ["observation"], ["mask"]), actor)
    critic = ValueOperator(values, ["observation"])
    advantages = GAE(gamma=0.99, lmbda=0.9, value_network=critic, average_gae=True)
    objective = ClipPPOLoss(actor, critic)
    optimiser = torch.optim.Adam(objective.parameters(), 1e-3)

    for _ in range(-int(-args.steps // ROLLOUT)):
        with torch.no_grad(), set_exploration_type(ExplorationType.RANDOM):
            steps = env.rollout(ROLLOUT, masked_actor, break_when_any_done=False)
            # The turns left are observed, so the turn limit is an end like any other.
            steps["next", "terminated"] = steps["next", "done"]
            advantages(steps)
        for rows in torch.randperm(ROLLOUT).split(MINIBATCH):
            losses = objective(steps[rows])
            optimiser.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimiser.step()

    agent = zodiac_env.load_agent(
        lambda seen: [net(torch.tensor(seen)) for net in (logits, values)]
    )
    result = zodiac_env.evaluate(args.game, agent, "random", args.games)
    print(f"after {args.steps:.0f} steps it scores {result.score:.0%} against random")


if __name__ == "__main__":
    main()
