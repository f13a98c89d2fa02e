"""AgileRL's DQN with masked actions, in self-play on an AEC environment.

pip install agilerl peft  # AgileRL 2.58 imports peft, and does not say so
python examples/agilerl_dqn.py astrocards
"""

import argparse
from typing import Any

import numpy as np
import torch
from agilerl.algorithms import DQN
from agilerl.components.data import Transition
from agilerl.components.replay_buffer import ReplayBuffer
from gymnasium import spaces

import zodiac_env
from zodiac_env import astrocards_v0, clash_v0

STEPS_AN_UPDATE, BATCH = 16, 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["clash", "astrocards"], nargs="?", default="clash")
    parser.add_argument("--steps", type=float, default=100_000)
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()

    torch.manual_seed(0)
    env = (clash_v0 if args.game == "clash" else astrocards_v0).env()
    game = env.unwrapped.batch.game
    observations = spaces.Box(-np.inf, np.inf, (game.observation.size,))
    learner = DQN(observations, spaces.Discrete(game.actions), batch_size=BATCH, lr=3e-4)
    memory, steps = ReplayBuffer(50_000), 0

    while steps < args.steps:
        env.reset(seed=steps)
        chosen: dict[str, Any] = {}  # a seat's transition ends at its own next decision
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            now, over = game.observation.floats(seen["observation"])[None], terminated or truncated
            if agent in chosen:
                ending = {"next_obs": now, "reward": np.array([reward]), "done": np.array([over])}
                memory.add(
                    Transition(**chosen.pop(agent), **ending, batch_size=[1]).to_tensordict()
                )
            if over:
                env.step(None)
                continue
            action = learner.get_action(now, epsilon=0.2, action_mask=seen["action_mask"][None])
            chosen[agent], steps = {"obs": now, "action": action}, steps + 1
            env.step(action[0])
            if steps % STEPS_AN_UPDATE == 0 and len(memory) >= BATCH:
                learner.learn(memory.sample(BATCH))

    def act(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return learner.get_action(observations, epsilon=0, action_mask=masks.astype(np.int8))

    result = zodiac_env.evaluate(args.game, act, "random", args.games)
    print(f"after {steps} steps it scores {result.score:.0%} against random")


if __name__ == "__main__":
    main()
