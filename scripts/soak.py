"""Play every variant at random on the compiled back end, checking invariants at every step.

python scripts/soak.py                      # a billion steps
python scripts/soak.py 2e7 --check-bounds   # recompiled so that a stray index raises
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from zodiac_env import SIGNS, make_batch
from zodiac_env.core.batch import Batch
from zodiac_env.core.checks import count

GAMES = 2048  # in a batch
REPLAY_EVERY = 50  # steps between those that the NumPy back end plays too
GEMINI = SIGNS.index("gemini")
SCORINGS: list[dict[str, Any]] = [
    {},
    {"scoring": "brightness"},
    {"values": {"red": -3.5, "blue": 999}},
]

Checks = Iterator[tuple[str, Any]]  # each invariant, and in which games it holds


def clash_variants(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for players, strategic, rearranged in itertools.product((2, 4), (False, True), (False, True)):
        yield {
            "players": players,
            "strategic": strategic,
            "max_turns": int(rng.choice([7, 60, 300])),
            "least_experienced": int(rng.integers(players)),
            "layout": {"constellation": rng.permutation(SIGNS).tolist()} if rearranged else None,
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


def columns(state: np.ndarray, field: str) -> np.ndarray:
    """A field with the games along its last axis, over which NumPy is quick."""
    return np.ascontiguousarray(state[field].T)


def bits(boards: np.ndarray) -> np.ndarray:
    return np.bitwise_count(boards).astype(np.int16)


def clash_checks(batch: Batch, before: np.ndarray) -> Checks:
    state, players = batch._state, batch.players
    stars, movers = columns(state, "stars"), columns(state, "movers")[:players]
    objects, rings = np.concatenate([stars, movers]), columns(state, "rings")
    taken = np.bitwise_or.reduce(objects)
    own, other = np.where(batch.seat % 2, stars[::-1], stars)
    has_line = (own >> 6) & (own >> 12) & (own >> 18) & (own >> 24) & 0b111111 != 0
    most_movers = 1 + (batch.signs.T == GEMINI)
    rewards, won = batch.rewards.T, batch.done & ~batch.truncated
    yield "objects are on the board", taken >> 30 == 0
    yield "no two objects share a space", bits(objects).sum(axis=0) == bits(taken)
    yield "a side has at most 10 stars", (bits(stars) <= 10).all(axis=0)
    yield "a seat has a mover, or twins", ((movers != 0) & (bits(movers) <= most_movers)).all(0)
    yield "the rings' numbers are in range", ((rings >= 0) & (rings.T < (12, 6, 6)).T).all(axis=0)
    yield "a protected star is the other side's", state["protected"] & ~other == 0
    yield "a fresh star is the mover's", state["fresh"] & ~own == 0
    yield "a line of the side on turn has won", ~has_line | won
    yield "a win needs a line, or a stuck opponent", ~won | has_line | state["strategic"]
    yield "only a win pays", (np.abs(rewards) == won).all(axis=0)
    yield "what one side wins the other loses", rewards.sum(axis=0) == 0
    yield "a turn ends within three steps", batch.done | (state["taken"] < 2 + state["strategic"])
    yield "the turn limit holds", batch.done | (state["turns_left"] > 0)


def astrocards_checks(batch: Batch, before: np.ndarray) -> Checks:
    state, players = batch._state, batch.players
    hands, indicators = (columns(state, key).reshape(6, 4, -1) for key in ("hands", "indicators"))
    table, sizes = columns(state, "table"), columns(state, "sizes")[:players]
    places = np.concatenate([hands, table[None]])
    once = (np.bitwise_or.reduce(places) == 2**25 - 1) & (bits(places).sum(axis=0) == 25)
    unclaimed = batch.game.setup["group_sets"].T & ~np.bitwise_and.reduce(table)
    lacks = columns(state, "lacks")[:, None] >> np.arange(4)[:, None] & 1
    shrank = sizes.sum(axis=0) < columns(before, "sizes")[:players].sum(axis=0)
    yield "each main card is in one place", once.all(axis=0)
    yield "each unfinished set has an indicator", (indicators.sum(0) == bits(unclaimed)).all(0)
    yield "sizes count the hands", ((bits(hands) + indicators).sum(1)[:players] == sizes).all(0)
    yield "what skips prove is true", ~(hands & columns(state, "voids")[:, None]).any(axis=(0, 1))
    yield "what claims prove is true", ~(lacks * indicators).any(axis=(0, 1))
    yield "an empty hand ends the round", batch.done == (sizes == 0).any(axis=0)
    yield "every step lays down a card", shrank | (state["round"] == before["round"] + 1)
    rewards, gains = batch.rewards.T, (batch.scores - batch.game.scores(before)).T
    if batch.game.options["reward"] == "score":
        yield "points are paid as they come", (np.abs(rewards - gains) < 0.01).all(axis=0)
    else:
        yield "only the end pays", batch.done | ~rewards.any(axis=0)
        yield "the outcome sums to 0", np.abs(rewards.sum(axis=0)) < 1e-5


SOAKS = {
    "clash": (clash_variants, clash_checks),
    "astrocards": (astrocards_variants, astrocards_checks),
}


def shared_checks(batch: Batch, masks: np.ndarray, observations: np.ndarray) -> Checks:
    yield "a game is over or has a legal action", masks.any(axis=1) != batch.done
    yield "a seat at the table is on turn", (batch.seat >= 0) & (batch.seat < batch.players)
    high = batch.game.observation.high
    if (observations.max(axis=0) > high).any():  # far quicker than asking game by game
        yield "observations are in their space", (observations <= high).all(axis=1)


def replay_checks(replayed: Batch, batch: Batch, seats: np.ndarray) -> Checks:
    yield "the back ends reach the same state", replayed._state == batch._state
    yield "the back ends observe alike", (replayed.observe(seats) == batch.observe(seats)).all(1)


def soak(game: str, options: dict[str, Any], steps: int, rng: np.random.Generator) -> int:
    """Returns the steps played, or exits with the position and action that broke an invariant."""
    batch = make_batch(game, min(GAMES, steps), int(rng.integers(2**63)), **options)
    rounds, rows = -(-steps // len(batch)), np.arange(len(batch))
    masks, observations = batch.action_mask(), batch.observe()
    for step in range(rounds):
        actions, before = batch.random_actions(), batch._state.take(rows)
        # Uniform play leaves Clash's board nearly bare. Its lowest ids place stars.
        eager = rng.random(len(batch)) < np.linspace(0, 0.8, len(batch))
        actions = np.where(eager, batch.action_mask(masks).argmax(axis=1), actions)
        batch.step(actions)

        seats = rng.integers(batch.players, size=len(batch))
        checks = [*SOAKS[game][1](batch, before)]
        checks += shared_checks(batch, batch.action_mask(masks), batch.observe(seats, observations))
        if step % REPLAY_EVERY == 0:
            replayed = Batch(batch.game, before.take(rows), "numpy", 1)
            replayed.step(actions)
            checks += replay_checks(replayed, batch, seats)
        for invariant, holds in checks:
            if not holds.all():
                row = int(holds.argmin())
                position = batch.game.write_position(before[row])
                sys.exit(f"broken: {invariant}\n{options}\n{position}\naction {actions[row]}")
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
