"""The training loop: rounds in which every learner plays the pool, each with its checkpoint."""

import copy
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.policy import load_policy_agent
from zodiac_env.core.errors import OptionError, import_extra
from zodiac_env.core.files import PathLike, write_text
from zodiac_env.core.signs import SIGNS
from zodiac_env.envs.seats import Seats
from zodiac_env.executors import open_executor, usable_cores
from zodiac_env.training.config import ALL, ANY, TrainConfig
from zodiac_env.training.pool import draw_opponents, note_results
from zodiac_env.training.run import CONFIG, Learner, Run, new_run, old_run

if TYPE_CHECKING:
    from zodiac_env.training.learner import Outcome, Task

CURVE_SECONDS = 30
FINAL_RATE = 0.1  # of a stage's first learning rate
FINE_TUNING_RATE = 0.4  # of the shared stage's, so that a sign keeps what all have learned


def train(
    config: TrainConfig,
    out: PathLike,
    executor: str = "local",
    address: str | None = None,
    quiet: bool = False,
) -> dict[str, int]:
    """Train into the new folder `out`, which `load_agent` then plays. Returns steps by sign."""
    _check(config)
    with (
        _executor(config, executor, address) as pool,
        new_run(Path(out).expanduser(), config) as run,
    ):
        return _League(run).train(pool, quiet)


def resume(
    out: PathLike,
    executor: str = "local",
    address: str | None = None,
    quiet: bool = False,
    **changes: Any,
) -> dict[str, int]:
    """Go on from a run's last checkpoint. Only its length and its machine can be changed."""
    with old_run(Path(out).expanduser(), changes) as run:
        _check(run.config, started=bool(run.learners))
        write_text(run.folder / CONFIG, run.config.to_toml())
        with _executor(run.config, executor, address) as pool:
            return _League(run).train(pool, quiet)


def _signs(config: TrainConfig) -> list[str]:
    return list(config.make_game().signs or SIGNS) if config.sign == ALL else [config.sign]


def _cores(config: TrainConfig) -> int:
    return config.workers or usable_cores()


def _executor(config: TrainConfig, kind: str, address: str | None) -> Any:
    workers = min(_cores(config), len(_signs(config))) if kind == "local" else config.workers
    return open_executor(kind, workers or None, address)


def _check(config: TrainConfig, started: bool = False) -> None:
    """Refuse a bad config before anything is written."""
    game = config.make_game()
    for name in (*config.opponents, *filter(None, [config.teacher])):
        load_agent(name).check(game)
    if config.sign not in (ANY, ALL):
        Seats(game, 1, config.sign, "random", backend="numpy")
    if config.start_from and not started:
        for sign in _signs(config):
            _first_learner(config, sign)
    for module in ("sb3_contrib", "tensorboard", "tqdm"):
        import_extra(module, "train")
    from zodiac_env.training.learner import check_device

    check_device(config.device)


def _first_learner(config: TrainConfig, sign: str) -> Learner:
    if not config.start_from:
        return Learner(sign)
    agent = load_policy_agent(config.start_from)
    agent.check(config.make_game())
    own = [policy for policy in agent.policies if policy.game == config.game]
    policy = max(own, key=lambda policy: (policy.sign == sign, policy.sign is None))
    widths = [len(v) for k, v in policy.weights.items() if k.startswith("layers") and v.ndim == 1]
    if widths != config.hidden:
        raise OptionError(f"{config.start_from} has hidden={widths}, not {config.hidden}")
    return Learner(sign, weights=policy.weights, met=agent.trained_against)


class _League:
    def __init__(self, run: Run) -> None:
        self.run, self.config = run, run.config
        self.game = self.config.make_game()
        # A stage is its learners and the steps that each takes. Imitation belongs to the first.
        self.stages = [(list(dict.fromkeys(_signs(self.config))), self.config.steps)]
        if self.config.shared_steps and self.config.sign != ANY:
            self.stages.insert(0, ([ANY], self.config.shared_steps))
        imitation = self.config.imitation_steps * len(self.stages[0][0])
        self.total = imitation + sum(len(signs) * steps for signs, steps in self.stages)
        self.started = time.monotonic() - run.seconds

    def train(self, executor: Any, quiet: bool) -> dict[str, int]:
        from zodiac_env.training.learner import run_round
        from zodiac_env.training.reporting import Reporter

        run = self.run
        done = sum(learner.steps + learner.imitated for learner in run.learners.values())
        with Reporter(run, self.total, done, quiet) as reporter:
            drawn = time.monotonic()
            while tasks := self._next_round():
                try:
                    for index, outcome in executor.map(run_round, tasks):
                        learner = self._after(tasks[index], outcome)
                        run.learners[learner.sign], run.seconds = learner, self._seconds()
                        reporter.round_done(learner, outcome.steps, outcome.figures)
                finally:  # on Ctrl-C too, for the learners that have finished this round
                    run.save()
                if time.monotonic() - drawn > CURVE_SECONDS:
                    reporter.draw_curves()
                    drawn = time.monotonic()
            run.export()
            reporter.draw_curves()
        return {sign: learner.steps for sign, learner in run.learners.items()}

    def _seconds(self) -> float:
        return time.monotonic() - self.started

    def _clock_progress(self, stage: int) -> float:
        """How far a time limit has run through a stage. Stages share the time by their steps."""
        if not self.config.minutes:
            return 0
        sizes = [len(signs) * steps for signs, steps in self.stages]
        elapsed = self._seconds() / (60 * self.config.minutes) * sum(sizes)
        return max(0, (elapsed - sum(sizes[:stage])) / sizes[stage])

    def _next_round(self) -> list["Task"]:
        learners = self.run.learners
        for stage, (signs, steps) in enumerate(self.stages):
            for sign in (sign for sign in signs if sign not in learners):
                learners[sign] = (
                    learners[ANY].heir(sign) if stage else _first_learner(self.config, sign)
                )
            in_time = self._clock_progress(stage) < 1
            due = [learners[s] for s in signs if learners[s].steps < steps]
            due = [learner for learner in due if in_time or not learner.rounds]
            if due:  # after an interruption, those left behind catch up first
                fewest = min(learner.rounds for learner in due)
                due = [learner for learner in due if learner.rounds == fewest]
                return [self._task(learner, stage) for learner in due]
        return []

    def _task(self, learner: Learner, stage: int) -> "Task":
        from zodiac_env.training.learner import Task

        config, run, (signs, planned) = self.config, self.run, self.stages[stage]
        rng = np.random.default_rng(
            [config.seed, learner.rounds, (*SIGNS, ANY).index(learner.sign)]
        )
        scripted = [load_agent(name) for name in config.opponents]
        members = run.pool_members(signs)
        draw = draw_opponents(
            self.game, learner.sign, scripted, members, run.pool_member, learner.failures,
            config.self_play, rng,
        )  # fmt: skip
        to_imitate = 0 if stage else config.imitation_steps - learner.imitated
        steps = min(config.round_steps, to_imitate if to_imitate > 0 else planned - learner.steps)
        clock, peak = self._clock_progress(stage), config.learning_rate * FINE_TUNING_RATE**stage
        first, last = (
            peak * (1 - (1 - FINAL_RATE) * min(1, max(clock, taken / planned)))
            for taken in (learner.steps, learner.steps + steps)
        )
        return Task(
            config=config,
            sign=learner.sign,
            weights=learner.weights,
            optimiser=learner.optimiser,
            draw=draw,
            steps=steps,
            imitating=to_imitate > 0,
            learning_rates=(first, last),
            seed=int(rng.integers(2**31)),
            threads=max(1, _cores(config) // len(signs)),
        )

    def _after(self, task: "Task", outcome: "Outcome") -> Learner:
        """The learner after a round: a new object, so that Ctrl-C finds none half changed."""
        from zodiac_env.training.reporting import rating

        before = self.run.learners[task.sign]
        learner = copy.deepcopy(Learner(**{**vars(before), "weights": {}, "optimiser": {}}))
        learner.weights, learner.optimiser = outcome.weights, outcome.optimiser
        learner.rounds += 1
        learner.imitated += outcome.steps * task.imitating
        learner.steps += outcome.steps * (not task.imitating)
        names = [agent.name for agent in task.draw.agents]
        note_results(learner.failures, names, outcome.results)
        met = task.draw.met
        learner.met = list(
            dict.fromkeys(learner.met + met + [task.config.teacher] * task.imitating)
        )
        learner.history.append(
            {
                "seconds": round(self._seconds(), 1),
                "steps": learner.steps,
                "score": round(outcome.probe, 4),
                "rating": round(rating(outcome.probe, len(set(self.game.sides))), 1),
                "undecided": round(outcome.results[:, 2].sum() / max(1, outcome.results.sum()), 4),
            }
        )
        outcome.figures.update(
            {f"not_won/{name}": learner.failures[name] for name in met if name in learner.failures}
        )
        if not task.imitating and learner.rounds % task.config.snapshot_rounds == 0:
            self.run.add_to_pool(learner)
        return learner
