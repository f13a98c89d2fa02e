"""One round of one learner's training: a task that needs nothing but its arguments."""

import copy
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from threadpoolctl import threadpool_limits

from zodiac_env.agents.base import Agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.envs.seats import Seats
from zodiac_env.training import networks
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.learner import Learner
from zodiac_env.training.own_network import OwnNetwork
from zodiac_env.training.ppo.imitation import Lesson, copying, take_lessons
from zodiac_env.training.ppo.playouts import playing_out
from zodiac_env.training.ppo.policy import LeanPolicy
from zodiac_env.training.ppo.pool import Draw
from zodiac_env.training.ppo.sparring import SparringEnv

NEVER = 2**62  # as SB3's log interval, which leaves its figures in the logger for us


@dataclass(frozen=True)
class Task:
    config: TrainConfig
    learner: Learner
    own_network: OwnNetwork | None
    draw: Draw  # whom it plays in new games
    facing: list[Agent]  # and in those that it has begun
    teacher: Agent | None  # while it imitates
    steps: int
    learning_rates: tuple[float, float]  # at the start and end of this round
    seed: int
    threads: int


@dataclass(frozen=True)
class Outcome:
    learned: dict[str, Any]  # the learner's new fields
    steps: int
    results: dict[str, np.ndarray]  # by opponent: wins, losses and other ends
    figures: dict[str, float]  # for TensorBoard


def run_round(task: Task) -> Outcome:
    config, learner, started = task.config, task.learner, time.perf_counter()
    torch.set_num_threads(task.threads)
    sign = None if learner.sign == ANY else learner.sign
    seats = Seats(config.make_game(), config.envs, sign, "random")
    seats.set_opponent(task.draw.agents, task.draw.weights)
    seats.partner = task.draw.partner
    env = SparringEnv(seats, config, learner.games, task.facing)
    model = _model(task, env)
    policy = model.policy
    assert isinstance(policy, LeanPolicy)

    # NumPy's threads would fight torch's over the same cores.
    with threadpool_limits(1, "blas"):
        if task.teacher:
            lesson = _lesson(task.teacher, config.playouts, task.seed)
            steps = take_lessons(policy, env, lesson, task.steps, task.learning_rates)
        else:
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
    return Outcome(learned, steps, env.results(), figures)


def _lesson(teacher: Agent, playouts: int, seed: int) -> Lesson:
    teacher = copy.copy(teacher)
    teacher.reseed(seed)
    if not playouts:
        return copying(teacher)
    assert isinstance(teacher, ScriptedAgent)
    return playing_out(teacher, playouts, seed)


def minibatch_size(wanted: int, rollout_steps: int) -> int:
    """A last minibatch of one would have no spread to scale its advantage by, and give NaN."""
    size = min(wanted, rollout_steps)
    while rollout_steps % size == 1:
        size += 1
    return size


def _model(task: Task, env: SparringEnv) -> MaskablePPO:
    config, (first, last) = task.config, task.learning_rates

    torch.manual_seed(task.seed)
    own, game = task.own_network, env.seats.game
    network = own() if own else networks.make_network(game, config.hidden)
    networks.load_weights(network, task.learner.weights)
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
