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
    count_bits,
    four,
    lookup,
    lowest_bit,
    rule,
    uncounted_inlined_rule,
    uncounted_rule,
    without_lowest,
)
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.features.belief import BELIEF_FEATURES
from zodiac_env.games.astrocards.features.summary import put_terms
from zodiac_env.games.astrocards.features.worths import (
    SUBSETS,
    cards_of,
    inverse,
    paired,
    tabulate,
    worth_of_cards,
    worth_of_sets,
)
from zodiac_env.games.astrocards.rules import WHOLE_SET, held_sets, offered_sets
from zodiac_env.games.astrocards.state import (
    GROUP_COUNT,
    MAIN_CARDS,
    SEATS,
    complete_sets,
    hand_of,
    seat_after,
    started_sets,
)

Array = np.ndarray

# Columns. A holding is of h of the m cards that a set lacks. A claim's kind is whether its set is
# unopened, open, or in one hand, and whether the claimer is also the one to complete it.
HOLDINGS, HELD_VALUE, CLAIMS, PRIZES, CHEAPEST, REST = 0, 10, 20, 26, 32, 33
FEATURES = 66
GROUP = np.dtype(
    [
        ("worth", np.float64),  # the mean of its sets that are still to be claimed
        ("claimers", np.int64, (SEATS,)),  # by the seat that completes a set
        ("claims", np.float64, (SEATS,)),  # by seat, if indicators never ran out
    ]
)
HAND = np.dtype([(name, np.int64) for name in ("sets", "indicators", "plays")])


@uncounted_inlined_rule
def _summarise_group(g: State, setup: Setup, worths: State, index: Int, group: State) -> None:
    sets = setup.group_sets[index] & ~complete_sets(g)
    group.worth = worth_of_sets(worths, sets) * inverse(count_bits(sets))
    claimer = 0
    for _ in range(2):  # backwards round the table, and again for the seats after the last holder
        for places in range(setup.players - 1, -1, -1):
            seat = seat_after(setup, 0, places)
            claimer = seat if lookup(g.indicators, GROUP_COUNT * seat + index) else claimer
            group.claimers[np.uint64(seat)], group.claims[np.uint64(seat)] = claimer, 0


@uncounted_inlined_rule
def _add(rows: Array, seat: Int, column: Int, amount: float) -> None:
    rows[np.uint64(seat), np.uint64(column)] += np.float32(amount)


@uncounted_inlined_rule
def _count_hand(
    g: State, setup: Setup, worths: State, seat: Int, groups: Array, rows: Array
) -> None:
    """Unopened sets are most of a hand, so their claims are summed a group at a time."""
    hand, table, own = paired(hand_of(g, seat)), paired(four(g.table, 0)), held_sets(g, seat)
    started, cheapest = started_sets(g), 1.0
    for group_index in range(GROUP_COUNT):
        group, left = groups[group_index], own & ~started & setup.group_sets[group_index]
        claimer, claims, prizes = lookup(group.claimers, seat), 0, 0.0
        while left:
            index, left = lowest_bit(left), without_lowest(left)
            cards = cards_of(hand, index)
            held = count_bits(cards)
            _count_holding(g, worths, seat, index, cards, SET_SIZE, rows)
            cheapest = min(cheapest, lookup(worths.cheapest, SUBSETS * index + cards))
            claims, prizes = claims + held, prizes + held * _worth_to(g, worths, claimer, index)
        _count_claims(group, seat, 0, claims / SET_SIZE, prizes / SET_SIZE, rows)
    rows[seat, CHEAPEST], left = cheapest, own & started
    while left:
        index, left = lowest_bit(left), without_lowest(left)
        cards, missing = cards_of(hand, index), SET_SIZE - count_bits(cards_of(table, index))
        group, held = groups[np.uint64(lookup(setup.groups, index))], count_bits(cards)
        _count_holding(g, worths, seat, index, cards, missing, rows)
        odds = held * inverse(missing)
        prize = odds * _worth_to(g, worths, lookup(group.claimers, seat), index)
        _count_claims(group, seat, 1 + (held == missing), odds, prize, rows)


@uncounted_inlined_rule
def _worth_to(g: State, worths: State, seat: Int, index: Int, cards: Int = WHOLE_SET) -> float:
    worth = worth_of_cards(worths, index, cards)
    return 2 * worth if lookup(g.signs, seat) == index else worth


@uncounted_inlined_rule
def _count_holding(
    g: State, worths: State, seat: Int, index: Int, cards: Int, missing: Int, rows: Array
) -> None:
    holding = (missing * (missing - 1) >> 1) + count_bits(cards) - 1
    _add(rows, seat, HOLDINGS + holding, 0.5)
    _add(rows, seat, HELD_VALUE + holding, 0.5 * _worth_to(g, worths, seat, index, cards))


@uncounted_inlined_rule
def _count_claims(
    group: State, seat: Int, stage: Int, odds: float, prizes: float, rows: Array
) -> None:
    claimer = lookup(group.claimers, seat)
    kind = 2 * stage + (claimer == seat)
    _add(rows, claimer, CLAIMS + kind, 0.5 * odds)
    _add(rows, claimer, PRIZES + kind, prizes - odds * group.worth)
    group.claims[np.uint64(claimer)] += odds


@uncounted_inlined_rule
def _write_indicators(g: State, seat: Int, hand: State, groups: Array, row: Array) -> Int:
    kinds = worth = sure = idle = 0.0
    for index in range(GROUP_COUNT):
        own, group = 1.0 * lookup(g.indicators, GROUP_COUNT * seat + index), groups[index]
        claims = lookup(group.claims, seat)
        kinds, worth = kinds + (own > 0), worth + own * group.worth
        sure += (own if own < claims else claims) * group.worth
        idle = own - claims if own - claims > idle else idle
    return put_terms(row, REST, (hand.indicators / 4, kinds / 2, worth / 8, sure / 8, idle))


@uncounted_inlined_rule
def _write_race(g: State, setup: Setup, seat: Int, hands: Array, at: Int, row: Array) -> Int:
    """Who can play soon, and who is near to ending the round."""
    open_sets = started_sets(g) ^ complete_sets(g)
    size, own, plays = lookup(g.sizes, seat), hands[seat].sets, hands[seat].plays
    playable = count_bits(own & open_sets)
    at = put_terms(row, at, (size / 16, 2 * inverse(1 + size), playable / 2, 1.0 * (playable > 0)))
    fewest_plays = fewest_indicators = 99
    blocked = 0
    for places in range(1, setup.players):
        other = hands[np.uint64(seat_after(setup, seat, places))]
        fewest_plays = min(fewest_plays, other.plays)
        fewest_indicators = min(fewest_indicators, other.indicators)
        blocked += other.sets & open_sets == 0
    nearness = 2 * inverse(1 + plays), 2 * inverse(1 + fewest_plays)
    at = put_terms(row, at, (plays * inverse(12), *nearness, (fewest_plays - plays) / 4))
    at = put_terms(row, at, (inverse(1 + fewest_indicators), blocked / 2))
    for places in (1, setup.players - 1):
        theirs = hands[np.uint64(seat_after(setup, seat, places))].sets & open_sets
        at = put_terms(row, at, (count_bits(theirs) / 2, count_bits(theirs & own) / 2))
    place = lookup(setup.places, 8 * (g.resume if g.openings else g.seat) + seat)
    on_turn, opening = 1.0 * (g.seat == seat), 1.0 * offered_sets(g)[1]
    at = put_terms(
        row, at, (place * inverse(setup.players), 1.0 * (place == 0), 1.0 * (place == 1))
    )
    return put_terms(row, at, (on_turn * opening, opening, 1.0 * (g.openings > 1)))


@rule
def describe(g: State, setup: Setup, tables: Array, rows: Array) -> None:
    groups, hands = np.empty(GROUP_COUNT, GROUP), np.empty(SEATS, HAND)
    _write_rows(g, setup, tables[g.round], groups, hands, rows)


@uncounted_rule
def _write_rows(
    g: State, setup: Setup, worths: State, groups: Array, hands: Array, rows: Array
) -> None:
    for index in range(GROUP_COUNT):
        _summarise_group(g, setup, worths, index, groups[index])
    for seat in range(setup.players):
        hand, counts = hands[seat], four(g.indicators, seat)
        hand.sets, hand.indicators = held_sets(g, seat), sum(counts)
        hand.plays = count_bits(hand.sets) + hand.indicators
        for column in range(CHEAPEST):
            rows[seat, column] = 0
    for seat in range(setup.players):
        _count_hand(g, setup, worths, seat, groups, rows)
    complete = complete_sets(g)
    left, open_sets = SETS - count_bits(complete), count_bits(started_sets(g) ^ complete)
    mean = worth_of_sets(worths, ~complete) * inverse(2 * left + 1)
    shared = (
        *(left / 16, 2 * inverse(1 + left), open_sets / 4, mean),
        *(2 * inverse(setup.players), 1.0 * (setup.players == 2)),
        *(1.0 * setup.score_openings, 1.0 * setup.subtract_leftovers),
    )
    for seat in range(setup.players):
        row = rows[seat]
        at = _write_indicators(g, seat, hands[seat], groups, row)
        put_terms(row, _write_race(g, setup, seat, hands, at, row), shared)


@uncounted_rule
def points_so_far(g: State, setup: Setup, seat: Int) -> float:
    return g.scores[seat] / setup.top_value


@uncounted_rule
def later_rounds(g: State, setup: Setup) -> Int:
    return setup.rounds - 1 - g.round


def to_play(states: Array) -> Array:
    return 1 - np.bitwise_count(states["table"]).sum(axis=1) / MAIN_CARDS


ORACLE_FEATURES = OracleFeatures(
    describe, FEATURES, points_so_far, later_rounds, to_play, tabulate, BELIEF_FEATURES
)
