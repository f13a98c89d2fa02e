"""One round of one learner's training: a task that needs nothing but its arguments."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from threadpoolctl import threadpool_limits

from zodiac_env.agents.base import Agent
from zodiac_env.envs.seats import Seats
from zodiac_env.training import networks
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import ANY, PPOConfig
from zodiac_env.training.model import Model
from zodiac_env.training.ppo.policy import LeanPolicy
from zodiac_env.training.ppo.pool import Draw
from zodiac_env.training.ppo.sparring import SparringEnv

NEVER = 2**62  # as SB3's log interval, which leaves its figures in the logger for us


@dataclass(frozen=True)
class Task:
    config: PPOConfig
    model: Model
    learner: Learner
    draw: Draw  # whom it plays in new games
    facing: list[Agent]  # and in those that it has begun
    steps: int
    learning_rates: tuple[float, float]  # at the start and end of this round
    seed: int
    threads: int


@dataclass(frozen=True)
class Outcome:
    learned: dict[str, Any]  # the learner's new fields
    steps: int
    met: set[str]  # opponents and partner
    results: dict[str, np.ndarray]  # by opponent: wins, losses and other ends
    figures: dict[str, float]  # for TensorBoard


def run_round(task: Task) -> Outcome:
    config, learner, started = task.config, task.learner, time.perf_counter()
    torch.set_num_threads(task.threads)
    sign = None if learner.sign == ANY else learner.sign
    seats = Seats(task.model.game, config.envs, sign, "random", starts=config.starts or None)
    seats.set_opponent(task.draw.agents, task.draw.weights)
    seats.partner = task.draw.partner
    env = SparringEnv(seats, config, learner.games, task.facing)
    model = _model(task, env)
    policy = model.policy
    assert isinstance(policy, LeanPolicy)

    # NumPy's threads would fight torch's over the same cores.
    with threadpool_limits(1, "blas"):
        steps = model.learn(task.steps, log_interval=NEVER).num_timesteps

    games, facing = env.unfinished()
    learned = {
        "weights": networks.weights_of(policy.network),
        "optimiser": networks.moments_of(policy.optimizer, policy.network),
        "games": games,
        "facing": facing,
    }
    figures = {key: float(value) for key, value in model.logger.name_to_value.items()}
    figures["time/steps_per_second"] = steps / (time.perf_counter() - started)
    met = {agent.name for agent in (*task.draw.agents, task.draw.partner) if agent}
    return Outcome(learned, steps, met, env.results(), figures)


def minibatch_size(wanted: int, rollout_steps: int) -> int:
    """A last minibatch of one would have no spread to scale its advantage by, and give NaN."""
    size = min(wanted, rollout_steps)
    while rollout_steps % size == 1:
        size += 1
    return size


def _model(task: Task, env: SparringEnv) -> MaskablePPO:
    config, (first, last) = task.config, task.learning_rates
    network = task.model.network(task.learner.weights)
    model = MaskablePPO(
        LeanPolicy,
        env,
        learning_rate=lambda remaining: last + (first - last) * max(0, remaining),
        n_steps=config.rollout,
        batch_size=minibatch_size(config.batch_size, config.envs * config.rollout),
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        clip_range=config.clip_range,
        ent_coef=config.entropy,
        policy_kwargs={"network": network, "bfloat16": config.bfloat16},
        seed=task.seed,
        device=networks.usable_device(config.device),  # SB3 would fall back on the CPU in silence
    )
    model.set_logger(Logger(None, []))
    networks.load_moments(model.policy.optimizer, network, task.learner.optimiser)
    return model
