"""Plays a few games to their ends, and cuts them into an episode for each seat."""

import copy
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.evaluation.seating import lend_partners, seat_agents, side_count


class Task(NamedTuple):
    """Its games depend only on these, not on where or when it runs."""

    game: Game
    agents: tuple[Agent, Agent]  # the agent, and whoever plays the other sides
    signs: tuple[tuple[str, ...], tuple[str, ...]]  # that each may be given
    opening: int
    seed: int
    first_game: int
    games: int


class Episode(NamedTuple):
    """One seat's T decisions. Observations and masks have a further row, for the game's end."""

    game: int
    seat: int
    sign: str | None
    agent: int  # an index into the task's agents
    outcome: float
    truncated: bool
    observations: np.ndarray  # (T + 1, size) uint8
    masks: np.ndarray  # (T + 1, actions) bool
    actions: np.ndarray  # (T,)
    rewards: np.ndarray  # (T,) all that the seat was paid until its next decision


class _Steps(NamedTuple):
    """A row for each step of each game."""

    rows: np.ndarray
    seats: np.ndarray  # -1 during the opening, which is nobody's decision
    observations: np.ndarray
    masks: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray  # for every seat


def play_episodes(task: Task) -> list[Episode]:
    sequence = np.random.SeedSequence(task.seed, spawn_key=[task.first_game])
    start_seed, *agent_seeds = sequence.generate_state(3, np.uint64).tolist()
    agents = [copy.copy(agent) for agent in task.agents]
    for agent, seed in zip(agents, agent_seeds, strict=True):
        agent.reseed(seed)
    batch, players = _seated_batch(task, start_seed)
    steps = _Steps(
        *map(np.concatenate, zip(*_play(batch, agents, players, task.opening), strict=True))
    )
    return list(_episodes(batch, steps, players, task.first_game))


def _seated_batch(task: Task, seed: int) -> tuple[Batch, np.ndarray]:
    """With the (games, seats) index of each seat's agent. The first takes each side in turn."""
    game, rows = task.game, np.arange(task.games)
    seating = lend_partners(game, seat_agents(game, *task.signs, task.games, seed), *task.signs)
    sides = (task.first_game + rows) % side_count(game)
    batch = Batch.create(game, task.games, seed)
    batch.reset_from(np.ones(task.games, bool), seed, None, seating.signs[sides, rows])
    return batch, np.where(seating.agent_plays[sides, rows], 0, 1)


def _play(batch: Batch, agents: list[Agent], players: np.ndarray, opening: int) -> Iterator[_Steps]:
    for step in itertools.count():
        rows, seats = (~batch.done).nonzero()[0], batch.seat
        if not len(rows):
            return
        seen = batch.observe()[rows], batch.action_mask()[rows]
        if step < opening:
            actions, seats[:] = batch.random_actions(), -1
        else:
            first = players[np.arange(len(batch)), seats] == 0
            actions = agents[0].act_batch(batch, first) + agents[1].act_batch(batch, ~first)
        batch.step(actions)
        yield _Steps(rows, seats[rows], *seen, actions[rows], batch.rewards[rows])


def _episodes(batch: Batch, steps: _Steps, players: np.ndarray, first: int) -> Iterator[Episode]:
    last_seen = [batch.observe(seat) for seat in range(batch.players)]
    signs, outcomes, truncated = batch.signs, batch.outcomes, batch.truncated
    nothing_legal = np.zeros(batch.game.actions, bool)
    for row in range(len(batch)):
        own = _Steps(*(array[steps.rows == row] for array in steps))
        for seat in range(batch.players):
            decisions = (own.seats == seat).nonzero()[0]
            if len(decisions):  # a game can end before a seat has acted
                yield Episode(
                    first + row,
                    seat,
                    None if signs[row, seat] == NO_SIGN else SIGNS[signs[row, seat]],
                    int(players[row, seat]),
                    float(outcomes[row, seat]),
                    bool(truncated[row]),
                    np.vstack([own.observations[decisions], last_seen[seat][row]]),
                    np.vstack([own.masks[decisions], nothing_legal]),
                    own.actions[decisions],
                    # The first decision is also paid what came before it.
                    np.add.reduceat(own.rewards[:, seat], [0, *decisions[1:]]),
                )
