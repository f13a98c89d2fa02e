"""SB3's MaskablePPO in self-play: each round against a draw from the pool and the `opponents`."""

from dataclasses import replace

import numpy as np

from zodiac_env.executors.base import Executor
from zodiac_env.executors.on_ray import OnRay
from zodiac_env.support.errors import OptionError
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import PPOConfig
from zodiac_env.training.method import Figures, Method
from zodiac_env.training.networks import usable_device
from zodiac_env.training.ppo import round as ppo_round
from zodiac_env.training.ppo.pool import Pool, noted_results, with_snapshot
from zodiac_env.training.ppo.sparring import OTHER
from zodiac_env.training.probes import seated_agents
from zodiac_env.training.run import Run
from zodiac_env.training.schedule import Round, learning_signs


class PPO(Method):
    """PPO learns from its latest rollout only, so a worker takes the gradient steps as it plays."""

    def __init__(self, run: Run, config: PPOConfig) -> None:
        self.run, self.config = run, config
        self.opponents = seated_agents(config.opponents, config)
        self.workers = min(run.model.cores, len(learning_signs(config)))

    def prepare(self, executor: Executor, trial: Round) -> None:
        """On Ray the workers need the device, and this process does not."""
        self.executor, device = executor, self.config.device.strip().lower()
        if not isinstance(executor, OnRay) or not device.startswith(("cuda", "auto")):
            usable_device(device)
        elif not executor.ask_for_gpus(len(learning_signs(self.config))) and device != "auto":
            raise OptionError(f"device {device!r} needs a GPU, and this Ray cluster has none")
        task = self._task(trial, Pool(self.run, [trial.learner]))
        task = replace(task, config=self.config.model_copy(update={"rollout": 2, "epochs": 1}))
        for workers in (1, self.workers * (self.workers > 1)):  # the first compiles for the rest
            list(executor.map(ppo_round.run_round, [task] * workers))

    def collect(self, rounds: list[Round]) -> list[ppo_round.Outcome]:
        pool = Pool(self.run, [self.run.state.learners[sign] for sign in rounds[0].stage.signs])
        outcomes = self.executor.map(ppo_round.run_round, [self._task(one, pool) for one in rounds])
        return [outcome for _, outcome in sorted(outcomes, key=lambda pair: pair[0])]

    def update(self, one: Round, collected: ppo_round.Outcome) -> tuple[Learner, Figures]:
        failures, game = noted_results(one.learner.failures, collected.results), self.run.model.game
        met = {n: one.identity(game) for n, one in self.opponents.items() if n in collected.met}
        met |= self.run.itself if collected.met - met.keys() else {}
        learner = one.after(collected.steps, met, failures=failures, **collected.learned)
        if learner.rounds % self.config.snapshot_rounds == 0:
            learner = with_snapshot(self.run, learner, self.config.pool_size)
        ends = sum(collected.results.values(), np.zeros(3))
        figures = {f"not_won/{name}": failures[name] for name in met if name in failures}
        return learner, collected.figures | figures | {
            "undecided": ends[OTHER] / max(1, ends.sum())
        }

    def _task(self, one: Round, pool: Pool) -> ppo_round.Task:
        learner, rng = one.learner, np.random.default_rng(one.seed)
        draw = pool.draw(learner, list(self.opponents.values()), self.config.self_play, rng)
        known = self.opponents | {agent.name: agent for agent in draw.agents}
        facing = [known.get(name) or pool.successor(name) for name in learner.facing]
        if None in facing or not facing:  # nobody else takes over a game, so they start afresh
            learner, facing = replace(learner, games={}), []
        return ppo_round.Task(
            config=self.config,
            model=self.run.model,
            learner=learner,
            draw=draw,
            facing=list(filter(None, facing)),
            steps=one.steps,
            learning_rates=one.rates,
            seed=int(rng.integers(2**31)),
            threads=max(1, self.run.model.cores // len(one.stage.signs)),
        )
