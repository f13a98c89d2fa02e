"""The training loop: rounds in which every learner plays the pool, each with its checkpoint."""

import copy
import time
from typing import TYPE_CHECKING, Any

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.policy import load_policy_agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.core.signs import SIGNS
from zodiac_env.envs.seats import Seats
from zodiac_env.executors import open_executor, usable_cores
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.support.files import PathLike, user_path, write_text
from zodiac_env.training.config import ALL, ANY, TrainConfig
from zodiac_env.training.learner import Learner
from zodiac_env.training.ppo.pool import draw_opponents, note_results
from zodiac_env.training.run import CONFIG, Run, new_run, old_run
from zodiac_env.training.schedule import Stage, clock_progress, learning_signs, plan

if TYPE_CHECKING:
    from zodiac_env.training.ppo.round import Outcome, Task

CURVE_SECONDS = 30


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
        new_run(user_path(out), config) as run,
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
    with old_run(user_path(out), changes) as run:
        _check(run.config, started=bool(run.learners))
        write_text(run.folder / CONFIG, run.config.to_toml())
        with _executor(run.config, executor, address) as pool:
            return _League(run).train(pool, quiet)


def _cores(config: TrainConfig) -> int:
    return config.workers or usable_cores()


def _executor(config: TrainConfig, kind: str, address: str | None) -> Any:
    workers = (
        min(_cores(config), len(learning_signs(config))) if kind == "local" else config.workers
    )
    return open_executor(kind, workers or None, address)


def _check(config: TrainConfig, started: bool = False) -> None:
    """Refuse a bad config before anything is written."""
    game = config.make_game()
    for name in (*config.opponents, *filter(None, [config.teacher])):
        load_agent(name).check(game)
    teacher = config.teacher
    if teacher and config.playouts and not isinstance(load_agent(teacher), ScriptedAgent):
        raise OptionError(f"play-outs need a scripted teacher: set playouts=0 to copy {teacher}")
    if config.sign not in (ANY, ALL):
        Seats(game, 1, config.sign, "random", backend="numpy")
    if config.start_from and not started:
        for sign in learning_signs(config):
            _first_learner(config, sign)
    for module in ("sb3_contrib", "tensorboard", "tqdm"):
        import_extra(module, "train")
    from zodiac_env.training.ppo.round import check_device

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
        self.stages = plan(self.config)
        self.started = time.monotonic() - run.seconds

    def train(self, executor: Any, quiet: bool) -> dict[str, int]:
        from zodiac_env.training.ppo.round import run_round
        from zodiac_env.training.reporting import Reporter

        run = self.run
        done = sum(learner.steps + learner.imitated for learner in run.learners.values())
        with Reporter(run, sum(stage.size for stage in self.stages), done, quiet) as reporter:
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

    def _clock_progress(self, stage: Stage) -> float:
        limit = 60 * self.config.minutes
        return clock_progress(self.stages, stage, self._seconds() / limit) if limit else 0

    def _next_round(self) -> list["Task"]:
        learners = self.run.learners
        for stage in self.stages:
            for sign in (sign for sign in stage.signs if sign not in learners):
                shared = learners.get(ANY)
                learners[sign] = shared.heir(sign) if shared else _first_learner(self.config, sign)
            in_time = self._clock_progress(stage) < 1
            due = [learners[s] for s in stage.signs if stage.taken(learners[s]) < stage.steps]
            due = [learner for learner in due if in_time or not learner.rounds]
            if due:  # after an interruption, those left behind catch up first
                fewest = min(learner.rounds for learner in due)
                due = [learner for learner in due if learner.rounds == fewest]
                return [self._task(learner, stage) for learner in due]
        return []

    def _task(self, learner: Learner, stage: Stage) -> "Task":
        from zodiac_env.training.ppo.round import Task

        config, run, signs = self.config, self.run, stage.signs
        rng = np.random.default_rng(
            [config.seed, learner.rounds, (*SIGNS, ANY).index(learner.sign)]
        )
        scripted = [load_agent(name) for name in config.opponents]
        members = run.pool_members(signs)
        draw = draw_opponents(
            self.game, learner.sign, scripted, members, run.pool_member, learner.failures,
            config.self_play, rng,
        )  # fmt: skip
        taken, clock = stage.taken(learner), self._clock_progress(stage)
        steps = min(config.round_steps, stage.steps - taken)
        return Task(
            config=config,
            sign=learner.sign,
            weights=learner.weights,
            optimiser=learner.optimiser,
            draw=draw,
            steps=steps,
            imitating=stage.imitating,
            learning_rates=(stage.rate(taken, clock), stage.rate(taken + steps, clock)),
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
