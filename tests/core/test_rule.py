"""The primitives that rules are written in mean the same on both back ends."""

import numpy as np

from zodiac_env.core.columns import Games
from zodiac_env.core.jit import kernel
from zodiac_env.core.rule import nth_bit, nth_bit_by_halving, when, within

WORDS = np.random.default_rng(0).integers(-(2**63), 2**63, 200)
TABLE = np.array([[0, 1, 6], [3, 4, 1 << 30]], np.int32)


def both_ways(bits, n):
    return nth_bit(bits, n), nth_bit_by_halving(bits, n)


def test_nth_bit_with_and_without_the_processors_help():
    compiled = kernel(both_ways)
    for word in [0, 1, -1, *(WORDS[:20] & WORDS[20:40]).tolist()]:
        ones = [bit for bit in range(64) if word >> bit & 1]
        expected = (ones + [63] * 64)[:64]
        assert nth_bit(np.full(64, word), np.arange(64)).tolist() == expected
        assert [compiled(word, n) for n in range(64)] == [(bit, bit) for bit in expected]


def test_within_finds_the_sets_that_a_board_has_whole():
    boards, rows, expected = [0, 3, 7, 7, 5], [0, 0, 0, 1, 1], [0b001, 0b011, 0b111, 0b011, 0b010]
    assert within(np.array(boards), TABLE, np.array(rows)).tolist() == expected
    compiled = kernel(lambda board, row: within(board, TABLE, row), "within")
    assert list(map(compiled, boards, rows)) == expected


def test_columns_never_give_what_a_rule_has_since_overwritten():
    def add_one(g):
        g.count += 1
        g.pair[g.count & 1] += 10

    g = Games(np.zeros(3, [("pair", np.int32, (2,)), ("count", np.int64)]))
    before = g.count, g.pair[1]
    when(np.array([True, False, True]), add_one, g)
    assert (g.count.tolist(), g.pair[1].tolist()) == ([1, 0, 1], [10, 0, 10])
    add_one(g)
    assert (g.count.tolist(), g.pair[1].tolist()) == ([2, 1, 2], [10, 10, 10])
    assert not np.any(before)
