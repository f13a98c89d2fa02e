"""Plays a position's actions out in more and more deals, until the rest are not worth the time.

An action's merit is taken as normal about the policy's guess. It drops out when the most that more
deals could be expected to gain by it is less than they would cost.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from zodiac_env.search.oracle import LEAD_WEIGHT
from zodiac_env.search.playouts import NO_ACTION, Prospects

Array = np.ndarray

FIRST_DEALS, GROWTH = 16, 1.6  # of the deals so far, from one heat to the next
PRICE = 0.001  # the odds of winning that the `most` deals of one action are worth
TYPICAL_DEALS = 4  # as many deals with a point of noise are assumed, since a few may all agree


class Field(NamedTuple):
    """(games, k), for the actions that start."""

    actions: Array  # filled up with `NO_ACTION`
    logits: Array
    racing: Array  # whether it may be chosen; the others are only valued


class Finish(NamedTuple):
    winners: Array  # (games,) columns of the field
    odds: Array  # (games,) of winning, after that action
    stakes: Array  # (games,)
    edges: Array  # (games, k) each action's merit less the winner's, so 0 at most
    deals: Array  # (games, k)


def race(
    play_out: Callable[[Array, Array, range], Prospects],
    field: Field, policy_deals: float, least: int, most: int,
) -> Finish:  # fmt: skip
    """`play_out` takes some of the games, their actions and the deals.

    The policy's logits weigh as much as `policy_deals`. Every action gets the `least` deals.
    """
    (games, width), running, racing = field.actions.shape, field.actions != NO_ACTION, field.racing
    finish = Finish(np.zeros(games, int), *np.zeros((2, games)), *np.zeros((2, games, width)))
    sums = [*np.zeros((3, games, width)), np.zeros((games, width, width))]
    left, played = np.arange(games), 0
    while len(left):
        heat = range(played, min(most, max(FIRST_DEALS, int(GROWTH * played))))
        new = play_out(left, np.where(running, field.actions[left], NO_ACTION), heat)
        for total, mean in zip(sums, (new.odds, new.merits, new.stakes, new.products), strict=True):
            total[left] += len(heat) * mean
        played, rows = heat.stop, np.arange(len(left))
        odds, merits, stakes, products = (total[left] / played for total in sums)
        stakes = stakes.mean(axis=1, where=racing, keepdims=True)

        hopes = stakes * field.logits[left]
        estimates = hopes + played / (played + policy_deals) * (merits - hopes)
        leaders = np.where(racing, estimates, -np.inf).argmax(axis=1)
        edges = np.minimum(estimates - estimates[rows, leaders, None], 0)
        finish.winners[left], finish.stakes[left] = leaders, stakes[:, 0]
        finish.odds[left] = odds[rows, leaders]
        finish.edges[left] = np.where(running, edges, finish.edges[left])
        finish.deals[left] += len(heat) * running

        noise = played * _variances(merits, products, leaders) + TYPICAL_DEALS * stakes**2
        doubts = np.sqrt(noise / (played + TYPICAL_DEALS) / (played + policy_deals))
        # Only the odds of winning are worth time, and not the lead.
        gains = _expected_gain(edges, doubts) * (1 - LEAD_WEIGHT / stakes)
        racing = racing & (gains > PRICE * (played + policy_deals) / most)
        racing[rows, leaders] = True
        running = running if played < least else racing
        going = (running.sum(axis=1) > 1) & (played < most)
        left, running, racing = left[going], running[going], racing[going]
    return finish


def _variances(merits: Array, products: Array, leaders: Array) -> Array:
    """Of each action's merit less the leader's, from deal to deal."""
    rows, squares = np.arange(len(leaders)), products.diagonal(axis1=1, axis2=2)
    differences = squares + squares[rows, leaders, None] - 2 * products[rows, leaders]
    return np.maximum(differences - (merits - merits[rows, leaders, None]) ** 2, 0)


def _expected_gain(edges: Array, doubts: Array) -> Array:
    """From knowing a normal edge, and taking it only if it is above 0."""
    steps = np.maximum(edges / doubts, -10)
    return doubts * (np.exp(-(steps**2) / 2) / np.sqrt(2 * np.pi) + steps * ndtr(steps))
