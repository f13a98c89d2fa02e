"""What a policy network is shown: the position in brief, and a row for each legal action.

All of it comes from the seat's observation. Policy files depend on these numbers, so they are
frozen with the env version. The divisors only bring them to about unit scale. Only compiled.
"""

import math

import numpy as np

from zodiac_env.core.features import ActionFeatures
from zodiac_env.core.rule import (
    Int,
    State,
    count_bits,
    rule,
    uncounted_rule,
)
from zodiac_env.games.astrocards.actions import CARDS_PLAYED, OPENS, SET_SIZE, SETS
from zodiac_env.games.astrocards.features.summary import (
    GROUP,
    RIVAL,
    SET,
    Hand,
    cards_at,
    is_doubled,
    is_void,
    put_terms,
    rivals_of,
    summarise_groups,
    summarise_hand,
    summarise_race,
    summarise_rivals,
    summarise_sets,
    worth,
)
from zodiac_env.games.astrocards.observation import AT, OTHERS
from zodiac_env.games.astrocards.state import DECK, GROUP_COUNT, SEATS

Array = np.ndarray

SET_CLASSES = PLAY_CLASSES = 14
RIVAL_TERMS = 10
CONTEXT, FEATURES = 123, 68


@uncounted_rule
def _count_sets(sets: Array, groups: Array, out: Array) -> Int:
    """How many sets lack m cards of which the seat holds h, and how many of those it can claim."""
    for one in sets:
        if one.missing:
            held, claim = count_bits(one.held), groups[one.group].indicators > 0
            kind = one.missing * (one.missing + 1) // 2 - 1 + held
            unit = 0.5 if one.shown else 0.25
            out[kind] += unit
            out[SET_CLASSES + kind] += unit * claim
            if one.shown:
                out[2 * SET_CLASSES] += worth(one, one.held) / 4
                out[2 * SET_CLASSES + 1] += claim * (held == one.missing) * one.prize / 2
    return 2 * SET_CLASSES + 2


@uncounted_rule
def _write_context(
    seen: Array, average: float, hand: Hand, sets: Array, groups: Array, rivals: Array, out: Array
) -> None:
    at, (cards, playable, value, claimable) = _count_sets(sets, groups, out), hand
    indicators = unclaimed = 0.0
    for group in groups:
        own = group.indicators
        at = put_terms(out, at, (own / 2, min(own, 1.0), group.sets / 6, group.open / 2))
        indicators += own
        unclaimed += group.sets

    size, smallest, worst = float(seen[AT.hand_sizes]), float(DECK), 1.0
    for place in range(rivals_of(seen)):
        rival, theirs = rivals[place], float(seen[AT.hand_sizes + 1 + place])
        prospect = math.tanh(rival.prospect / 6)
        smallest, worst = min(smallest, theirs), min(worst, prospect)
        terms = (
            *(1.0, theirs / 16, (theirs - size) / 4, 2 / (1 + theirs)),
            *(rival.lead / 8, prospect, 2 * rival.threat),
            *(rival.playable / 2, min(rival.playable, 1.0), rival.indicators / 4),
        )
        put_terms(out, at + RIVAL_TERMS * place, terms)
    at += RIVAL_TERMS * OTHERS

    openings, options, more_rounds = seen[AT.openings], seen[AT.options :], seen[AT.rounds_left] > 0
    at = put_terms(out, at, (size / 16, 2 / (1 + size), (smallest - size) / 4))
    at = put_terms(out, at, (smallest / 16, 2 / (1 + smallest), worst))
    at = put_terms(out, at, (cards / 16, 1 / (1 + cards), playable / 4))
    at = put_terms(out, at, (indicators / 4, 1 / (1 + indicators), claimable / 12))
    at = put_terms(out, at, (value / 10, unclaimed / 12, 1 / max(unclaimed, 1.0)))
    at = put_terms(out, at, (average, 1.0 * options[0], 1.0 * options[1]))
    at = put_terms(out, at, (1.0 * (openings > 0), 1.0 * (openings > 1), 1.0 * more_rounds))
    out[at + seen[AT.resume]] = openings > 0


@uncounted_rule
def play_class(opening: bool, played: Int, kept: Int, unseen: Int) -> Int:
    """A number for each way to split the cards that a set lacks."""
    if opening:
        return kept
    if played == 1:
        return 4 + kept * (7 - kept) // 2 + unseen
    return 10 + 2 * kept + unseen if played == 2 else 13


@uncounted_rule
def _write_set(
    seen: Array, index: Int, sets: Array, groups: Array, rivals: Array, out: Array
) -> Int:
    """What all actions in one set share."""
    one, better = sets[index], 0
    for other in sets:
        better += (other.group == one.group) & (other.missing > 0) & (other.prize > one.prize)
    group = groups[one.group]
    own, left, edge = group.indicators, group.sets, one.prize - group.prize
    at = put_terms(out, 0, (one.prize, edge, edge * (own > 0), group.prize))
    at = put_terms(
        out, at, (1.0 * (own > 0), 1.0 * (own == 1), 1.0 * (own > 1), 1.0 * (own == left))
    )
    at = put_terms(out, at, (own / 3, own / left, better / left, 1.0 * (better < own)))
    at = put_terms(out, at, (1 / left, left / 6, (left - own) / 6, (group.stake - own) / 2))
    at = put_terms(
        out, at, (group.controlled / 2, group.open / 2, group.stake / 2, group.staked_prize)
    )
    # How much of a threat are those who would claim the set next, and who may hold its cards?
    heirs, holders, passed = 0.0, 0.0, 2.0
    for place in range(OTHERS):
        void, claims = 1.0 * is_void(seen, place, index), rivals[place].claims[one.group]
        at = put_terms(out, at, (void, claims))
        heirs += passed * claims * rivals[place].threat
        holders += 2 * (1 - void) * rivals[place].threat
        passed *= 1 - claims
    at = put_terms(out, at, (heirs, heirs * edge, heirs * (own == 0), holders))
    for place in range(SEATS):
        out[at + place] = is_doubled(seen, place, index)
    return at + SEATS


@uncounted_rule
def _write_play(
    seen: Array, average: float, one: State, groups: Array, hand: Hand, played: Int, out: Array
) -> None:
    kept, unseen, opening = one.held & ~played, 0b1111 ^ (one.shown | one.held), one.shown == 0
    plays, keeps, others = count_bits(played), count_bits(kept), count_bits(unseen)
    group = groups[one.group]
    claim, completes = 1.0 * (group.indicators > 0), 1.0 * (keeps + others == 0)
    gain, claims = 2 * (worth(one, played) - average * plays), claim * completes
    out[play_class(opening, plays, keeps, others)] = 1
    at = put_terms(out, PLAY_CLASSES, (plays / 2, keeps / 2, others / 2, completes))
    at = put_terms(out, at, (gain * opening, gain * (not opening)))
    at = put_terms(out, at, (2 * (worth(one, kept) - average * keeps), claim * (others == 0)))
    at = put_terms(out, at, (2 * (worth(one, unseen) - average * others), claims))
    at = put_terms(out, at, (claims * (one.prize - group.prize), 1.0 * (hand.playable == plays)))
    put_terms(out, at, (1.0 * (hand.cards == plays), 1.0 * (seen[AT.hand_sizes] == plays + claims)))


@uncounted_rule
def _list_actions(seen: Array, actions: Array) -> Int:
    """The legal ones, were the seat on turn, set by set. Returns how many."""
    opening, count = True, 0
    for index in range(SETS if seen[AT.openings] == 0 else 0):
        opening &= cards_at(seen, AT.table + index) in (0, 0b1111)
    for index in range(SETS):
        shown = cards_at(seen, AT.table + index)
        held = cards_at(seen, AT.hand + index) & ~shown
        if held and opening == (shown == 0):
            adds = (1 << SET_SIZE - count_bits(shown)) - 1
            for kind in range(OPENS) if opening else range(OPENS, OPENS + adds):
                if CARDS_PLAYED[16 * kind + shown] & ~held == 0:
                    actions[count] = SETS * kind + index
                    count += 1
    return count


@rule
def describe(seen: Array, context: Array, rows: Array, actions: Array) -> Int:
    sets, groups = np.empty(SETS, SET), np.empty(GROUP_COUNT, GROUP)
    return _describe(seen, sets, groups, np.empty(OTHERS, RIVAL), context, rows, actions)


@uncounted_rule
def _describe(
    seen: Array, sets: Array, groups: Array, rivals: Array,
    context: Array, rows: Array, actions: Array,
) -> Int:  # fmt: skip
    average = summarise_sets(seen, sets)
    summarise_groups(seen, sets, groups)
    summarise_rivals(seen, sets, groups, rivals)
    hand = summarise_hand(average, sets, groups)
    summarise_race(seen, average, hand, rivals)
    for term in range(CONTEXT):
        context[term] = 0
    _write_context(seen, average, hand, sets, groups, rivals, context)
    count, at = _list_actions(seen, actions), 0
    for place in range(count):
        (kind, index), row = divmod(actions[place], SETS), rows[place]
        if place and index == actions[place - 1] % SETS:
            for term in range(at):
                row[term] = rows[place - 1, term]
        else:
            at = _write_set(seen, index, sets, groups, rivals, row)
        for term in range(at, at + PLAY_CLASSES):
            row[term] = 0
        played = CARDS_PLAYED[16 * kind + sets[index].shown]
        _write_play(seen, average, sets[index], groups, hand, played, row[at:])
    return count


ACTION_FEATURES = ActionFeatures(describe, CONTEXT, FEATURES)
