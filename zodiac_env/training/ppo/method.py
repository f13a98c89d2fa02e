"""PPO in the league: a teacher first if there is one, then rounds against the pool."""

from collections.abc import Iterator

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.envs.seats import Seats
from zodiac_env.executors.base import Executor
from zodiac_env.executors.on_ray import OnRay
from zodiac_env.support.errors import OptionError
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.learner import Learner
from zodiac_env.training.method import Figures, Method, Round
from zodiac_env.training.networks import usable_device
from zodiac_env.training.ppo import round as ppo_round
from zodiac_env.training.ppo.pool import Pool, draw_opponents, noted_results, with_snapshot
from zodiac_env.training.ppo.sparring import OTHER
from zodiac_env.training.references import load_agents
from zodiac_env.training.schedule import Stage, learning_signs

FINAL_PLAYOUT_RATE = 0.01  # play-outs are noisy, and only a low rate averages that away


class PPOMethod(Method):
    """Each learner's round is one task, which learns where it runs."""

    def __init__(self, config: TrainConfig) -> None:
        super().__init__(config)
        self.opponents = load_agents(config.opponents)
        self.teacher = load_agent(config.teacher) if config.teacher else None
        self.agents = {"random": load_agent("random"), **self.opponents}
        for agent in self.opponents.values():  # refuses one that cannot take the other seats
            for sign in learning_signs(config):
                Seats(self.game, 1, None if sign == ANY else sign, agent, backend="numpy")
        if self.teacher:
            self.teacher.check(self.game)
            self.agents[self.teacher.name] = self.teacher
            if config.playouts and not isinstance(self.teacher, ScriptedAgent):
                raise OptionError(
                    f"play-outs need a scripted teacher: set playouts=0 to copy {self.teacher.name}"
                )

    def stages(self) -> list[Stage]:
        config, stages = self.config, super().stages()
        if not self.teacher:
            return stages
        share, pupils = FINAL_PLAYOUT_RATE if config.playouts else 1, stages[0].signs
        return [Stage(pupils, config.imitation_steps, config.imitation_rate, share, True), *stages]

    def workers(self) -> int:
        return min(self.cores, len(learning_signs(self.config)))

    def prepare(self, executor: Executor) -> None:
        """On Ray the workers need the device, and this process does not."""
        self.executor, device = executor, self.config.device.strip().lower()
        if not isinstance(executor, OnRay) or not device.startswith(("cuda", "auto")):
            usable_device(device)
        elif not executor.ask_for_gpus(len(learning_signs(self.config))) and device != "auto":
            raise OptionError(f"device {device!r} needs a GPU, and this Ray cluster has none")

    def train(self, rounds: list[Round]) -> Iterator[tuple[Learner, Figures]]:
        pool = Pool(rounds[0].run, rounds[0].stage.signs, rounds[0].learner.rounds)
        tasks = [self._task(one, pool) for one in rounds]
        for index, outcome in self.executor.map(ppo_round.run_round, tasks):
            yield self._after(rounds[index], tasks[index], outcome)

    def _task(self, one: Round, pool: Pool) -> ppo_round.Task:
        config, learner, rng = self.config, one.learner, np.random.default_rng(one.seed)
        draw = draw_opponents(
            self.game, learner.sign, list(self.opponents.values()), pool.members, pool.load,
            learner.failures, config.self_play, rng,
        )  # fmt: skip
        known = self.agents | self.opponents | {agent.name: agent for agent in draw.agents}
        return ppo_round.Task(
            config=config,
            learner=learner,
            own_network=self.own_network,
            draw=draw,
            facing=[known.get(name) or pool.rival(name) for name in learner.facing],
            teacher=self.teacher if one.stage.imitating else None,
            steps=one.steps,
            learning_rates=one.rates,
            seed=int(rng.integers(2**31)),
            threads=max(1, self.cores // len(one.stage.signs)),
        )

    def _after(
        self, one: Round, task: ppo_round.Task, outcome: ppo_round.Outcome
    ) -> tuple[Learner, Figures]:
        failures = noted_results(one.learner.failures, outcome.results)
        met = task.draw.met + ([task.teacher.name] if task.teacher else [])
        learner = one.after(outcome.steps, met, failures=failures, **outcome.learned)
        if not task.teacher and learner.rounds % self.config.snapshot_rounds == 0:
            learner = with_snapshot(one.run, learner)
        ends = sum(outcome.results.values(), np.zeros(3))
        figures = {f"not_won/{name}": failures[name] for name in task.draw.met if name in failures}
        return learner, outcome.figures | figures | {"undecided": ends[OTHER] / max(1, ends.sum())}
