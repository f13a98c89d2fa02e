"""Players that look ahead in sampled deals, never in the true one. This is only compiled."""

import math

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.rule import Int, Setup, State, count_bits, lowest_bit, rule, without_lowest
from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.baselines.heuristics import Outlook, best_by, merit, outlook
from zodiac_env.games.astrocards.hidden import determinize
from zodiac_env.games.astrocards.rules import WHOLE_SET, held_sets, play, points
from zodiac_env.games.astrocards.state import GROUP_COUNT, held_cards, shown_cards

MAX_DEALS = 10_000
CANDIDATES = 5
# Playing a round out adds far more luck than knowledge, so a forecast takes over after this.
STEPS_AHEAD = 16
SPREAD = 4  # how far luck moves a lead in one round, in the highest card's value

# What each thing that a seat holds will bring it, as a round starts and as it ends. The weights
# were fitted to the heuristic's rounds by least squares, and are frozen with the env version.
UNOPENED, ALL_MISSING, SOME_MISSING = 0, 4, 8  # each the first of four rows, for cards of one set
INDICATOR, GROUP_PRIZE, PLACE_IN_TURN, MUST_OPEN = 12, 13, 14, 15
YIELDS = np.array(
    [
        [0.92, 0.48],  # the cards' points
        [0.75, 0.34],  # an average card for each
        [0.49, -0.09],  # with an indicator, the seat's share of the set's prize
        [-0.07, 0.12],  # and that share of an average card
        [0.99, 0.78],
        [0.81, -0.03],
        [0.74, 0.70],
        [0.27, 1.21],
        [1.12, 0.74],
        [0.58, 0.20],
        [0.78, 0.43],
        [0.48, 0.77],
        [3.19, 1.94],
        [0.83, 0.60],
        [0.23, -0.01],
        [-0.75, -0.87],
    ]
)


@rule
def search(g: State, setup: Setup, deals: Int, key: Int, scratch: np.ndarray) -> Int:
    actions = _shortlist(g, setup, key, scratch)
    return actions[_leads(g, setup, deals * (len(actions) > 1), key, scratch, actions).argmax()]


@rule
def appraise(
    g: State, setup: Setup, deals: Int, key: Int, scratch: np.ndarray, out: np.ndarray
) -> None:
    actions = _shortlist(g, setup, key, scratch)
    for i, total in enumerate(_leads(g, setup, deals, key, scratch, actions)):
        out[actions[i]].value = math.tanh(total / (deals * SPREAD * setup.top_value))
        out[actions[i]].visits = deals


@rule
def _leads(
    g: State, setup: Setup, deals: Int, key: Int, scratch: np.ndarray, actions: np.ndarray
) -> np.ndarray:
    """Try these actions in each deal, and let the heuristic play every seat from there."""
    seat, leads, future = np.int64(g.seat), np.zeros(len(actions)), scratch[0]
    for deal in range(deals):
        g.chance = mix(key, ~deal)
        determinize(g, setup, seat)
        for i in range(len(actions)):
            scratch[0] = g
            play(future, setup, actions[i])
            for _ in range(STEPS_AHEAD):
                if future.done or future.round != g.round:
                    break
                play(future, setup, best_by(merit, future, setup, outlook(future, setup), g.chance))
            leads[i] += _lead(future, setup, seat, not future.done and future.round == g.round)
    return leads


@rule
def _shortlist(g: State, setup: Setup, key: Int, scratch: np.ndarray) -> np.ndarray:
    scratch[0] = g
    rest, view, actions = scratch[0], outlook(g, setup), np.empty(CANDIDATES, np.int64)
    legal = 0
    for word in range(len(g.legal)):
        legal += count_bits(g.legal[word])
    for i in range(min(legal, CANDIDATES)):
        actions[i] = action = best_by(merit, rest, setup, view, key)
        rest.legal[action >> 6] ^= 1 << (action & 63)
    return actions[:legal]


@rule
def _lead(g: State, setup: Setup, seat: Int, mid_round: bool) -> float:
    """Over the other seats' mean, as the round is expected to end."""
    lead, view = 0.0, outlook(g, setup)
    for other in range(setup.players):
        total = g.scores[other] + (_forecast(g, setup, view, other) if mid_round else 0.0)
        lead += total if other == seat else -total / (setup.players - 1)
    return lead


@rule
def _yield(row: Int, lateness: float) -> float:
    return YIELDS[row, 0] * (1 - lateness) + YIELDS[row, 1] * lateness


@rule
def _forecast(g: State, setup: Setup, view: Outlook, seat: Int) -> float:
    """The points that a seat's hand should still bring it in this round."""
    average, lateness, _, group_prizes = view
    place = setup.places[8 * (g.resume if g.openings else g.seat) + seat]
    total = average * _yield(PLACE_IN_TURN, lateness) * place
    total += average * _yield(MUST_OPEN, lateness) * (g.openings > 0 and g.seat == seat)
    for group in range(GROUP_COUNT):
        each = average * _yield(INDICATOR, lateness)
        each += group_prizes[group] * _yield(GROUP_PRIZE, lateness)
        total += each * g.indicators[GROUP_COUNT * seat + group]
    sets = held_sets(g, seat)
    while sets:
        held_set = lowest_bit(sets)
        sets = without_lowest(sets)
        held, group = held_cards(g, seat, held_set), setup.groups[held_set]
        count, missing = count_bits(held), SET_SIZE - count_bits(shown_cards(g, held_set))
        row = UNOPENED if missing == SET_SIZE else ALL_MISSING if count == missing else SOME_MISSING
        value, played = points(g, setup, seat, held_set, held), _yield(row, lateness)
        total += value * (played - (1 - played) * setup.subtract_leftovers)
        total += average * count * _yield(row + 1, lateness)
        if g.indicators[GROUP_COUNT * seat + group]:
            whole = points(g, setup, seat, held_set, WHOLE_SET)
            prize = whole - SET_SIZE * average - group_prizes[group]
            claim = prize * _yield(row + 2, lateness) + average * _yield(row + 3, lateness)
            total += claim * count / missing
    return total


@rule
def standing(g: State, setup: Setup, seat: Int) -> float:
    """From -1 to 1 as a round ends. It is smooth, since a bare win or loss needs more samples."""
    rival = -np.inf
    for other in range(setup.players):
        if other != seat:
            rival = max(rival, g.scores[other])
    rounds_left = 0 if g.done else setup.rounds - g.round
    spread = SPREAD * setup.top_value * math.sqrt(1 + rounds_left)
    return math.tanh((g.scores[seat] - rival) / spread)
