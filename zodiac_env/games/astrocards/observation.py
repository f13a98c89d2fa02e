"""What a seat sees. Seats are counted in playing order from the one that is looking."""

import numpy as np

from zodiac_env.core.layout import Layout, Part
from zodiac_env.core.rule import (
    Int,
    Output,
    Setup,
    State,
    anywhere,
    clipped,
    count_bits,
    four,
    inlined_rule,
    lookup,
    one_hot,
    rule,
    scaled_byte,
    write_bits,
    write_bytes,
)
from zodiac_env.core.signs import NO_SIGN
from zodiac_env.games.astrocards import state
from zodiac_env.games.astrocards.actions import SETS
from zodiac_env.games.astrocards.state import (
    GROUP_COUNT,
    MAIN_CARDS,
    SEATS,
    VALUE_WORDS,
    seat_after,
)

OTHERS = SEATS - 1
LEAD_STEPS = 8  # a lead is observed in eighths of the top card value
BITS = (
    Part("hand", MAIN_CARDS),
    Part("table", MAIN_CARDS),
    Part("lacks_indicator", OTHERS * GROUP_COUNT),
    Part("on_turn", SEATS),
    Part("options", 4),
)
BYTES = (
    Part("values", MAIN_CARDS, high=255, unit=127, zero=128),
    Part("voids", SETS, high=31, unit=16),
    Part("doubled", 12, high=63, unit=32),
    Part("indicators", GROUP_COUNT, high=13, unit=3),
    Part("indicators_played", GROUP_COUNT, high=13, unit=6),
    Part("hand_sizes", SEATS, high=125, unit=32),
    Part("leads", OTHERS, high=255, unit=40, zero=128),
    Part("openings", 1, high=SEATS, unit=2),
    Part("resume", 1, high=OTHERS, unit=OTHERS),
    Part("starter", 1, high=OTHERS, unit=OTHERS),
    Part("players", 1, high=SEATS, unit=SEATS),
    Part("rounds_left", 1, high=255, unit=32),
    Part("top_value", 1, high=255, unit=64),
)
OBSERVATION = Layout(*BITS, *BYTES, signs="doubled")
FULL_VIEW = Layout(
    Part("hands", SEATS * MAIN_CARDS),
    *BITS,
    *BYTES,
    Part("all_indicators", SEATS * GROUP_COUNT, high=13, unit=3),
)
AT, FULL_AT = OBSERVATION.starts, FULL_VIEW.starts

# Eight bits as eight bytes of 0 or 1.
SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.int64)


@inlined_rule
def _write_cards(out: Output, at: Int, planes: tuple[Int, ...]) -> None:
    """Whole words are the quickest to write. The next part overwrites the spare bytes."""
    write_bits(out, at, planes[0] | planes[1] << SETS, 64)
    write_bits(out, at + 50, planes[2] | planes[3] << SETS, 64)


@inlined_rule
def _write_indicators(g: State, seat: Int, out: Output, at: Int) -> None:
    counts = four(g.indicators, seat)
    write_bytes(out, at, counts[0] | counts[1] << 8 | counts[2] << 16 | counts[3] << 24, 4)


@inlined_rule
def _write_others(g: State, setup: Setup, seat: Int, out: Output, base: int) -> None:
    """What is public about each other seat. A byte of `voids` has 16 for the next seat, 8 ..."""
    unfinished, own_score = state.ALL_SETS ^ state.complete_sets(g), g.scores[seat]
    voids_0 = voids_1 = voids_2 = voids_3 = lacks = 0
    sizes, leads = g.sizes[seat] + lacks, 0x8080808080
    for place in range(1, setup.players):
        other, weight = seat_after(setup, seat, place), OTHERS - place
        voids = g.voids[other] & unfinished
        voids_0 = voids_0 | lookup(SPREAD, voids & 255) << weight
        voids_1 = voids_1 | lookup(SPREAD, (voids >> 8) & 255) << weight
        voids_2 = voids_2 | lookup(SPREAD, (voids >> 16) & 255) << weight
        voids_3 = voids_3 | (voids >> 24) << weight
        lacks = lacks | g.lacks[other] << GROUP_COUNT * (place - 1)
        sizes = sizes | g.sizes[other] << 8 * place
        lead = scaled_byte(own_score - g.scores[other], LEAD_STEPS / setup.top_value, 128.5)
        leads = leads ^ (lead ^ 128) << 8 * (place - 1)
    write_bytes(out, base + AT.voids, voids_0, 8)
    write_bytes(out, base + AT.voids + 8, voids_1, 8)
    write_bytes(out, base + AT.voids + 16, voids_2, 8)
    write_bytes(out, base + AT.voids + 24, voids_3, 1)
    write_bytes(out, base + AT.hand_sizes, sizes, SEATS)
    write_bytes(out, base + AT.leads, leads, OTHERS)

    options = 1 * setup.score_openings | 2 * setup.subtract_leftovers
    options = options | 4 * setup.pay_points | 8 * setup.ophiuchus
    on_turn = 1 << setup.places[8 * seat + g.seat]
    write_bits(out, base + AT.lacks_indicator, lacks | on_turn << 20 | options << 26, 30)


@inlined_rule
def _write_signs(g: State, setup: Setup, seat: Int, out: Output, base: int) -> None:
    """A byte for each zodiac set: 32 if it counts double for this seat, 16 for the next ..."""
    early = late = 0
    if anywhere(g.signs[0] != NO_SIGN):
        for place in range(setup.players):
            sets = one_hot(g.signs[seat_after(setup, seat, place)])
            early = early | lookup(SPREAD, sets & 255) << (OTHERS - place)
            late = late | lookup(SPREAD, sets >> 8) << (OTHERS - place)
    write_bytes(out, base + AT.doubled, early, 8)
    write_bytes(out, base + AT.doubled + 8, late, 4)


@inlined_rule
def _write_view(g: State, setup: Setup, seat: Int, out: Output, base: int) -> None:
    _write_cards(out, base + AT.hand, state.hand_of(g, seat))
    _write_cards(out, base + AT.table, four(g.table, 0))
    first = VALUE_WORDS * state.round_of(g, setup)
    for word in range(VALUE_WORDS - 1):
        write_bytes(out, base + AT.values + 8 * word, lookup(setup.value_bytes, first + word), 8)
    write_bytes(out, base + AT.values + 96, lookup(setup.value_bytes, first + VALUE_WORDS - 1), 4)
    _write_others(g, setup, seat, out, base)
    _write_signs(g, setup, seat, out, base)

    _write_indicators(g, seat, out, base + AT.indicators)
    complete, played = state.complete_sets(g), seat * 0
    for group in range(GROUP_COUNT):
        played = played | count_bits(complete & setup.group_sets[group]) << 8 * group
    write_bytes(out, base + AT.indicators_played, played, GROUP_COUNT)

    openings = g.openings
    counts = (
        openings
        | setup.places[8 * seat + g.resume] * (openings > 0) << 8
        | setup.places[8 * seat + state.starter(g, setup)] << 16
        | setup.players << 24
        | clipped(setup.rounds - 1 - state.round_of(g, setup), 0, 255) << 32
        | setup.top_value_byte << 40
    )
    write_bytes(out, base + AT.openings, counts, 6)


@inlined_rule
def observe(g: State, setup: Setup, seat: Int, out: Output) -> None:
    _write_view(g, setup, seat, out, 0)


@rule
def reveal(g: State, setup: Setup, out: Output) -> None:
    """Every seat's main cards, then seat 0's observation, then every seat's indicators."""
    for seat in range(SEATS):
        _write_cards(out, MAIN_CARDS * seat, state.hand_of(g, seat))
        _write_indicators(g, seat, out, FULL_AT.all_indicators + GROUP_COUNT * seat)
    _write_view(g, setup, g.seat * 0, out, FULL_AT.hand)
