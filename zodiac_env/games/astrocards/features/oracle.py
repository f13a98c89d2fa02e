"""What the oracle is shown: a row for each seat, from all the hands. Only compiled.

It judges only positions of training and of sampled deals. Policy files depend on these numbers, so
they are frozen with the env version. Values are in units of the top card.
"""

import numpy as np

from zodiac_env.core.features import OracleFeatures
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    bit_at,
    count_bits,
    lowest_bit,
    rule,
    uncounted_inlined_rule,
    uncounted_rule,
    without_lowest,
)
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.features.summary import put_terms
from zodiac_env.games.astrocards.rules import held_sets, offered_sets
from zodiac_env.games.astrocards.state import (
    GROUP_COUNT,
    MAIN_CARDS,
    SEATS,
    complete_sets,
    held_cards,
    round_of,
    seat_after,
    shown_cards,
    started_sets,
)

Array = np.ndarray

# Columns. A holding is of h of the m cards that a set lacks. A claim's kind is whether its set is
# unopened, open, or in one hand, and whether the claimer is also the one to complete it.
HOLDINGS, HELD_VALUE, CLAIMS, PRIZES, CHEAPEST, REST = 0, 10, 20, 26, 32, 33
FEATURES = 66
SET = np.dtype([("values", np.float64, (SET_SIZE,)), ("worth", np.float64), ("missing", np.int64)])
GROUP = np.dtype(
    [
        ("sets", np.int64),  # still to be claimed
        ("worth", np.float64),  # their mean
        ("claimers", np.int64, (SEATS,)),  # by the seat that completes a set
        ("claims", np.float64, (SEATS,)),  # by seat, if indicators never ran out
    ]
)


@uncounted_rule
def _find_claimers(g: State, setup: Setup, index: Int, group: State) -> None:
    sets = group.sets = count_bits(setup.group_sets[index] & ~complete_sets(g))
    group.worth = 0
    for seat in range(setup.players):
        claimer = seat
        while sets and g.indicators[GROUP_COUNT * claimer + index] == 0:
            claimer = seat_after(setup, claimer, 1)
        group.claimers[seat], group.claims[seat] = claimer, 0


@uncounted_rule
def _summarise_sets(g: State, setup: Setup, sets: Array, groups: Array) -> float:
    """Returns the worth of all that are still to be claimed."""
    first, unit, total = MAIN_CARDS * round_of(g, setup), 1 / setup.top_value, 0.0
    for index in range(SETS):
        one, group = sets[index], groups[setup.groups[index]]
        one.missing, one.worth = SET_SIZE - count_bits(shown_cards(g, index)), 0
        for card in range(SET_SIZE if one.missing else 0):
            one.values[card] = unit * setup.values[first + SETS * card + index]
            one.worth += one.values[card]
        group.worth += one.worth / max(group.sets, 1)
        total += one.worth
    return total


@uncounted_rule
def _count_hand(g: State, setup: Setup, seat: Int, sets: Array, groups: Array, rows: Array) -> None:
    row, left, cheapest = rows[seat], held_sets(g, seat), 1.0
    while left:
        index, left = lowest_bit(left), without_lowest(left)
        one, group, cards = sets[index], groups[setup.groups[index]], held_cards(g, seat, index)
        held, missing, value = count_bits(cards), one.missing, 0.0
        for card in range(SET_SIZE):
            value += one.values[card] * bit_at(cards, card)
            opens = bit_at(cards, card) & (missing == SET_SIZE)
            cheapest = min(cheapest, one.values[card] if opens else 1.0)
        holding = missing * (missing - 1) // 2 + held - 1
        row[HOLDINGS + holding] += 0.5
        row[HELD_VALUE + holding] += 0.5 * value * (1 + (g.signs[seat] == index))

        claimer, odds = group.claimers[seat], held / missing
        kind = 2 * (missing < SET_SIZE) * (1 + (held == missing)) + (claimer == seat)
        prize = one.worth * (1 + (g.signs[claimer] == index)) - group.worth
        rows[claimer, CLAIMS + kind] += 0.5 * odds
        rows[claimer, PRIZES + kind] += odds * prize
        group.claims[claimer] += odds
    row[CHEAPEST] = cheapest


@uncounted_inlined_rule
def _indicators(g: State, seat: Int) -> Int:
    total = 0
    for index in range(GROUP_COUNT):
        total += g.indicators[GROUP_COUNT * seat + index]
    return total


@uncounted_rule
def _write_indicators(g: State, seat: Int, groups: Array, row: Array) -> Int:
    kinds = worth = sure = idle = 0.0
    for index in range(GROUP_COUNT):
        own, group = 1.0 * g.indicators[GROUP_COUNT * seat + index], groups[index]
        kinds, worth = kinds + (own > 0), worth + own * group.worth
        sure += min(own, group.claims[seat]) * group.worth
        idle = max(idle, own - group.claims[seat])
    return put_terms(row, REST, (_indicators(g, seat) / 4, kinds / 2, worth / 8, sure / 8, idle))


@uncounted_rule
def _write_race(g: State, setup: Setup, seat: Int, at: Int, row: Array) -> Int:
    """Who can play soon, and who is near to ending the round."""
    open_sets = started_sets(g) ^ complete_sets(g)
    size, own = 1.0 * g.sizes[seat], held_sets(g, seat)
    playable, plays = 1.0 * count_bits(own & open_sets), count_bits(own) + _indicators(g, seat)
    at = put_terms(row, at, (size / 16, 2 / (1 + size), playable / 2, min(playable, 1.0)))
    fewest_plays = fewest_indicators = 99
    blocked = 0.0
    for places in range(1, setup.players):
        other = seat_after(setup, seat, places)
        theirs, indicators = held_sets(g, other), _indicators(g, other)
        fewest_plays = min(fewest_plays, count_bits(theirs) + indicators)
        fewest_indicators = min(fewest_indicators, indicators)
        blocked += theirs & open_sets == 0
    at = put_terms(row, at, (plays / 12, 2 / (1 + plays), 2 / (1 + fewest_plays)))
    at = put_terms(row, at, ((fewest_plays - plays) / 4, 1 / (1 + fewest_indicators), blocked / 2))
    for places in (1, setup.players - 1):
        theirs = held_sets(g, seat_after(setup, seat, places)) & open_sets
        at = put_terms(row, at, (count_bits(theirs) / 2, count_bits(theirs & own) / 2))
    place = setup.places[8 * (g.resume if g.openings else g.seat) + seat]
    on_turn, opening = 1.0 * (g.seat == seat), 1.0 * offered_sets(g)[1]
    at = put_terms(row, at, (place / setup.players, 1.0 * (place == 0), 1.0 * (place == 1)))
    return put_terms(row, at, (on_turn * opening, opening, 1.0 * (g.openings > 1)))


@rule
def describe(g: State, setup: Setup, rows: Array) -> None:
    _write_rows(g, setup, np.empty(SETS, SET), np.empty(GROUP_COUNT, GROUP), rows)


@uncounted_rule
def _write_rows(g: State, setup: Setup, sets: Array, groups: Array, rows: Array) -> None:
    for index in range(GROUP_COUNT):
        _find_claimers(g, setup, index, groups[index])
    worth, complete = _summarise_sets(g, setup, sets, groups), complete_sets(g)
    for seat in range(setup.players):
        rows[seat][:REST] = 0
    for seat in range(setup.players):
        _count_hand(g, setup, seat, sets, groups, rows)
    left, open_sets = SETS - count_bits(complete), count_bits(started_sets(g) ^ complete)
    for seat in range(setup.players):
        row = rows[seat]
        at = _write_race(g, setup, seat, _write_indicators(g, seat, groups, row), row)
        at = put_terms(row, at, (left / 16, 2 / (1 + left), open_sets / 4, worth / (2 * left + 1)))
        at = put_terms(row, at, (2 / setup.players, 1.0 * (setup.players == 2)))
        put_terms(row, at, (1.0 * setup.score_openings, 1.0 * setup.subtract_leftovers))


@uncounted_rule
def points_so_far(g: State, setup: Setup, seat: Int) -> float:
    return g.scores[seat] / setup.top_value


@uncounted_rule
def later_rounds(g: State, setup: Setup) -> Int:
    return setup.rounds - 1 - g.round


ORACLE_FEATURES = OracleFeatures(describe, FEATURES, points_so_far, later_rounds)
