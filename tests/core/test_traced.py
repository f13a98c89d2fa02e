"""A traced rule computes in 32-bit lanes what NumPy computes in 64 bits."""

import itertools
import operator

import jax
import numpy as np
import pytest

from zodiac_env import ZodiacError
from zodiac_env.core import chance
from zodiac_env.core import rule as language
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.rule import anywhere, lookup, rule, when, where
from zodiac_env.core.traced.graph import variable
from zodiac_env.core.traced.kernels import records_of
from zodiac_env.core.traced.program import Program
from zodiac_env.core.traced.record import Record
from zodiac_env.core.traced.tracer import Tracer
from zodiac_env.core.vectorised.columns import Columns

pytestmark = pytest.mark.slow

RESULTS = 100
INTEGERS = {"a": np.int64, "b": np.int64, "c": np.int32, "d": np.int32, "e": np.int8}
FIELDS = [("out", np.int64, (RESULTS,)), *INTEGERS.items(), ("flag", bool), ("share", np.float32)]
RECORD = np.dtype([*FIELDS, ("small", np.int8, (4,)), ("short", np.int16)], align=True)
EDGES = [sign * 2**k + near for k in (0, 7, 31, 32, 62) for sign in (1, -1) for near in (-1, 0, 1)]
RANDOM = np.random.default_rng(0)
TABLES = [
    np.arange(64) % 6 - 2,
    RANDOM.integers(-(2**63), 2**63, 64),
    RANDOM.integers(0, 2**32, 64),
    np.resize([5, -7], 64),
    np.arange(64) << 29,
    np.arange(64) % 3 == 0,
]
SETS = (RANDOM.integers(0, 2**30, (3, 8, 52)) & 0x21111111).min(axis=0).astype(np.int32)


def records():
    """Every pair of edge values, and then random ones of every size."""
    state = np.zeros(2000, RECORD)
    pairs = np.array(list(itertools.product(EDGES, repeat=2))).T
    random = np.random.default_rng(1)
    for k, name in enumerate(INTEGERS):
        state[name] = random.integers(-(2**63), 2**63, 2000) >> random.integers(0, 64, 2000)
        state[name][: pairs.shape[1]] = pairs[k % 2]
    state["flag"] = random.random(2000) < 0.5
    return state


def in_jax(function, state):
    lanes = [variable() for _ in range(state.itemsize // 4)]
    g = Record(state.dtype, lanes)
    Tracer(g).traced(rule(function))(g)
    given = state.view(np.int32).reshape(len(state), -1).T
    return records_of(jax.vmap(Program(lanes, g.lanes()))(*given), state.dtype)


def assert_as_in_numpy(function, state=None):
    expected = records() if state is None else state
    found = in_jax(function, expected.copy())
    function(Columns(expected))
    assert expected["out"].any()
    for name in RECORD.names:
        np.testing.assert_array_equal(found[name], expected[name], name)


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "and_", "or_", "xor", "lt", "ge", "eq", "ne"]
)
def test_an_operator_on_every_kind_of_range(name):
    apply = getattr(operator, name)

    def compute(g):
        firsts = g.a, g.c, g.c & 0xFFFFFFFF, g.e, g.flag * 1, np.int64(-5), 1 << 40
        seconds = g.b, g.d, g.d & 0xFFFFFFFF, 4 * (g.e & 3) + 1, ~g.d, 8, 0
        for k, pair in enumerate(itertools.product(firsts, seconds)):
            g.out[2 * k] = apply(*pair)
            g.out[2 * k + 1] = g.out[2 * k] >> 31  # wrong if the result's range was

    assert_as_in_numpy(compute)


@pytest.mark.parametrize("apply", [operator.lshift, operator.rshift])
def test_shifts(apply):
    def compute(g):
        values = g.a, g.c, g.c & 0xFFFFFFFF, g.e, 1, -3
        places = g.d & 63, g.d & 15, 32 + (g.d & 31), 0, 5, 31, 32, 45
        for k, pair in enumerate(itertools.product(values, places)):
            g.out[2 * k] = apply(*pair)
            g.out[2 * k + 1] = g.out[2 * k] < g.b

    assert_as_in_numpy(compute)


def test_division_rounds_down():
    def compute(g):
        pairs = [*itertools.product((g.c, g.e), (6, 8, -7, g.e | 1)), (g.a, 1000), (g.a, g.b | 1)]
        for k, (a, b) in enumerate(pairs):
            g.out[2 * k], g.out[2 * k + 1] = divmod(a, b)

    assert_as_in_numpy(compute)


def test_the_primitives():
    def compute(g):
        g.out[0], g.out[1] = language.count_bits(g.a), language.count_bits(g.c)
        g.out[2], g.out[3] = language.lowest_bit(g.a), language.lowest_bit(g.c & 0xF0)
        g.out[4] = language.nth_bit(g.a, g.e & 31)
        g.out[5] = language.clipped(g.a, -3, 2**35)
        g.out[6] = language.within(g.c | g.d, SETS, g.e & 7)
        g.out[7], g.out[8] = chance.mix(g.a, g.b), chance.below(g.a, 3, g.e & 63)
        g.out[9] = np.minimum(g.a, g.c) + np.maximum(g.e, 3) + abs(g.d) ** 3
        for k, table in enumerate(TABLES):
            g.out[10 + 2 * k] = lookup(table, g.d & 63)
            g.out[11 + 2 * k] = lookup(table, 8 * (g.e & 3) + 5)
        g.out[30] = SETS[g.e & 7, (g.d & 63) - 32]

    assert_as_in_numpy(compute)


def test_fields_keep_what_fits_them():
    def compute(g):
        g.small[g.e & 3], g.short, g.flag = g.a, g.b, g.c
        g.out[0], g.out[1], g.out[2] = g.small[g.d & 3], g.short, where(g.flag, g.a, -1)
        g.share = (g.e * 1000) / 1000 + where(g.e / 4 > 2.5, 0.5, -1)
        g.out[3] = np.int64(g.e * 0.25)

    assert_as_in_numpy(compute)


@pytest.mark.parametrize("top", [1, 25_000, 80_000, 784, 10**9])
def test_a_scaled_byte_is_float64s_even_at_ties(top):
    def compute(g):
        g.out[0] = language.scaled_byte(g.a, 8 / top, 128.5)

    state = np.zeros(2000, RECORD)
    state["a"] = (np.arange(2000) // 3 - 333) * top // 16 + np.arange(2000) % 3 - 1
    assert_as_in_numpy(compute, state)


@pytest.mark.parametrize(("rows", "width", "hands", "step"), [(5, 25, 5, 4), (3, 7, 2, 1)])
def test_all_back_ends_deal_alike(rows, width, hands, step):
    def compute(g):
        held = chance.dealt(g.a, rows, width, hands, g.e & 1, step)
        for k in range(rows * hands):
            g.out[k] = held[k]

    state = records()
    assert_as_in_numpy(compute, state)
    assert (np.bitwise_count(state["out"]).sum(axis=1) == rows * width).all()
    one = state[-1:].copy()
    one["out"] = 0
    kernel(compute, f"deal{hands}")(one[0])
    assert np.array_equal(one["out"], state["out"][-1:])


@rule
def _count_down(g, step):
    """It would never end where it is not reached."""
    left, total = (g.e & 7) * step, g.a * 0
    while anywhere(left != 0):
        going, inner = left != 0, left
        while anywhere(inner != 0):
            total = total * where(inner != 0, 1000, 1) + inner
            inner = inner - step * (inner != 0) * (step > 0)
        g.small[left & 3] += going
        left = left - step * going * (step > 0)
    g.out[0] = total


def test_loops_nest_and_run_only_where_they_are_reached():
    def compute(g):
        step = where(g.flag, 3, -1)
        when(step > 0, _count_down, g, step)

    assert_as_in_numpy(compute)


def _branches(g):
    if g.flag:
        g.a = 1


def _indexes_a_list(g):
    g.a = [1, 2][g.e & 1]


def _breaks(g):
    while anywhere(g.flag):
        if not anywhere(g.a):
            break


@pytest.mark.parametrize(
    ("function", "words"),
    [(_branches, "use `where`"), (_indexes_a_list, "can index only"), (_breaks, "no break")],
)
def test_what_cannot_be_traced_says_so(function, words):
    with pytest.raises(ZodiacError, match=words):
        in_jax(function, records())


def test_a_float64_field_is_refused():
    with pytest.raises(ZodiacError, match="the field wide"):
        in_jax(_branches, np.zeros(1, [("wide", np.float64)]))
