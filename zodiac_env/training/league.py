"""The loop that both methods share: rounds for each learner, with probes and saves between."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.executors.base import Executor
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.training.ancestry import first_learner, note_agents
from zodiac_env.training.checkpoint import Checkpoint
from zodiac_env.training.config import ANY
from zodiac_env.training.method import Method, Round
from zodiac_env.training.networks import DivergedError, misfit
from zodiac_env.training.probes import Probes
from zodiac_env.training.reporting import Reporter
from zodiac_env.training.run import CHECKPOINT, CONFIG, Run
from zodiac_env.training.schedule import Stage, clock_progress

SAVE_SECONDS = 30  # at most between checkpoints, unless one round takes longer
CURVE_SECONDS = 60


class League:
    def __init__(self, folder: Path, method: Method, state: Checkpoint) -> None:
        self.run, self.state, self.method = Run(folder, method, state), state, method
        self.config, self.stages, self.probes = method.config, method.stages(), Probes(self.run)
        note_agents(self.run)

    def check_start(self) -> None:
        for sign in self.stages[0].signs if self.config.start_from else ():
            first_learner(self.run, sign)

    def check_checkpoint(self) -> None:
        network, folder = self.method.network(), self.run.folder
        for learner in self.state.learners.values():
            if learner.sign not in {sign for stage in self.stages for sign in stage.signs}:
                raise ParseError(
                    f"{folder / CHECKPOINT} trains {learner.sign}, unlike its {CONFIG}"
                )
            if (learner.weights or learner.rounds) and (fault := misfit(network, learner.weights)):
                setting = "network" if self.config.network else f"hidden = {self.config.hidden}"
                raise OptionError(
                    f"{folder / CHECKPOINT} does not fit the {setting} of its {CONFIG}: {fault}. "
                    "A resumed run cannot change its network."
                )

    def train(self, executor: Executor, quiet: bool) -> dict[str, int]:
        with Reporter(self.run, self._share_done(), quiet) as reporter:
            self._say_where_it_goes_on(reporter)
            try:
                self._train(executor, reporter)
            except DivergedError as error:
                raise DivergedError(
                    f"training diverged: {error}. The last sound checkpoint is kept in "
                    f"{self.run.folder}; a new run needs a lower learning_rate"
                ) from None
            finally:  # on Ctrl-C too, with the learners that have finished this round
                self.run.save()
            reporter.draw_curves()
        return {sign: learner.steps for sign, learner in self.state.learners.items()}

    def _train(self, executor: Executor, reporter: Reporter) -> None:
        saved = drawn = time.monotonic()
        while True:
            stage = self._current_stage()
            probed = self.probes.take_due(stage, executor)
            for learner in probed:
                reporter.probed(learner)
            self.state.finished = stage is None
            if stage is None:
                return
            if probed or time.monotonic() - saved > SAVE_SECONDS:
                self.run.save()
                saved = time.monotonic()
            if probed and time.monotonic() - drawn > CURVE_SECONDS:
                reporter.draw_curves()
                drawn = time.monotonic()
            self._play_round(stage, reporter)

    def _play_round(self, stage: Stage, reporter: Reporter) -> None:
        state, rounds = self.state, self._rounds(stage)
        began = time.monotonic() - state.seconds
        for learner, figures in self.method.train(rounds):
            sign = learner.sign
            state.before[sign] = replace(state.learners[sign], history=[], optimiser={}, games={})
            state.learners[sign], state.seconds = learner, time.monotonic() - began
            reporter.round_done(learner, figures, self._share_done())
        state.before = {}

    def _current_stage(self) -> Stage | None:
        """The first in which someone has still to learn. Its learners are made when it begins."""
        learners = self.state.learners
        for stage in self.stages:
            for sign in (sign for sign in stage.signs if sign not in learners):
                shared = learners.get(ANY)
                learners[sign] = shared.heir(sign) if shared else first_learner(self.run, sign)
            if not self._is_behind_us(stage) and self._due(stage):
                return stage
        return None

    def _is_behind_us(self, stage: Stage) -> bool:
        """A run that is given more time does not go back to what later stages have built on."""
        learners = self.state.learners.values()
        if stage.signs == [ANY] and any(learner.sign != ANY for learner in learners):
            return True
        return stage.imitating and any(learner.steps for learner in learners)

    def _due(self, stage: Stage) -> list[str]:
        """After an interruption, those left behind catch up first. Everyone has one round."""
        in_time = self._clock(stage) < 1
        learners = [self.state.learners[sign] for sign in stage.signs]
        due = [one for one in learners if stage.taken(one) < stage.steps]
        due = [one for one in due if in_time or not one.rounds]
        return [one.sign for one in due if one.rounds == min(other.rounds for other in due)]

    def _rounds(self, stage: Stage) -> list[Round]:
        rounds = []
        for sign in self._due(stage):
            learner = self.state.learners[sign]
            steps = min(self.config.round_steps, stage.steps - stage.taken(learner))
            progress = stage.progress(learner, steps, self._clock(stage))
            rng = np.random.default_rng(
                [self.config.seed, learner.rounds, (*SIGNS, ANY).index(sign)]
            )
            rounds.append(
                Round(self.run, learner, stage, steps, progress, int(rng.integers(2**31)))
            )
        return rounds

    def _share_of_time(self) -> float:
        return self.state.seconds / (60 * self.config.minutes) if self.config.minutes else 0

    def _clock(self, stage: Stage) -> float:
        return clock_progress(self.stages, stage, self._share_of_time())

    def _share_done(self) -> float:
        steps = sum(learner.all_steps for learner in self.state.learners.values())
        return min(1, max(steps / sum(stage.size for stage in self.stages), self._share_of_time()))

    def _say_where_it_goes_on(self, reporter: Reporter) -> None:
        if not any(learner.rounds for learner in self.state.learners.values()):
            return
        if (stage := self._current_stage()) is None:
            reporter.say("This run is finished. More --steps or --minutes would extend it.")
        else:
            reporter.say(
                f"Going on at the learning rate reached, {self._rounds(stage)[0].rates[0]:.2g}, "
                "which a longer schedule does not raise. For a fresh one, use start_from."
            )
