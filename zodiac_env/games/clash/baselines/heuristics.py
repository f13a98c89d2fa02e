"""How good a position looks to the scripted agents. The weights are frozen with the env version."""

from zodiac_env.core.rule import Int, State, count_bits, rule
from zodiac_env.games.clash.board import BOARD, ROW, neighbours, turned
from zodiac_env.games.clash.state import all_movers

STAR, RING_HELD, EVERY_RING_HELD, EMPTY_NEIGHBOUR = 6, 22, 40, 6
TWO_ON_LINE, THREE_ON_LINE = 7, 26  # each on top of the one before
TWO_AFTER_SPIN, THREE_AFTER_SPIN, FOUR_AFTER_SPIN = 2, 10, 90


@rule
def _settings(now: Int, outer: Int, inner: Int, sun: Int) -> Int:
    """One ring's stars on the six lines as they stand, and after each spin: 24 lines in all."""
    return now & ROW | (outer & ROW) << 6 | (inner & ROW) << 12 | (sun & ROW) << 18


@rule
def _stars_score(stars: Int) -> Int:
    behind, ahead = turned(stars, 1), turned(stars, 5)
    a = _settings(stars >> 6, stars, stars >> 6, stars >> 6)
    b = _settings(stars >> 12, stars >> 12, stars >> 12, stars >> 12)
    c = _settings(stars >> 18, stars >> 18, behind >> 18, stars >> 18)
    d = _settings(stars >> 24, stars >> 24, behind >> 24, ahead >> 24)
    two = a & b | c & d | (a | b) & (c | d)
    three = a & b & (c | d) | c & d & (a | b)
    rings = 1 * (a != 0) + (b != 0) + (c != 0) + (d != 0)
    return (
        STAR * count_bits(stars)
        + RING_HELD * rings
        + EVERY_RING_HELD * (rings == 4)
        + TWO_ON_LINE * count_bits(two & ROW)
        + THREE_ON_LINE * count_bits(three & ROW)
        + TWO_AFTER_SPIN * count_bits(two >> 6)
        + THREE_AFTER_SPIN * count_bits(three >> 6)
        + FOUR_AFTER_SPIN * count_bits((a & b & c & d) >> 6)
    )


@rule
def advantage(g: State, side: Int) -> Int:
    """The side's score less the other's."""
    own, other = g.stars[side] & BOARD, g.stars[1 - side] & BOARD
    empty = BOARD ^ (own | other | all_movers(g))
    room = count_bits(neighbours(g.movers[side] | g.movers[side + 2]) & empty)
    room -= count_bits(neighbours(g.movers[1 - side] | g.movers[3 - side]) & empty)
    return _stars_score(own) - _stars_score(other) + EMPTY_NEIGHBOUR * room
