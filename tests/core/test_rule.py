"""The primitives that rules are written in mean the same on both back ends."""

import numpy as np
import pytest

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.rule import (
    four,
    nth_bit,
    nth_bit_by_halving,
    when,
    within,
    write_bits,
    write_bytes,
)
from zodiac_env.core.vectorised.columns import FEW, Columns
from zodiac_env.core.vectorised.rows import Rows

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


@pytest.mark.parametrize("copies", [1, FEW])
def test_columns_never_give_what_a_rule_has_since_overwritten(copies):
    def add_one(g):
        g.count += 1
        g.pair[g.count & 1] += 10

    def add_one_to_every_other(g):
        when(np.arange(len(g)) % 2 == 0, add_one, g)

    g = Columns(np.zeros(3 * copies, [("pair", np.int32, (2,)), ("count", np.int64)]))
    before = g.count, g.pair[1]
    when(np.tile([True, False, True], copies), add_one, g)
    assert (g.count[:3].tolist(), g.pair[1][:3].tolist()) == ([1, 0, 1], [10, 0, 10])
    add_one(g)
    assert (g.count[:3].tolist(), g.pair[1][:3].tolist()) == ([2, 1, 2], [10, 10, 10])
    when(np.tile([False, True, True], copies), add_one_to_every_other, g)
    assert g.count[:3].tolist() == [2, 2, 2]
    assert not np.any(before)


@pytest.mark.slow
@pytest.mark.parametrize("item", [np.int8, np.int16, np.int32, np.int64])
def test_four_gives_each_game_the_group_that_it_asks_for(item):
    state = np.zeros(5, np.dtype([("before", np.int64), ("items", item, (8,))], align=True))
    state["items"] = WORDS[:40].reshape(5, 8).astype(item)
    groups = np.array([1, 0, 0, 1, 1])
    expected = state["items"].reshape(5, 2, 4)[np.arange(5), groups].tolist()
    assert np.transpose(four(Columns(state).items, groups)).tolist() == expected
    compiled = kernel(lambda g, group: four(g.items, group), "four")
    assert list(map(list, map(compiled, state, groups))) == expected


@pytest.mark.parametrize("width", range(1, 9))
def test_rows_hold_bits_then_bytes_whether_or_not_the_games_differ(width):
    out = np.full((len(WORDS), 70 + 3 * width), 9, np.uint8)
    rows = Rows(out)
    write_bits(rows, 0, 0b101, 6)
    write_bits(rows, 6, WORDS, 64)
    for k, packed in enumerate((WORDS[0], -2, WORDS)):
        write_bytes(rows, 70 + k * width, packed, width)
    rows.finish()
    for row, word in zip(out.tolist(), WORDS.tolist(), strict=True):
        bits = [1, 0, 1, 0, 0, 0, *(word >> bit & 1 for bit in range(64))]
        values = (int(WORDS[0]), -2, word)
        assert row == bits + [value >> 8 * k & 255 for value in values for k in range(width)]
