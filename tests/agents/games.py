"""Positions and matches that the agents' tests share."""

import numpy as np

from tests.games.clash.table import position
from zodiac_env import load_agent, make_batch


def under_way(game, games, steps, **options):
    batch = make_batch(game, games, seed=0, **options)
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch


def mean_result(agent, rival, game, games, **options):
    """Of `agent`, on each side in turn, with `rival` on all the others."""
    batch = make_batch(game, games, seed=0, **options)
    agent, rival, sides = load_agent(agent), load_agent(rival, 1), np.array(batch.game.sides)
    seats, total = np.arange(games) % batch.players, 0
    while not batch.done.all():
        own = sides[batch.seat] == sides[seats]
        batch.step(agent.act_batch(batch, own) + rival.act_batch(batch, ~own))
        total += batch.rewards[np.arange(games), seats].mean()
    return total


def play_turn(agent, table):
    seat = table.seat
    while table.seat == seat and not table.result:
        table.batch.step(agent.act_batch(table.batch))
    return table


def win_in_two_actions():
    """Seat 0 must remove the star on sun0 and then place its own there."""
    return position("virgo", "sun1", mine="aries jupiter venus", theirs="sun0", rival="cancer")


def threat_to_stop():
    """Seat 1 will place a star on sun0 and win, unless seat 0 prevents it."""
    return position("virgo", "saturn", theirs="aries jupiter venus", rival_at="sun5")
