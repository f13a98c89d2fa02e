"""Counter-based random numbers: a pure function of a key and a label, the same on any back end."""

import itertools
import secrets

import numpy as np

from zodiac_env.core.rule import Int, compiled_as, inlined_rule, rule
from zodiac_env.support.checks import whole_number

# SplitMix64's constants (Steele, Lea and Flood, 2014).
GOLDEN, FIRST, SECOND = (
    np.uint64(0x9E3779B97F4A7C15),
    np.uint64(0xBF58476D1CE4E5B9),
    np.uint64(0x94D049BB133111EB),
)
_SIGNED_GOLDEN = GOLDEN.view(np.int64)
MAX_SEED = 2**64 - 1


def _mix_one(key: Int, label: Int) -> Int:
    z = np.uint64(key) + (np.uint64(label) + np.uint64(1)) * GOLDEN
    z = (z ^ (z >> np.uint64(30))) * FIRST
    z = (z ^ (z >> np.uint64(27))) * SECOND
    return np.int64(z ^ (z >> np.uint64(31)))


@compiled_as(_mix_one)
def mix(key: Int, label: Int) -> Int:
    """64 random bits, usable as a further key. Different labels give independent results."""
    # Named functions and work in place, since operators warn when a NumPy scalar wraps round.
    step = np.multiply(np.add(label, 1, dtype=np.int64), _SIGNED_GOLDEN)
    z = np.asarray(np.add(key, step, dtype=np.int64)).view(np.uint64)
    z ^= z >> 30
    z *= FIRST
    z ^= z >> 27
    z *= SECOND
    z ^= z >> 31
    return z.view(np.int64)[()]


@rule
def below(key: Int, label: Int, limit: Int) -> Int:
    """A uniform integer from 0 to `limit - 1`, for limits far under 2**31."""
    return ((mix(key, label) & 0xFFFFFFFF) * limit) >> 32


def _dealt_one(key: Int, rows: int, width: int, hands: int, first: Int, step: int) -> np.ndarray:
    cards = rows * width
    held = np.zeros(rows * hands + cards, np.uint32)  # a second allocation would cost a tenth more
    owners = held[rows * hands :]  # each as its hand's first row
    for turn in range(hands):
        for card in range(turn, cards, hands):
            owners[np.uint64(card)] = rows * ((first + step * turn) % hands)
    for card in range(cards):
        other = np.uint64(below(key, card, card + 1))
        owners[card], owners[other] = owners[other], owners[card]
    for place in range(width):
        for row in range(rows):
            held[np.uint64(owners[width * row + place] + row)] |= 1 << place
    return held


@inlined_rule
@compiled_as(_dealt_one)
def dealt(key: Int, rows: int, width: int, hands: int, first: Int, step: int) -> np.ndarray:
    """Shuffle up to 256 cards, and deal them to hand `first`, the hand `step` on from it, ...

    The cards are numbered in rows of up to 31, and `[rows * hand + row]` has a bit for each that
    the hand holds. Dealing a shuffled deck is the same as shuffling the list of who gets each
    card, which is done by Fisher and Yates's method.
    """
    games, cards = len(key), np.arange(rows * width)[:, None]
    others = below(key, cards, cards + 1) * games + np.arange(games)
    turns = ((first + step * cards[:hands]) % hands).astype(np.uint8)
    owners = np.zeros((rows * width, games), np.uint8)
    flat = owners.ravel()
    for owner, other, turn in zip(owners, others, itertools.cycle(turns)):
        owner[:] = flat[other]
        flat[other] = turn
    padded = np.full((rows, games, 32), hands, np.uint8)
    padded[..., :width] = owners.reshape(rows, width, games).transpose(0, 2, 1)
    held = padded.ravel() == np.arange(hands, dtype=np.uint8)[:, None]
    return np.packbits(held, bitorder="little").view(np.int32).reshape(-1, games)


def root_key(seed: object) -> int:
    """The key of a user's seed, or a fresh one for None."""
    number = secrets.randbits(64) if seed is None else whole_number("seed", seed, 0, MAX_SEED)
    return int(mix(np.uint64(number).view(np.int64), 0))
