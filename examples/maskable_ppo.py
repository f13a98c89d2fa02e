"""Stock MaskablePPO learns Leo against `random`, and is then tested against `greedy` too.

python examples/maskable_ppo.py                   # the native VecEnv, which is the fast way
python examples/maskable_ppo.py --processes 4     # Gymnasium envs under SubprocVecEnv
"""

import argparse
from typing import Any

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv, VecEnv, VecMonitor

import zodiac_env

ROLLOUT = 2048


class LimitEnds(gymnasium.Wrapper):
    """SB3 adds a value to a truncated game, but one that meets Clash's turn limit is over."""

    def step(self, action: Any) -> tuple[Any, ...]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        return observation, reward, terminated or truncated, False, info


def one_env() -> gymnasium.Env:
    # The prefix makes Gymnasium import the package, which a worker process may not have done.
    name = "zodiac_env:zodiac/Clash-v0"
    return LimitEnds(gymnasium.make(name, sign="leo", opponent="random", on_illegal="raise"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=float, default=300_000)
    parser.add_argument("--games", type=int, default=400, help="against each opponent, afterwards")
    parser.add_argument("--processes", type=int, default=0)
    args = parser.parse_args()

    env: VecEnv
    if args.processes:
        env = SubprocVecEnv([one_env] * args.processes)
    else:
        env = zodiac_env.make_sb3_env("clash", 64, sign="leo", opponent="random")
    model = MaskablePPO(
        "MlpPolicy",
        VecMonitor(env),
        n_steps=int(min(ROLLOUT, args.steps)) // env.num_envs,
        batch_size=256,
        n_epochs=2,
        learning_rate=1e-3,
        seed=0,
    )
    model.learn(int(args.steps))
    env.close()

    result = zodiac_env.evaluate("clash", model, ["random", "greedy"], args.games, sign="leo")
    for match in result.matches:
        print(f"wins {match.win_rate:.1%} against {match.opponent}")


if __name__ == "__main__":
    main()
