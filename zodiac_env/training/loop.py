"""The training loop: collect, update, evaluate, checkpoint."""

import contextlib
import time
from dataclasses import replace

from zodiac_env.executors.base import Executor
from zodiac_env.support.interrupts import uninterrupted
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import ANY, PPOConfig, SearchConfig
from zodiac_env.training.method import Method
from zodiac_env.training.networks import DivergedError
from zodiac_env.training.ppo.self_play import PPO
from zodiac_env.training.probes import Probes
from zodiac_env.training.progress import Callback, Progress, stops
from zodiac_env.training.replay import ReplayBuffer
from zodiac_env.training.reporting import Reporter
from zodiac_env.training.run import Run
from zodiac_env.training.schedule import Round, Schedule
from zodiac_env.training.search.self_play import SelfPlay
from zodiac_env.training.search.teacher import imitation

SAVE_SECONDS = 30  # between checkpoints, or so many times as long as one takes if that is more
CURVE_SECONDS = 60


class Trainer:
    """Making one refuses a bad config, and writes nothing."""

    def __init__(self, run: Run) -> None:
        self.run, self.state, config = run, run.state, run.config
        self.schedule, self.probes = Schedule(config, run.state), Probes(run)
        self.methods: dict[bool, Method] = {}  # by whether a stage imitates
        if isinstance(config, SearchConfig):
            self.methods[False] = SelfPlay(run, config)
        elif isinstance(config, PPOConfig):
            self.methods[False] = PPO(run, config)
            if config.teacher:
                self.methods[True] = imitation(run, config)
        run.check_learners(
            {sign for stage in self.schedule.stages for sign in stage.signs + stage.members}
        )
        self._next_rounds()

    def prepare(self, executor: Executor) -> None:
        for imitating, method in self.methods.items():
            stage = [stage for stage in self.schedule.stages if stage.imitating == imitating][-1]
            weights = next(one.weights for one in self.state.learners.values() if one.weights)
            learner = Learner(stage.signs[0], weights=weights)
            with contextlib.suppress(DivergedError):  # which the first real round will report
                method.prepare(executor, Round(learner, replace(stage, round_steps=1), 0, 0))

    def train(self, executor: Executor, reporter: Reporter, callback: Callback | None) -> None:
        save_at, draw_at = 0.0, time.monotonic() + CURVE_SECONDS
        reporter.began(self._next_rounds())
        try:
            reporter.probed(self.probes.take_due(self._next_rounds(), executor))
            while rounds := self._next_rounds():
                began, method = time.monotonic(), self.methods[rounds[0].stage.imitating]
                collected = method.collect(rounds)
                updated = list(map(method.update, rounds, collected))
                self._accept([learner for learner, _ in updated], time.monotonic() - began)
                reporter.updated(updated, self.schedule.share_done())

                reporter.probed(self.probes.take_due(following := self._next_rounds(), executor))

                if callback and stops(callback(Progress(self.run, updated))) and following:
                    reporter.probed(self.probes.take_due([], executor))
                    break
                if following and (began := time.monotonic()) >= save_at:
                    self.run.save()
                    save_at = time.monotonic() + SAVE_SECONDS * max(1, time.monotonic() - began)
                if time.monotonic() > draw_at:
                    reporter.draw_curves()
                    draw_at = time.monotonic() + CURVE_SECONDS
            else:
                self.state.finished = True
        except DivergedError as error:
            raise DivergedError(
                f"training diverged: {error}. The last sound checkpoint is kept in "
                f"{self.run.folder}; a new run needs a lower learning_rate"
            ) from None
        finally:  # on Ctrl-C too, as the last whole round left it
            self.run.save()
        reporter.draw_curves()

    def close(self) -> None:
        for method in self.methods.values():
            method.close()

    @uninterrupted()
    def _accept(self, learners: list[Learner], seconds: float) -> None:
        for learner in learners:
            self.run.model.check_sound(learner)
        self.state.learners |= {learner.sign: learner for learner in learners}
        self.state.seconds, self.state.finished = self.state.seconds + seconds, False

    def _next_rounds(self) -> list[Round]:
        """Of the first stage that is not over. Its learners are made when it begins."""
        learners = self.state.learners
        for stage in self.schedule.stages:
            for sign in (sign for sign in stage.signs if sign not in learners):
                shared = learners.get(ANY)
                learners[sign] = shared.heir(sign) if shared else self.run.first_learner(sign)
            for sign in stage.members:
                steps = learners[ANY].steps // len(stage.members)
                learners[sign] = replace(learners.get(sign, Learner(sign)), steps=steps)
            if rounds := self.schedule.rounds(stage):
                return rounds
            for sign in stage.signs if stage is not self.schedule.stages[-1] else ():
                learners[sign] = replace(learners[sign], replay=ReplayBuffer(), actor={})
        return []
