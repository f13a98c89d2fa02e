"""The stage before PPO, in which the network learns from a teacher at every step."""

from collections.abc import Callable

import numpy as np
import torch
from stable_baselines3.common.utils import update_learning_rate
from torch import Tensor

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.training.ppo.policy import LeanPolicy
from zodiac_env.training.ppo.sparring import SparringEnv

# From the games and the learner's log probabilities: a loss, and the actions to play.
Lesson = Callable[[Batch, Tensor], tuple[Tensor, np.ndarray]]


def copying(teacher: Agent) -> Lesson:
    """Half the games follow the learner's own actions, so that it sees its mistakes put right."""

    def lesson(batch: Batch, log_probabilities: Tensor) -> tuple[Tensor, np.ndarray]:
        taught, own = teacher.act_batch(batch), log_probabilities.argmax(1).cpu().numpy()
        wanted = torch.as_tensor(taught, device=log_probabilities.device)
        loss = torch.nn.functional.nll_loss(log_probabilities, wanted)
        return loss, np.where(np.arange(len(batch)) % 2 == 0, taught, own)

    return lesson


def take_lessons(
    policy: LeanPolicy, env: SparringEnv, lesson: Lesson, steps: int, rates: tuple[float, float]
) -> int:
    """The value learns meanwhile from one-step returns. Returns the steps taken."""
    device, taken = policy.device, 0
    observations = torch.as_tensor(env.reset(), device=device)
    while taken < steps:
        update_learning_rate(policy.optimizer, float(np.interp(taken, (0, steps), rates)))
        log_probabilities, values = policy.judge(observations, env.action_masks())
        loss, actions = lesson(env.seats.batch, log_probabilities)
        following, rewards, done, _ = env.step(actions)
        observations = torch.as_tensor(following, device=device)
        with torch.no_grad():
            onward = policy.predict_values(observations)[:, 0].cpu().numpy()
        returns = torch.as_tensor(rewards + env.config.gamma * onward * ~done, device=device)
        policy.optimizer.zero_grad()
        (loss + torch.nn.functional.mse_loss(values[:, 0], returns.float())).backward()
        policy.optimizer.step()
        taken += env.num_envs
    return taken
