"""Actors play the next round while this process learns from a replay buffer of the last ones."""

import functools
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from zodiac_env.agents.base import Agent
from zodiac_env.agents.policies import Policies
from zodiac_env.core.starts import read_starts
from zodiac_env.executors.base import Executor
from zodiac_env.search.playouts import PREFIXES
from zodiac_env.support.archive import Arrays
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import SearchConfig
from zodiac_env.training.method import Figures, Method
from zodiac_env.training.run import Run
from zodiac_env.training.schedule import Round, learning_signs
from zodiac_env.training.search import matchups, oracle_play, tree_play
from zodiac_env.training.search.actors import Played, Task
from zodiac_env.training.search.updates import Updater
from zodiac_env.training.stored_games import restore_games, stored_games

ACTORS = 8  # at least; they are the tasks, so a run does not depend on the number of workers
WORKERS_A_THREAD = 3  # about how many keep one of the learner's threads busy
TASK_SETTINGS = (
    "simulations", "playout_steps", "deals", "random_actions", "td_lambda", "cheap_moves",
    "discount", "regret_weight",
)  # fmt: skip
RECENT_SHARE = 0.25  # of all positions so far: early play improves too fast to keep for long


class Collected(NamedTuple):
    examples: Arrays
    games: Arrays  # those in progress
    figures: Figures
    failures: dict[str, float]


def _each(play: Callable[[Task], Played], tasks: list[Task]) -> list[Played]:
    return list(map(play, tasks))


class SelfPlay(Method):
    """`play` makes an actor's examples: by search, unless it is one of a `teacher`'s."""

    def __init__(
        self, run: Run, config: SearchConfig,
        play: Callable[[Task], Played] | None = None, teacher: Agent | None = None,
    ) -> None:  # fmt: skip
        self.run, self.config, self.teacher = run, config, teacher
        self.play = play or (oracle_play if run.model.game.oracle_features else tree_play).play
        variants = config.variant_games()
        actors = -(-min(ACTORS, config.parallel_games) // len(variants)) * len(variants)
        self.variants = [variants[index % len(variants)] for index in range(actors)]
        self.games = -(-config.parallel_games // actors)  # for each actor
        self.workers = min(run.model.cores, actors * len(learning_signs(config)))
        self.starts = functools.cache(
            lambda game, sign: read_starts(game, config.starts or None, sign)
        )
        for game in variants:  # so that one which they do not fit is refused now
            self.starts(game, None)
        self.updaters: dict[str, Updater] = {}
        self.ahead: dict[str, Any] = {}  # by sign, the next round's tasks, which are under way

    def prepare(self, executor: Executor, trial: Round) -> None:
        self.executor, updater = executor, Updater(self.run.model, self.config, trial.learner)
        task = self._tasks(trial)[0]._replace(games=2, states=None)
        examples = self.play(task).examples  # here first, so that workers find it compiled
        starting = executor.map(self.play, [task] * executor.workers)
        updater.learn(lambda: examples, np.zeros(1))
        list(starting)

    def collect(self, rounds: list[Round]) -> list[Collected]:
        self.began = time.perf_counter()
        signs = rounds[0].stage.signs
        self.updaters = {sign: kept for sign, kept in self.updaters.items() if sign in signs}
        for one in rounds:
            if one.learner.sign not in self.ahead:
                self.ahead[one.learner.sign] = self._started(one)
        return [self._collected(one) for one in rounds]

    def update(self, one: Round, collected: Collected) -> tuple[Learner, Figures]:
        config, learner, steps = self.config, one.learner, len(collected.examples["values"])
        recent = max(steps, int(RECENT_SHARE * one.stage.taken(learner)))
        most = max(config.window // len(one.stage.signs), one.stage.round_steps)
        replay, rng = (
            learner.replay.add(collected.examples, recent, most),
            np.random.default_rng(one.seed),
        )

        torch.set_num_threads(max(1, self.run.model.cores // WORKERS_A_THREAD))
        if learner.sign not in self.updaters:
            self.updaters[learner.sign] = Updater(self.run.model, config, learner)
        updater = self.updaters[learner.sign]
        torch.manual_seed(one.seed)  # for a user's network that draws, as dropout does
        rates = np.linspace(*one.rates, max(1, round(config.reuse * steps / config.batch_size)))
        figures = updater.learn(lambda: replay.sample(config.batch_size, rng), rates)
        figures["time/steps_per_second"] = steps / (time.perf_counter() - self.began)
        learned = replace(self._after(one, collected), replay=replay, **updater.learned())
        return learned, collected.figures | figures

    def close(self) -> None:
        self.ahead = {}

    def _collected(self, one: Round) -> Collected:
        """Also starts the next round, whose actors play with the weights from before this one."""
        played = [each for _, part in sorted(self.ahead.pop(one.learner.sign)) for each in part]
        examples = {k: np.concatenate([p.examples[k] for p in played]) for k in played[0].examples}
        figures = {}
        if finished := sum(each.finished for each in played):
            figures["undecided"] = sum(each.truncated for each in played) / finished
            figures["steps_a_game"] = len(examples["values"]) / finished
        games = stored_games(self.variants, [each.states for each in played])
        failures = one.learner.failures
        if one.stage.members:
            failures = matchups.updated(failures, np.sum([each.tally for each in played], axis=0))
        collected = Collected(examples, games, figures, failures)
        if (following := replace(one, learner=self._after(one, collected))).left > 0:
            self.ahead[one.learner.sign] = self._started(following)
        return collected

    def _after(self, one: Round, collected: Collected) -> Learner:
        met, steps = self.run.itself, len(collected.examples["values"])
        if self.teacher:
            met[self.teacher.name] = self.teacher.identity(self.run.model.game)
        changes = {"games": collected.games, "failures": collected.failures}
        return one.after(steps, met, actor=one.learner.weights, **changes)

    def _started(self, one: Round) -> Any:
        """A worker gets its actors together, so that their weights are sent and packed once."""
        tasks = self._tasks(one)
        size = -(-len(tasks) * len(one.stage.signs) // self.executor.workers)
        parts = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        return self.executor.map(functools.partial(_each, self.play), parts)

    def _tasks(self, one: Round) -> list[Task]:
        learner, weights = one.learner, one.learner.actor or one.learner.weights
        network = Policies("learner", [self.run.model.policy(learner.sign, weights)])
        rivals = matchups.rival_weights(learner.failures) if one.stage.members else None
        aids = {name: array for name, array in weights.items() if name.startswith(PREFIXES)}
        restored = restore_games(learner.games, self.variants, self.games)
        states: list[Any] = [None] * len(self.variants) if restored is None else restored
        seeds = np.random.default_rng([one.seed, 1]).integers(2**62, size=len(states)).tolist()
        steps, config = -(-one.steps // (self.games * len(states))), self.config
        sign = network.policies[0].sign
        shared = {key: getattr(config, key) for key in TASK_SETTINGS}
        return [
            Task(
                game, network, rivals, aids, self.teacher, own, self.starts(game, sign),
                self.games, steps, seed=seed, **shared,
            )
            for game, own, seed in zip(self.variants, states, seeds, strict=True)
        ]  # fmt: skip
