"""One round of one learner's training: a task that needs nothing but its arguments."""

import time
from dataclasses import dataclass

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from threadpoolctl import threadpool_limits

from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.policy import Policy, PolicyAgent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.envs.seats import Seats
from zodiac_env.support.archive import Arrays
from zodiac_env.support.errors import OptionError
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.networks import LeanPolicy, make_network
from zodiac_env.training.ppo.imitation import Lesson, copying, take_lessons
from zodiac_env.training.ppo.playouts import playing_out
from zodiac_env.training.ppo.pool import Draw
from zodiac_env.training.ppo.sparring import SparringEnv, score_against_greedy

NEVER = 2**62  # as SB3's log interval, which leaves its figures in the logger for us
MOMENTS = ("exp_avg", "exp_avg_sq", "step")


@dataclass(frozen=True)
class Task:
    config: TrainConfig
    sign: str
    weights: Arrays  # empty for a new network
    optimiser: Arrays  # Adam's moments, or empty
    draw: Draw  # whom it plays
    steps: int
    imitating: bool
    learning_rates: tuple[float, float]  # at the start and end of this round
    seed: int
    threads: int


@dataclass(frozen=True)
class Outcome:
    weights: Arrays
    optimiser: Arrays
    steps: int
    results: np.ndarray  # (opponents, 3) wins, losses and other ends
    probe: float  # score against greedy, from 0 to 1
    figures: dict[str, float]  # for TensorBoard


def check_device(name: str) -> None:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise OptionError(f"torch cannot use device {name!r}: {reason}") from None


def run_round(task: Task) -> Outcome:
    config, started = task.config, time.perf_counter()
    torch.set_num_threads(task.threads)
    sign = None if task.sign == ANY else task.sign
    seats = Seats(config.make_game(), config.envs, sign, "random")
    seats.set_opponent(task.draw.agents, task.draw.weights)
    seats.partner = task.draw.partner
    env = SparringEnv(seats, len(task.draw.agents), config)
    model = _model(task, env)
    policy = model.policy
    assert isinstance(policy, LeanPolicy)

    # NumPy's threads would fight torch's over the same cores.
    with threadpool_limits(1, "blas"):
        if task.imitating:
            steps = take_lessons(
                policy, env, _lesson(config, task.seed), task.steps, task.learning_rates
            )
        else:
            steps = model.learn(task.steps, log_interval=NEVER).num_timesteps
        weights = {name: _array(value) for name, value in policy.network.state_dict().items()}
        agent = PolicyAgent(task.sign, [Policy(config.game, sign, weights, {})])
        probe = score_against_greedy(agent, seats.game, sign, config.probe_games, task.seed)

    optimiser = {
        f"{name}/{moment}": _array(policy.optimizer.state[parameter][moment])
        for name, parameter in policy.network.named_parameters()
        for moment in MOMENTS
    }
    figures = {key: float(value) for key, value in model.logger.name_to_value.items()}
    figures["time/steps_per_second"] = steps / (time.perf_counter() - started)
    return Outcome(weights, optimiser, steps, env.results, probe, figures)


def _lesson(config: TrainConfig, seed: int) -> Lesson:
    teacher = load_agent(config.teacher, seed)
    if not config.playouts:
        return copying(teacher)
    assert isinstance(teacher, ScriptedAgent)
    return playing_out(teacher, config.playouts, seed)


def _model(task: Task, env: SparringEnv) -> MaskablePPO:
    config, (first, last) = task.config, task.learning_rates

    torch.manual_seed(task.seed)
    network = make_network(env.seats.game, config.hidden)
    if task.weights:
        network.load_state_dict({name: torch.tensor(array) for name, array in task.weights.items()})
    model = MaskablePPO(
        LeanPolicy,
        env,
        learning_rate=lambda remaining: last + (first - last) * max(0, remaining),
        n_steps=config.rollout,
        batch_size=min(config.batch_size, config.envs * config.rollout),
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        clip_range=config.clip_range,
        ent_coef=config.entropy,
        policy_kwargs={"network": network, "bfloat16": config.bfloat16},
        seed=task.seed,
        device=config.device,
    )
    model.set_logger(Logger(None, []))
    for name, parameter in network.named_parameters() if task.optimiser else ():
        model.policy.optimizer.state[parameter] = {
            moment: torch.tensor(task.optimiser[f"{name}/{moment}"], device=parameter.device)
            for moment in MOMENTS
        }
    return model


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().copy()
