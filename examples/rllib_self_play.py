"""RLlib's PPO in self-play: every seat of an AEC environment shares one masked policy.

pip install "ray[rllib]" torch
python examples/rllib_self_play.py astrocards

RLlib starts Ray, which asks cloud metadata addresses where it is running, unless the file
~/ray_bootstrap_config.yaml exists. One that holds just {} will do.
"""

import argparse
from typing import Any

import numpy as np
import pettingzoo
import ray
import torch
from gymnasium import spaces
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env import MultiAgentEnv
from torch import Tensor, nn

import zodiac_env


class Turns(MultiAgentEnv):
    """Only the seat on turn observes, until the end, when all do and get their results."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        self.env = pettingzoo.make("aec", f"zodiac/{config['game']}-v0")
        self.agents = self.possible_agents = list(self.env.possible_agents)
        game = self.env.unwrapped.batch.game
        self.layout = game.observation
        space = spaces.Dict(
            observation=spaces.Box(-np.inf, np.inf, (self.layout.size,)),
            action_mask=spaces.Box(0, 1, (game.actions,)),
        )
        self.observation_spaces = dict.fromkeys(self.agents, space)
        self.action_spaces = dict.fromkeys(self.agents, spaces.Discrete(game.actions))

    def seen_by(self, agents: list[str]) -> dict[str, Any]:
        return {
            agent: {
                "observation": self.layout.floats(seen["observation"]),
                "action_mask": seen["action_mask"].astype(np.float32),
            }
            for agent in agents
            for seen in [self.env.observe(agent)]
        }

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        self.env.reset(seed=seed)
        return self.seen_by([self.env.agent_selection]), {}

    def step(self, actions: dict[str, int]) -> tuple[Any, ...]:
        env = self.env
        env.step(actions[env.agent_selection])
        # The turns left are observed, so the turn limit is an end like any other.
        over = bool(env.unwrapped.batch.done[0])
        seen = self.seen_by(self.agents if over else [env.agent_selection])
        rewards = {agent: env.rewards[agent] for agent in seen}
        return seen, rewards, {"__all__": over}, {"__all__": False}, {}


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        size = self.observation_space["observation"].shape[0]
        self.trunk = nn.Sequential(nn.Linear(size, 128), nn.ReLU())
        self.logits, self.value = nn.Linear(128, self.action_space.n), nn.Linear(128, 1)

    def judge(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(observations)
        return self.logits(hidden), self.value(hidden).squeeze(-1)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Tensor]:
        seen = batch[Columns.OBS]
        logits = self.judge(seen["observation"])[0].masked_fill(seen["action_mask"] == 0, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Tensor:
        return self.judge(batch[Columns.OBS]["observation"])[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["clash", "astrocards"], nargs="?", default="clash")
    parser.add_argument("--steps", type=float, default=100_000)
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()

    ray.init(address="local", num_cpus=1, include_dashboard=False)
    algorithm = (
        PPOConfig()
        .environment(
            Turns, env_config={"game": args.game}, disable_env_checking=True
        )  # it ignores masks
        .env_runners(num_env_runners=0, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        .training(train_batch_size_per_learner=2000, minibatch_size=500, num_epochs=2, lr=1e-3)
        .debugging(seed=0)
        .build_algo()
    )
    steps = 0
    while steps < args.steps:
        steps = algorithm.train()["num_env_steps_sampled_lifetime"]

    module = algorithm.get_module("shared")
    agent = zodiac_env.load_agent(lambda seen: module.judge(torch.tensor(seen)))
    result = zodiac_env.evaluate(args.game, agent, "random", args.games)
    print(f"after {steps:.0f} steps it scores {result.score:.0%} against random")
    algorithm.stop()


if __name__ == "__main__":
    main()
