"""A teacher as the source of the examples: its own choices, or how its play-outs end."""

from typing import Any

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.search.playouts import TRUE_DEAL, play_out, scripted_players
from zodiac_env.search.simulation import Found, nothing_found
from zodiac_env.support.errors import OptionError
from zodiac_env.training.config import PPOConfig, TrainConfig
from zodiac_env.training.run import Run
from zodiac_env.training.search import oracle_play, tree_play
from zodiac_env.training.search.actors import Actor, Played, Task
from zodiac_env.training.search.self_play import SelfPlay

BREADTH = 4.0  # logits; so that actions that the policy now thinks poor are still tried
STAKE = 1 / 90  # the merit that one logit stands for, so that PPO starts from a sharp policy
POLICY_WEIGHT = 0.0025  # so that errors in such logits leave the value its share of the network


def imitation(run: Run, config: PPOConfig) -> SelfPlay:
    teacher = load_agent(config.teacher)
    teacher.check(run.model.game)
    if config.playouts and not isinstance(teacher, ScriptedAgent):
        raise OptionError(
            f"play-outs need a scripted teacher: set playouts=0 to copy {teacher.name}"
        )
    settings: Any = TrainConfig(
        config.game, config.sign, options=config.options, starts=config.starts,
        simulations=max(2, config.playouts),
        parallel_games=config.envs, batch_size=max(2, config.envs), random_actions=0, cheap_moves=0,
        optimiser="adamw", weight_decay=0, reuse=2, device=config.device, bfloat16=config.bfloat16,
    )  # fmt: skip
    return SelfPlay(run, settings, playing_out if config.playouts else copying, teacher)


def copying(task: Task) -> Played:
    return tree_play.play(task, _taught)


def _taught(actor: Actor, is_cheap: bool) -> Found:
    """Half the games follow the learner's own actions, so that it sees its mistakes put right."""
    assert actor.task.teacher
    batch, games = actor.batch, np.arange(len(actor.batch))
    taught = actor.task.teacher.choose(batch, games, actor.keys())
    (logits, values), found = (
        actor.network.evaluate(batch),
        nothing_found(len(batch), batch.game.actions),
    )
    found.policy[games, taught] = 1
    actions = np.where(games % 2 == 0, taught, logits.argmax(axis=1))
    return found._replace(actions=actions, values=values)


def playing_out(task: Task) -> Played:
    """The network can outdo its teacher, as it learns which action ends best."""
    assert isinstance(task.teacher, ScriptedAgent)
    actor, (baseline, level) = Actor(task), task.teacher.baseline(task.game)
    roots, actions, _ = oracle_play.positions(actor, BREADTH, rarest=1)
    players = scripted_players(task.game, baseline.choose, level, task.teacher.SCRATCH)
    results = play_out(task.game, players, roots, actions, actor.keys(len(roots)), TRUE_DEAL)
    stakes, weights = np.full(len(roots), STAKE), np.full(len(roots), POLICY_WEIGHT)
    return actor.played(oracle_play.examples_of(actor, roots, actions, results, stakes, weights))
