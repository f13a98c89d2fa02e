"""Play every variant at random on the compiled back end, checking invariants at every step.

python scripts/soak.py                      # a billion steps
python scripts/soak.py 2e7 --check-bounds   # recompiled so that a stray index raises
"""

import argparse
import functools
import itertools
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from zodiac_env import SIGNS, make_batch
from zodiac_env.core.batch import Batch
from zodiac_env.core.rule import Setup, State, count_bits, lowest_bit, rule
from zodiac_env.games.astrocards.state import POINT
from zodiac_env.games.clash.state import power_of
from zodiac_env.support.checks import count

GAMES = 2048  # in a batch
REPLAY_EVERY = 50  # steps between those that the NumPy back end plays too
GEMINI = SIGNS.index("gemini")
SCORINGS: list[dict[str, Any]] = [
    {},
    {"scoring": "brightness"},
    {"values": {"red": -3.5, "blue": 999}},
]

Array = np.ndarray


def clash_variants(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for players, strategic, rearranged, house in itertools.product((2, 4), *[(False, True)] * 3):
        yield {
            "players": players,
            "strategic": strategic,
            "max_turns": int(rng.choice([7, 60, 300])),
            "least_experienced": int(rng.integers(players)),
            "layout": {"constellation": rng.permutation(SIGNS).tolist()} if rearranged else None,
            **(house_rules(rng, players) if house else {}),
        }


def house_rules(rng: np.random.Generator, players: int) -> dict[str, Any]:
    supplies = rng.integers(1, 21, 2)
    return {
        "powers": rng.random(players) < 0.5,
        "supplies": supplies,
        "head_start": rng.integers(np.minimum(supplies, 9) + 1),
        "tiebreak": "stars",
    }


def astrocards_variants(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for players, reward in itertools.product(range(2, 7), ("outcome", "score")):
        flags = ("clockwise", "score_openings", "subtract_leftovers", "ophiuchus")
        yield {
            "players": players,
            "reward": reward,
            "rounds": int(rng.integers(1, 4)),
            "signs": rng.choice(SIGNS, players).tolist() if rng.integers(2) else None,
            **{flag: bool(rng.integers(2)) for flag in flags},
            **SCORINGS[rng.integers(len(SCORINGS))],
        }


@rule
def check_clash(g: State, before: State, setup: Setup) -> None:
    taken, objects = g.stars[0] | g.stars[1], count_bits(g.stars[0]) + count_bits(g.stars[1])
    for seat in range(setup.players):
        movers, most = count_bits(g.movers[seat]), 1 + (power_of(g, setup, seat) == GEMINI)
        assert 1 <= movers <= most, "a seat has a mover, or twins"
        taken, objects = taken | g.movers[seat], objects + movers
    own, other = g.stars[g.seat % 2], g.stars[1 - g.seat % 2]
    assert taken >> 30 == 0, "objects are on the board"
    assert objects == count_bits(taken), "no two objects share a space"
    for side in range(2):
        assert count_bits(g.stars[side]) <= setup.supplies[side], "no side outruns its supply"
    for ring, size in enumerate((12, 6, 6)):
        assert 0 <= g.rings[ring] < size, "the rings' numbers are in range"
    assert g.protected & ~other == 0, "a protected star is the other side's"
    assert g.fresh & ~own == 0, "a fresh star is the mover's"

    has_line = (own >> 6) & (own >> 12) & (own >> 18) & (own >> 24) & 0b111111 != 0
    won, paid = g.done and not g.truncated, 0.0
    assert won or not has_line, "a line of the side on turn has won"
    by_stars = setup.tiebreak and g.turns_left == 0 and count_bits(own) != count_bits(other)
    assert won or not by_stars, "the tiebreak decides"
    assert has_line or by_stars or g.strategic or not won, "a win has a cause"
    for seat in range(setup.players):
        assert abs(g.rewards[seat]) == won, "only a win pays"
        paid += g.rewards[seat]
    assert paid == 0, "what one side wins the other loses"
    assert g.done or g.taken < 2 + g.strategic, "a turn ends within three steps"
    assert g.done or g.turns_left > 0, "the turn limit holds"


@rule
def check_astrocards(g: State, before: State, setup: Setup) -> None:
    complete = g.table[0] & g.table[1] & g.table[2] & g.table[3]
    for k in range(4):  # a card of each set, and a group
        cards, copies, indicators = np.int64(g.table[k]), count_bits(g.table[k]), 0
        for seat in range(6):
            held, claims = g.hands[4 * seat + k], g.indicators[4 * seat + k]
            cards, copies, indicators = cards | held, copies + count_bits(held), indicators + claims
            assert held & g.voids[seat] == 0, "what skips prove is true"
            assert (g.lacks[seat] >> k & 1) * claims == 0, "what claims prove is true"
        assert (cards, copies) == (2**25 - 1, 25), "each main card is in one place"
        unfinished = count_bits(setup.group_sets[k] & ~complete)
        assert indicators == unfinished, "each unfinished set has an indicator"

    laid_down, any_empty, paid = 0, False, 0.0
    for seat in range(setup.players):
        size, reward = 0, g.rewards[seat]
        for k in range(4 * seat, 4 * seat + 4):
            size += count_bits(g.hands[k]) + g.indicators[k]
        assert size == g.sizes[seat], "sizes count the hands"
        laid_down, any_empty = laid_down + before.sizes[seat] - size, any_empty | (size == 0)
        paid += reward
        if setup.pay_points:
            gain = (g.scores[seat] - before.scores[seat]) / POINT
            assert abs(reward - gain) < 0.01, "points are paid as they come"
        else:
            assert g.done or reward == 0, "only the end pays"
    assert setup.pay_points or abs(paid) < 1e-5, "the outcome sums to 0"
    assert g.done == any_empty, "an empty hand ends the round"
    assert laid_down > 0 or g.round == before.round + 1, "every step lays down a card"


@rule
def check_outputs(g: State, setup: Setup, mask: Array, observation: Array, high: Array) -> None:
    any_legal = excess = np.uint8(0)  # bytes, which are compared many at a time
    for action in range(len(mask)):
        any_legal = np.uint8(any_legal | mask[action])
    for k in range(len(high)):
        excess = np.uint8(excess | max(observation[k], high[k]) ^ high[k])
    assert (any_legal != 0) != g.done, "a game is over or has a legal action"
    assert 0 <= g.seat < setup.players, "a seat at the table is on turn"
    assert excess == 0, "observations are in their space"


SOAKS = {
    "clash": (clash_variants, check_clash),
    "astrocards": (astrocards_variants, check_astrocards),
}


@functools.cache
def compiled(function: Callable[..., None], label: str = "") -> Callable[..., None]:
    from zodiac_env.core.compiled.jit import (
        kernel,  # loads Numba, which must wait for --check-bounds
    )

    return kernel(function, label, allocates=False)


def choose_lowest(state: Array, eager: Array, actions: Array) -> None:
    for i in range(len(state)):
        legal = state[i].legal
        for word in range(len(legal) - 1, -1, -1):
            lowest = 64 * word + lowest_bit(legal[word])
            actions[i] = lowest if eager[i] & (legal[word] != 0) else actions[i]


@functools.cache
def checker(game: str) -> Callable[..., None]:
    """Raises `AssertionError` with a broken invariant, and leaves its game's index in `row`."""
    check_game = SOAKS[game][1]

    def check(
        state: Array, before: Array, setup: Array,
        masks: Array, observations: Array, high: Array, row: Array,
    ) -> None:  # fmt: skip
        for i in range(len(state)):
            row[0] = i
            check_outputs(state[i], setup[0], masks[i], observations[i], high)
            check_game(state[i], before[i], setup[0])

    return compiled(check, game)


def check_replay(batch: Batch, before: Array, actions: Array, seats: Array, row: Array) -> None:
    """Play the step again on the NumPy back end. Reports as a `checker` does."""
    replayed = Batch(batch.game, before.copy(), "numpy", 1)
    replayed.step(actions)
    for invariant, ours, theirs in (
        ("the back ends reach the same state", as_bytes(batch.raw), as_bytes(replayed.raw)),
        ("the back ends observe alike", batch.observe(seats), replayed.observe(seats)),
    ):
        same = (ours == theirs).all(axis=1)
        row[0] = same.argmin()
        assert same.all(), invariant


def as_bytes(state: Array) -> Array:
    return state.view(np.uint8).reshape(len(state), -1)


def soak(game: str, options: dict[str, Any], steps: int, rng: np.random.Generator) -> int:
    """Returns the steps played, or exits with the position and action that broke an invariant."""
    batch = make_batch(game, min(GAMES, steps), int(rng.integers(2**63)), **options)
    state, setup, high = batch.raw, batch.game.setup, batch.game.observation.high
    masks, observations, before = batch.action_mask().view(np.uint8), batch.observe(), state.copy()
    rounds, row = -(-steps // len(batch)), np.zeros(1, np.int64)
    # Uniform play leaves Clash's board nearly bare. Its lowest ids place stars.
    eagerness = np.linspace(0, 0.8, len(batch))
    for step in range(rounds):
        actions = batch.random_actions()
        compiled(choose_lowest)(state, rng.random(len(batch)) < eagerness, actions)
        as_bytes(before)[:] = as_bytes(state)
        batch.step(actions)

        seats = rng.integers(batch.players, size=len(batch))
        batch.action_mask(masks)
        batch.observe(seats, observations)
        try:
            checker(game)(state, before, setup, masks, observations, high, row)
            if step % REPLAY_EVERY == 0:
                check_replay(batch, before, actions, seats, row)
        except AssertionError as invariant:
            position = batch.game.write_position(before[row[0]])
            sys.exit(f"broken: {invariant}\n{options}\n{position}\naction {actions[row[0]]}")
        batch.reset(batch.done)
    return rounds * len(batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "steps", nargs="?", default="1e9", type=lambda text: count("steps", text, 1, 10**15)
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--check-bounds", action="store_true")
    args = parser.parse_args()
    if not __debug__:
        sys.exit("the invariants are assertions, which -O and PYTHONOPTIMIZE switch off")

    rng = np.random.default_rng(args.seed)
    played, started = 0, time.process_time()
    with tempfile.TemporaryDirectory() as cache:
        if args.check_bounds:  # Numba is not loaded yet, and its usual cache holds unchecked code
            os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=cache)
        while played < args.steps:
            variants = [(game, each) for game in SOAKS for each in SOAKS[game][0](rng)]
            share = min(-(-(args.steps - played) // len(variants)), 1000 * GAMES)
            played += sum(soak(game, options, share, rng) for game, options in variants)
            rate = played / (time.process_time() - started)
            print(f"{played:,} steps, {rate:,.0f} a second of CPU time", file=sys.stderr)
    print(f"every invariant held for {played:,} steps")


if __name__ == "__main__":
    main()
