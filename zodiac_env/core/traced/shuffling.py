"""Random numbers, and the deal."""

import functools
import itertools
import math
import operator
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from zodiac_env.core.chance import FIRST, GOLDEN, SECOND
from zodiac_env.core.traced.graph import ALL, node, variable
from zodiac_env.core.traced.program import Program, kept, varying
from zodiac_env.core.traced.words import LEAST, MOST, Word, choose, word


def mix(key: Any, label: Any) -> Word:
    z = word(key) + (word(label) + 1) * GOLDEN
    for shift, factor in ((30, FIRST), (27, SECOND), (31, 1)):
        z = (z ^ z >> shift & MOST >> shift - 1) * factor
    return z


def dealt(key: Any, rows: int, width: int, hands: int, first: Any, step: int) -> list[Word]:
    lo, hi, card, key = variable(), variable(), variable(), word(key)
    label = Word(card, 0, 0, 255)
    other = (mix(Word(lo, hi, LEAST, MOST), label) & ALL) * (label + 1) >> 32
    draw = Program([lo, hi, card], [other.lo], most_repeated=math.inf)
    shuffle = functools.partial(_turns, draw, rows * width, hands)
    turns, lanes = node(shuffle, key.lo, key.hi), -(-rows * width // 32)

    @functools.cache
    def plane(bit: int, row: int) -> Word:
        at, shift = divmod(row * width, 32)
        places = (bit * lanes + min(k, lanes - 1) for k in (at, at + 1))
        low, high = (node(operator.itemgetter(place), turns) for place in places)
        return Word(low, high, LEAST, MOST) >> shift

    held = [word(0)] * (hands * rows)
    for turn, row in itertools.product(range(hands), range(rows)):
        bits = word(2**width - 1)
        for bit in range((hands - 1).bit_length()):
            bits &= plane(bit, row) if turn >> bit & 1 else ~plane(bit, row)
        for hand in range(hands):
            held[rows * hand + row] |= choose(first == (hand - step * turn) % hands, bits, 0)
    return held


def _turns(draw: Program, cards: int, hands: int, *key: Any) -> list[Any]:
    """The turn in which each card is dealt, as bit planes.

    It follows all the cards back through the swaps at once, since a scatter for each is slower.
    """

    def swap(found: Any, card: Any) -> tuple[Any, None]:
        other = kept(draw(*key, card.astype(np.int32))[0]).astype(np.uint8)
        return jnp.where(found == other, card, jnp.where(found == card, other, found)), None

    places = np.arange(-(-cards // 32) * 32, dtype=np.uint8)
    start = varying([places], key)[0]
    found = lax.scan(swap, start, places[:cards], reverse=True, unroll=5)[0]
    fours = kept(lax.bitcast_convert_type((found % np.uint8(hands)).reshape(-1, 4), np.int32))
    planes = []
    for bit in range((hands - 1).bit_length()):
        nibbles = (fours >> bit & 0x01010101) * 0x01020408 >> 24  # a bit of each of four bytes
        for at in range(0, len(fours), 8):
            planes.append(sum(nibbles[at + k] << 4 * k for k in range(8)))
    return planes
