"""Each sign's self-play straight through the PettingZoo env, with stock MaskablePPO.

    python training/aec_self_play.py --sign leo --out runs/aec     # or --sign all

It plays one game at a time to show how the parts fit; `zodiac train` is far faster.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from sb3_contrib import MaskablePPO

import zodiac_env
from zodiac_env import clash_v0


class AgainstPastSelf(gymnasium.Env):
    """The learner holds one seat of a mirror match, and a frozen copy of it holds the other."""

    def __init__(self, sign: str, backend: str) -> None:
        self.game = clash_v0.env(signs=(sign, sign), backend=backend)
        self.floats = self.game.batch.game.observation.floats
        shape = self.game.observation_space("player_0")["observation"].shape  # type: ignore[index]
        self.observation_space = gymnasium.spaces.Box(0, 2, shape, np.float32)
        self.action_space = self.game.action_space("player_0")
        self.opponent: Any = None
        self.learner = "player_0"

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.game.reset(seed=seed)
        self.learner = self.game.possible_agents[self.np_random.integers(2)]
        return self._wait_for_turn()[0], {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        self.game.step(action)
        return *self._wait_for_turn(), {}

    def action_masks(self) -> np.ndarray:
        return self.game.observe(self.learner)["action_mask"]

    def _wait_for_turn(self) -> tuple[np.ndarray, float, bool, bool]:
        """`last` gives the learner all that it won or lost while the opponent was moving."""
        game = self.game
        while (agent := game.agent_selection) != self.learner:
            finished = game.terminations[agent] or game.truncations[agent]
            game.step(None if finished else self.opponent.act(game))
        seen, reward, terminated, truncated, _ = game.last()
        # The turn limit ends the game, so SB3 must not add a value beyond it.
        return self.floats(seen["observation"]), reward, terminated or truncated, False


def self_play(sign: str, backend: str, generations: int, steps: int) -> MaskablePPO:
    env = AgainstPastSelf(sign, backend)
    model = MaskablePPO("MlpPolicy", env, n_steps=steps, batch_size=min(steps, 256), seed=0)
    past = MaskablePPO("MlpPolicy", env)
    for generation in range(generations):
        past.policy.load_state_dict(model.policy.state_dict())
        env.opponent = zodiac_env.load_agent(past, seed=generation, temperature=1)
        model.learn(steps, reset_num_timesteps=False)
        print(f"{sign}: generation {generation + 1} of {generations}", file=sys.stderr)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sign", default="leo", type=str.lower, choices=[*zodiac_env.SIGNS, "all"])
    parser.add_argument("--out", type=Path, help="a folder for each sign's SIGN.zip")
    parser.add_argument("--backend", default="numba", choices=["numba", "numpy"])
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--steps", type=int, default=4096, help="in each generation")
    parser.add_argument("--games", type=int, default=200, help="to evaluate on")
    arguments = parser.parse_args()

    signs = zodiac_env.SIGNS if arguments.sign == "all" else [arguments.sign]
    if arguments.out and any((arguments.out / f"{sign}.zip").exists() for sign in signs):
        sys.exit(f"{arguments.out} already has such a model: choose another folder")
    for sign in signs:
        model = self_play(sign, arguments.backend, arguments.generations, arguments.steps)
        if arguments.out:
            arguments.out.mkdir(parents=True, exist_ok=True)
            model.save(arguments.out / f"{sign}.zip")
        for rival in ("random", "greedy"):
            result = zodiac_env.evaluate("clash", model, rival, arguments.games, sign=sign)
            print(f"{sign} against {rival}: {result}")


if __name__ == "__main__":
    try:
        main()
    except zodiac_env.ZodiacError as error:
        sys.exit(str(error))
