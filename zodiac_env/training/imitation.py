"""A warm start: the network learns to pick the actions that a teacher picks."""

import numpy as np
import torch
from stable_baselines3.common.utils import update_learning_rate

from zodiac_env.agents.loading import load_agent
from zodiac_env.training.config import TrainConfig
from zodiac_env.training.networks import LeanPolicy
from zodiac_env.training.sparring import SparringEnv


def imitate(
    policy: LeanPolicy, env: SparringEnv, config: TrainConfig, steps: int, seed: int
) -> int:
    """Half the games follow the learner's own actions, so that it sees its mistakes put right.

    The value learns meanwhile from one-step returns. Returns the steps taken.
    """
    teacher, device = load_agent(config.teacher, seed), policy.device
    follows_teacher = np.arange(env.num_envs) % 2 == 0
    update_learning_rate(policy.optimizer, config.imitation_rate)
    env.seed(seed)
    observations = torch.as_tensor(env.reset(), device=device)
    taken = 0
    while taken < steps:
        taught = teacher.act_batch(env.seats.batch)
        log_probabilities, values = policy.judge(observations, env.action_masks())
        own = log_probabilities.argmax(1).cpu().numpy()
        following, rewards, done, _ = env.step(np.where(follows_teacher, taught, own))
        observations = torch.as_tensor(following, device=device)
        with torch.no_grad():
            onward = policy.predict_values(observations)[:, 0].cpu().numpy()
        returns = torch.as_tensor(rewards + config.gamma * onward * ~done, device=device).float()
        loss = torch.nn.functional.nll_loss(
            log_probabilities, torch.as_tensor(taught, device=device)
        )
        loss = loss + torch.nn.functional.mse_loss(values[:, 0], returns)
        policy.optimizer.zero_grad()
        loss.backward()
        policy.optimizer.step()
        taken += env.num_envs
    return taken
