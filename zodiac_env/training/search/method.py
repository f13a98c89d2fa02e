"""Search in the league: workers play the next round while this process learns from the last."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import nn

from zodiac_env.agents.identity import SELF_PLAY
from zodiac_env.executors.base import Executor
from zodiac_env.search.playouts import PREFIXES
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.learner import Learner
from zodiac_env.training.method import Figures, Method, Round
from zodiac_env.training.networks import (
    OracleNetwork,
    PerActionNetwork,
    UnderstudyNetwork,
    weights_of,
)
from zodiac_env.training.schedule import Stage, learning_signs
from zodiac_env.training.search import oracle_play, tree_play
from zodiac_env.training.search.settings import variant_games
from zodiac_env.training.search.student import Student
from zodiac_env.training.search.tables import Played, Task
from zodiac_env.training.stored_games import restore_games, stored_games

TABLES = 8  # at least; they are the tasks, so a run does not depend on the number of workers
FINAL_RATE = 0.02
WORKERS_A_THREAD = 3  # about how many keep one of the learner's threads busy


class SearchMethod(Method):
    def __init__(self, config: TrainConfig) -> None:
        super().__init__(config)
        variants = variant_games(config)
        tables = -(-min(TABLES, config.parallel_games) // len(variants)) * len(variants)
        self.tables = [variants[index % len(variants)] for index in range(tables)]
        self.games = -(-config.parallel_games // tables)  # at each table
        self.play = (oracle_play if self.game.oracle_features else tree_play).play_table
        self.students: dict[str, Student] = {}
        self.ahead: dict[str, Any] = {}  # by sign, the next round's tables, which are under way

    def network(self) -> nn.Module:
        network = super().network()
        if isinstance(network, PerActionNetwork):
            network.start_gently()
        if self.game.oracle_features:
            network.add_module("oracle", OracleNetwork(self.game.oracle_features.features))
        if quick := self.game.rollout_features:
            network.add_module("understudy", UnderstudyNetwork(quick.classes, quick.terms))
        return network

    def stages(self) -> list[Stage]:
        return [replace(stage, final_share=FINAL_RATE) for stage in super().stages()]

    def workers(self) -> int:
        return min(self.cores, len(self.tables) * len(learning_signs(self.config)))

    def prepare(self, executor: Executor) -> None:
        super().prepare(executor)
        learner = Learner(ANY, weights=weights_of(self.network()))
        trial = self._tasks(learner, 1, 0)[0]._replace(games=1)
        examples = self.play(trial).examples  # here first, so that workers find it compiled
        starting = executor.map(self.play, [trial] * executor.workers)
        Student(self.config, self.game, self.network(), learner, 1).losses(examples)
        list(starting)

    def train(self, rounds: list[Round]) -> Iterator[tuple[Learner, Figures]]:
        torch.set_num_threads(max(1, self.cores // WORKERS_A_THREAD))
        signs, starts = rounds[0].stage.signs, {}
        self.students = {sign: kept for sign, kept in self.students.items() if sign in signs}
        for one in rounds:
            starts[one.learner.sign] = learner = self._with_weights(one)
            if learner.sign not in self.ahead:
                self._begin(learner, one.steps, one.seed)
        for one in rounds:
            yield self._learn(one, starts[one.learner.sign])

    def close(self) -> None:
        self.ahead = {}

    def _with_weights(self, one: Round) -> Learner:
        learner, config = one.learner, self.config
        if learner.sign not in self.students:
            torch.manual_seed(one.seed)
            window = max(1, config.window // len(one.stage.signs), config.round_steps)
            self.students[learner.sign] = Student(
                config, self.game, self.network(), learner, window
            )
            return replace(learner, weights=weights_of(self.students[learner.sign].network))
        return learner

    def _begin(self, learner: Learner, steps: int, seed: int) -> None:
        self.ahead[learner.sign] = self.executor.map(self.play, self._tasks(learner, steps, seed))

    def _learn(self, one: Round, learner: Learner) -> tuple[Learner, Figures]:
        began = time.perf_counter()
        played: list[Played] = [found for _, found in sorted(self.ahead.pop(learner.sign))]
        examples = {
            key: np.concatenate([table.examples[key] for table in played])
            for key in played[0].examples
        }
        steps = len(examples["values"])
        games = stored_games(self.tables, [table.states for table in played])
        if (left := one.stage.steps - learner.steps - steps) > 0:
            following = min(left, self.config.round_steps)
            self._begin(replace(learner, games=games), following, one.seed + 2**31)

        student = self.students[learner.sign]
        figures = student.learn(one, examples)
        if finished := sum(table.finished for table in played):
            figures["undecided"] = sum(table.truncated for table in played) / finished
            figures["steps_a_game"] = steps / finished
        figures["time/steps_per_second"] = steps / (time.perf_counter() - began)
        return one.after(steps, [SELF_PLAY], games=games, **student.learned()), figures

    def _tasks(self, learner: Learner, steps: int, seed: int) -> list[Task]:
        config, policy = self.config, self.policy(learner, {"method": "search"})
        aids = {name: array for name, array in learner.weights.items() if name.startswith(PREFIXES)}
        restored = restore_games(learner.games, self.tables, self.games)
        states: list[Any] = [None] * len(self.tables) if restored is None else restored
        seeds = np.random.default_rng(seed).integers(2**62, size=len(self.tables)).tolist()
        each = -(-steps // (self.games * len(self.tables)))
        settings = config.simulations, config.playout_steps, config.random_actions, config.td_lambda
        return [
            Task(game, policy, aids, own, self.games, each, *settings, own_seed)
            for game, own, own_seed in zip(self.tables, states, seeds, strict=True)
        ]
