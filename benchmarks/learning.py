"""Training speed, with what each learner has to show for it."""

import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import zodiac_env
from zodiac_env import clash_v0
from zodiac_env.envs.spaces import float_box
from zodiac_env.support.errors import import_extra
from zodiac_env.training import TrainConfig, load_history, train

SIGN = "leo"
GOAL = 0.75
STEPS, ROUND_STEPS = 2**20, 2**16
STOCK_STEPS = 6 * 2048  # whole rollouts
GAMES = 400
AGAINST_GREEDY: dict[str, Any] = {
    "method": "ppo",
    "opponents": ["random", "greedy"],
    "self_play": 0.3,
    "entropy": 0.01,
    "truncation_reward": 0,
}
CURVE_MINUTES, CURVE_PROBES = 1, ["greedy", "search:2"]
PROBE_STEPS = {"ppo": 2**17, "search": 2**15}  # for about ten points on each curve


class EverySeat(gymnasium.Env):
    """As in PettingZoo's tutorial for SB3: one policy plays whichever seat is on turn."""

    def __init__(self) -> None:
        self.aec = clash_v0.env(signs=(SIGN, SIGN))
        self.observation_space = float_box(self.aec.batch.game)
        self.action_space = self.aec.action_space("player_0")

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        self.aec.reset(seed=seed)
        return self._observe(), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        aec, agent = self.aec, self.aec.agent_selection
        aec.step(action)
        ends = aec.terminations[agent], aec.truncations[agent]
        return self._observe(), aec.rewards[agent], *ends, {}

    def action_masks(self) -> np.ndarray:
        return self._mask

    def _observe(self) -> np.ndarray:
        seen = self.aec.observe(self.aec.agent_selection)
        self._mask = seen["action_mask"]
        return self.aec.batch.game.observation.floats(seen["observation"])


def _win_rate(agent: Any) -> float:
    result = zodiac_env.evaluate(
        "clash", agent, "greedy", GAMES, sign=SIGN, reference=False, workers=1
    )
    return float(result.win_rate)


def stock_learner() -> dict[str, Any]:
    import_extra("torch", "train").set_num_threads(1)
    model = import_extra("sb3_contrib", "train").MaskablePPO("MlpPolicy", EverySeat(), seed=0)
    model.learn(1)  # one rollout and its update, for whatever torch does only once
    start = time.process_time()
    model.learn(STOCK_STEPS, reset_num_timesteps=False)
    rate = STOCK_STEPS / (time.process_time() - start)
    return {"rate": rate, "steps": model.num_timesteps, "win_rate": _win_rate(model)}


def own_learner() -> dict[str, Any]:
    """The time is all of `train`: opponents, checkpoints and each round's games against greedy."""
    with tempfile.TemporaryDirectory() as temporary:
        warm_up, out = Path(temporary, "warm-up"), Path(temporary, "run")
        train(TrainConfig("clash", SIGN, steps=1, workers=1, **AGAINST_GREEDY), warm_up, quiet=True)
        config = TrainConfig(
            "clash",
            SIGN,
            steps=STEPS,
            round_steps=ROUND_STEPS,
            workers=1,
            probes=["greedy"],
            milestone_steps=0,
            **AGAINST_GREEDY,
        )
        start = time.process_time()
        steps = train(config, out, quiet=True)[SIGN]
        rate = steps / (time.process_time() - start)
        reached = [row["steps"] for row in load_history(out) if row["score"] >= GOAL]
        return {
            "rate": rate,
            "steps": steps,
            "win_rate": _win_rate(str(out)),
            "minutes_to_goal": reached[0] / rate / 60 if reached else None,
        }


def strength_by_time() -> dict[str, Any]:
    """By method, each network's score alone as it trains from nothing, for any sign."""
    curves = {}
    for method, every in PROBE_STEPS.items():
        probing: dict[str, Any] = {"probes": CURVE_PROBES, "probe_steps": every, "probe_games": 200}
        config = TrainConfig(
            "clash",
            method=method,
            steps=10**9,
            minutes=CURVE_MINUTES,
            workers=1,
            milestone_steps=0,
            **probing,
        )
        with tempfile.TemporaryDirectory() as out:
            train(config, out, quiet=True)
            rows = load_history(out)
        columns = {"seconds": "seconds"} | {probe: f"score/{probe}" for probe in CURVE_PROBES}
        curves[method] = {name: [row[key] for row in rows] for name, key in columns.items()}
    return curves
