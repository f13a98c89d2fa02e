"""Tianshou 2's multi-agent DQN, as it comes, on an AEC environment: a learner in every seat.

pip install "tianshou>=2,<3"
python examples/tianshou_dqn.py astrocards
"""

import argparse
from typing import Any

import numpy as np
import pettingzoo
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import zodiac_env  # noqa: F401  (importing registers the environments)

ENVS = 8


class LimitEnds(PettingZooEnv):
    """The turns left are observed, so the turn limit is an end like any other."""

    def step(self, action: Any) -> tuple[Any, ...]:
        observation, rewards, terminated, truncated, info = super().step(action)
        return observation, rewards, terminated or truncated, False, info


def make_learner(env: PettingZooEnv) -> DQN:
    layout = env.env.batch.game.observation

    class ScaledNet(Net):
        def forward(self, obs: np.ndarray, state: Any = None, info: Any = None) -> Any:
            return super().forward(layout.floats(obs), state, info)  # bytes to about unit scale

    model = ScaledNet(
        state_shape=(layout.size,), action_shape=env.action_space.n, hidden_sizes=[128, 128]
    )
    policy = DiscreteQLearningPolicy(model=model, action_space=env.action_space, eps_training=0.1)
    return DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), target_update_freq=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["clash", "astrocards"], nargs="?", default="clash")
    parser.add_argument("--steps", type=float, default=20_000)
    args = parser.parse_args()

    def make_env() -> PettingZooEnv:
        return LimitEnds(pettingzoo.make("aec", f"zodiac/{args.game}-v0"))

    torch.manual_seed(0)
    env = make_env()
    algorithm = MultiAgentOffPolicyAlgorithm(
        algorithms=[make_learner(env) for _ in env.agents], env=env
    )
    training, test = (DummyVectorEnv([make_env] * ENVS) for _ in range(2))
    buffer = VectorReplayBuffer(20_000, ENVS)
    result = algorithm.run_training(
        OffPolicyTrainerParams(
            training_collector=Collector(algorithm, training, buffer, exploration_noise=True),
            test_collector=Collector(algorithm, test),
            max_epochs=1,
            epoch_num_steps=int(args.steps),
            collection_step_num_env_steps=400,
            update_step_num_gradient_steps_per_sample=0.05,
            test_step_num_episodes=ENVS,
            multi_agent_return_reduction=lambda returns: returns[:, 0],
        )
    )
    print(f"trained for {result.train_step} steps over {result.train_episode} games")


if __name__ == "__main__":
    main()
