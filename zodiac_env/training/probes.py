"""Measures learners as they train: against the probes, and against their own earlier policies."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.policies import Policies
from zodiac_env.agents.policy import Policy
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.envs.seats import Seats
from zodiac_env.evaluation import evaluate
from zodiac_env.evaluation.seating import side_count
from zodiac_env.executors.base import Executor, InProcess
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.config import ANY, TrainConfig
from zodiac_env.training.folder import MILESTONES
from zodiac_env.training.history import best_of, steps_at
from zodiac_env.training.references import load_agents
from zodiac_env.training.run import Run
from zodiac_env.training.schedule import Round, learning_signs

SNAPSHOTS = 2  # the earlier milestones that a new one plays
# For each member against all the signs: so many times `probe_games`, and at most so many.
LEAGUE_GAMES, MOST_LEAGUE_GAMES = 6, 1200
WIDENING = 0.2  # the least gap between milestones, of the steps so far, so that they stay few


class _Task(NamedTuple):
    game: Game
    policy: Policy
    probes: dict[str, Agent]
    snapshots: dict[int, Policy] | None  # by their steps; None unless this policy is a milestone
    league: Policy | None  # which a member meets when training ends
    games: int
    seed: int


class Probes:
    """What is due follows from the learners alone, so an interruption skips nothing."""

    def __init__(self, run: Run) -> None:
        self.run, self.config, self.game = run, run.config, run.model.game
        self.agents = seated_agents(self.config.probes, self.config)

    def take_due(self, rounds: list[Round], executor: Executor) -> list[Learner]:
        """Add a row to the history of each learner that is due one, and return those."""
        state = self.run.state
        learning = rounds[0].stage.signs + rounds[0].stage.members if rounds else []
        due = [one for one in state.learners.values() if self._is_due(one, one.sign in learning)]
        tasks = [self._task(learner, learner.sign in learning) for learner in due]
        for index, found in (executor if len(tasks) > 1 else InProcess()).map(_measure, tasks):
            learner = due[index]
            when = {"steps": learner.steps, "imitated": learner.imitated}
            row: dict[str, Any] = when | {"seconds": round(state.seconds, 2)} | found
            if "milestone" in row:  # it takes the lead unless the best so far outscores it
                best = best_of(learner)
                scores = row["milestone"].get(str(best), [1])
                row["best"] = (
                    learner.all_steps if np.mean(scores) >= 1 / side_count(self.game) else best
                )
            learner = replace(learner, history=[*learner.history, row])
            if "milestone" in row:
                name = f"{learner.sign}@{learner.all_steps}"
                self.run.policy(learner).save(self.run.file(MILESTONES, name))
            due[index] = state.learners[learner.sign] = learner
        return due

    def _is_due(self, learner: Learner, goes_on: bool) -> bool:
        if not (learner.history or learner.all_steps):  # so that any loss from the start shows
            return True
        last = steps_at(learner.history[-1]) if learner.history else 0
        every = self.config.probe_steps if goes_on else 1
        return learner.all_steps // every > last // every

    def _task(self, learner: Learner, goes_on: bool) -> _Task:
        config, run, snapshots = self.config, self.run, None
        kept = [steps_at(row) for row in learner.history if "milestone" in row]
        if kept:
            due = kept[-1] + (max(config.milestone_steps, WIDENING * kept[-1]) if goes_on else 1)
        else:  # a trained start is kept too, so that a worse policy never counts as the best
            due = 0 if learner.met or config.start_from else 1
        if config.milestone_steps and learner.all_steps >= due and learner.weights:
            rivals = [n for n in kept if n in (*kept[-SNAPSHOTS:], best_of(learner))]
            snapshots = {n: run.stored_policy(MILESTONES, f"{learner.sign}@{n}") for n in rivals}
        seed = int(np.random.default_rng([config.seed, learner.all_steps]).integers(2**31))
        league = None if goes_on or learner.weights else run.policy(run.state.learners[ANY])
        return _Task(
            self.game, run.policy(learner), self.agents, snapshots, league, config.probe_games, seed
        )


def seated_agents(listed: list[Any], config: TrainConfig) -> dict[str, Agent]:
    """By name. It refuses one that cannot take the seats beside a learner's."""
    agents, game = load_agents(listed), config.make_game()
    for agent in agents.values():
        for sign in learning_signs(config):
            Seats(game, 1, None if sign == ANY else sign, agent, backend="numpy")
    return agents


def _measure(task: _Task) -> dict[str, Any]:
    game, sides = task.game, side_count(task.game)

    def play(policy: Policy, opponent: Agent, games: int = task.games) -> Any:
        agent = _agent("learner", policy)
        return evaluate(
            game.name, agent, opponent, games, task.seed, reference=False, workers=1,
            **game.options,
        )  # fmt: skip

    row: dict[str, Any] = {}
    for name, probe in task.probes.items():
        result = play(task.policy, probe)
        if not row:
            row = {"score": result.score, "rating": _rating(result.score, result.games, sides)}
        row[f"score/{name}"], row[f"wins/{name}"] = result.score, result.win_rate
        row[f"truncated/{name}"] = result.truncations / result.games
    if task.league:
        games = min(LEAGUE_GAMES * task.games, MOST_LEAGUE_GAMES)
        match = play(task.policy, _agent("league", task.league), games)
        row |= _by_rival(game, match.matches[0].played)
    row = {key: round(value, 4) for key, value in row.items()}

    if task.snapshots is not None:
        row["milestone"] = {}
        for steps, snapshot in task.snapshots.items():
            newer, older = (_fit_to_meet_itself(game, policy) for policy in (task.policy, snapshot))
            scores = play(newer, _agent("snapshot", older)).matches[0].played["score"]
            row["milestone"][str(steps)] = scores.reshape(-1, sides).mean(axis=1).round(3).tolist()
    return row


def _by_rival(game: Game, played: np.ndarray) -> dict[str, float]:
    """The score in the games where each sign was on another side."""
    is_rival = np.not_equal.outer(played["seat"], game.sides)
    met = {sign: ((played["signs"] == at) & is_rival).any(axis=1) for at, sign in enumerate(SIGNS)}
    return {
        f"against/{s}": float(played["score"][its].mean()) for s, its in met.items() if its.any()
    }


def _agent(name: str, policy: Policy) -> Agent:
    return NetworkAgent(Policies(name, [policy]))


def _fit_to_meet_itself(game: Game, policy: Policy) -> Policy:
    """Where a sign cannot hold every seat, both policies play all signs alike."""
    return replace(policy, sign=None) if game.distinct_signs or game.signs else policy


def _rating(score: float, games: int, sides: int) -> float:
    """Elo points above the probe. One imagined even game keeps a sweep finite."""
    score = (score * games + 0.5) / (games + 1)
    return 400 * math.log10(score / (1 - score) * (sides - 1))
