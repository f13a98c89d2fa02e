"""The match loop: plays games in batches, and gives a row for each."""

import hashlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.core.batch import Batch, started
from zodiac_env.core.chance import MAX_SEED, mix, root_key
from zodiac_env.core.episode import AGENTS, RANDOM_ACTIONS
from zodiac_env.core.game import Game
from zodiac_env.core.signs import sign_name
from zodiac_env.evaluation.powers import power_counter
from zodiac_env.evaluation.seating import (
    Seating,
    Signs,
    lend_partners,
    seat_agents,
    seat_at_starts,
    side_count,
)
from zodiac_env.support.checks import count, whole_number
from zodiac_env.support.errors import OptionError

RESULTS = ("win", "loss", "tie", "truncation")
WIN, LOSS, TIE, TRUNCATION = range(len(RESULTS))
OPENING, MAX_OPENING = 4, 1000
DEALT = 1000  # starts that are drawn together, so that none depends on how a match is cut up


class Keeper(Protocol):
    """Steps a batch in the match loop's place, to keep more of its games than their rows."""

    def step(self, actions: np.ndarray) -> None: ...

    def kept(self, agent_plays: np.ndarray, numbers: Sequence[int]) -> list[Any]: ...


class Fixture(NamedTuple):
    """A match to be played. Its games are numbered, and the agent takes each side in turn."""

    game: Game
    agent: Agent
    opponent: Agent
    signs: Signs  # that the agent may be given
    games: int
    opening: int  # random actions before the agents take over, the same throughout a pair
    seed: int
    paired: bool = True  # or else each game has a start of its own
    keeper: Callable[[Batch], Keeper] | None = None
    starts: np.ndarray | None = None  # states that the pairs take in turn, in place of drawn ones

    def seating(self, seed: int = 0) -> Seating:
        own, theirs = self.agent.signs(self.game), self.opponent.signs(self.game)
        if self.starts is not None and not self.game.signs:
            seating = seat_at_starts(self.game, self.starts)
        else:
            seating = seat_agents(self.game, self.signs, theirs, DEALT, seed)
        return lend_partners(self.game, seating, own, theirs)


def checked_games(
    games: int | None, usual: int, most: int, game: Game, starts: np.ndarray | None
) -> int:
    """By default, each of the user's starts is played once from every side."""
    if games is None:
        games = usual if starts is None else len(starts) * side_count(game)
    return count("games", games, 1, most)


def checked_sign(sign: str | None, game: Game, starts: np.ndarray | None) -> str | None:
    if sign is not None and starts is not None and not game.signs:
        raise OptionError(
            "starts are played from every side, so with sign, set every seat's with signs"
        )
    return None if sign is None else sign_name(sign)


def checked_opening(game: Game, opening: int | None, starts: np.ndarray | None = None) -> int:
    """Drawn starts that hide nothing mostly look alike to the mover, so games would repeat."""
    if opening is None:
        return 0 if game.hides_information or starts is not None else OPENING
    return whole_number("opening", opening, 0, MAX_OPENING)


def checked_seed(seed: int | None) -> int:
    """A seed that is drawn is reported, so that the run can be repeated."""
    return root_key(None) % 2**32 if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def played_dtype(players: int) -> np.dtype:
    """One finished game, as the agent saw it."""
    return np.dtype(
        [
            ("pair", np.int64),
            ("fingerprint", np.int64),  # of the start and every action
            ("score", np.float64),  # its share of first place; a truncation is shared by all
            ("points", np.float64, (players,)),
            ("steps", np.int32),
            ("turns", np.int32),
            ("signs", np.int8, (players,)),
            ("seat", np.int8),
            ("result", np.int8),
            ("moved_first", np.bool_),  # the agent's side did
            ("actions", np.int32, (players,)),  # after the opening, in a game with powers
            ("powers", np.int32, (players,)),  # those of them that used a power
        ]
    )


class _Lot(NamedTuple):
    """Those of a match's games that have one set of options."""

    fixture: Fixture
    game: Game
    numbers: range
    rows: np.ndarray  # their place in the match's


def play(matches: Sequence[tuple[Fixture, range]]) -> tuple[list[np.ndarray], list[Any]]:
    """These games' rows, by match, and what was kept. The matches have one agent and opponent.

    Games with the same rules and opening share a batch. A match with a keeper comes alone.
    """
    played = [np.zeros(len(numbers), played_dtype(one.game.players)) for one, numbers in matches]
    batches: list[list[_Lot]] = []
    for (fixture, numbers), rows in zip(matches, played, strict=True):
        for lot in _lots(fixture, numbers, rows):
            if alike := next((own for own in batches if _are_alike(own[0], lot)), None):
                alike.append(lot)
            else:
                batches.append([lot])
    return played, [kept for lots in batches for kept in _play(lots)]


def _lots(fixture: Fixture, numbers: range, rows: np.ndarray) -> Iterator[_Lot]:
    """A handicap moves with its sign, so each side's games may have other options."""
    if not fixture.game.is_uneven:
        yield _Lot(fixture, fixture.game, numbers, rows)
        return
    sides = len(seats := fixture.seating().seats.tolist())
    for at, first in enumerate(numbers[:sides]):
        game = fixture.game.reseated(seats[first % sides])
        yield _Lot(fixture, game, numbers[at::sides], rows[at::sides])


def _are_alike(one: _Lot, other: _Lot) -> bool:
    return one.fixture.opening == other.fixture.opening and one.game.plays_like(other.game)


def _begun(lot: _Lot) -> tuple[np.ndarray, ...]:
    """Their states, the agent's seats, and the keys of the opening and of the agents."""
    fixture, game, games = lot.fixture, lot.game, np.array(lot.numbers)
    root = root_key(fixture.seed)
    pairs, sides = np.divmod(games, side_count(game))
    starts = pairs if fixture.paired else games
    if fixture.starts is None:
        deals = zip(*_dealt(fixture, game, starts, sides), strict=True)
        state, agent_plays = map(np.concatenate, deals)
    else:
        seating = fixture.seating()
        state = started(fixture.starts, pairs % len(fixture.starts), mix(root, starts))
        at = sides, pairs % seating.signs.shape[1]
        game.set_signs(state, seating.signs[at])
        agent_plays = seating.agent_plays[at]
    lot.rows["pair"], lot.rows["seat"] = starts, sides
    return state, agent_plays, mix(mix(root, RANDOM_ACTIONS), starts), mix(mix(root, AGENTS), games)


def _play(lots: list[_Lot]) -> list[Any]:
    """Fills in their rows."""
    fixture, game, begun = lots[0].fixture, lots[0].game, zip(*map(_begun, lots), strict=True)
    state, agent_plays, opening_keys, keys = map(np.concatenate, begun)
    batch, rows = Batch(game, state, "numba", 1), np.arange(len(state))
    played = np.concatenate([lot.rows for lot in lots])
    played["signs"] = batch.signs
    played["moved_first"] = np.take(game.sides, batch.seat) == played["seat"]
    fingerprints = np.array([_digest(view) for view in batch.state()])

    keeper = fixture.keeper(batch) if fixture.keeper else None
    count_powers, previous = power_counter(type(game)), np.full(len(rows), -1)
    agent, opponent = fixture.agent.fresh(), fixture.opponent.fresh()
    opener: Agent = ScriptedAgent("random", 0)
    for step in itertools.count():
        if not (playing := ~batch.done).any():
            break
        seat, actions = batch.seat, np.zeros(len(rows), np.int64)
        if step < fixture.opening:
            movers, step_keys = [(opener, playing)], mix(opening_keys, step)
        else:
            mine, step_keys = agent_plays[rows, seat], mix(keys, step)
            movers = [(agent, playing & mine), (opponent, playing & ~mine)]
        for mover, on_turn in movers:
            if len(own := rows[on_turn]):
                actions[own] = mover.choose(batch, own, step_keys[own])
        if count_powers and step >= fixture.opening:
            count_powers(batch.raw, actions, played["actions"], played["powers"])
        (keeper or batch).step(actions)
        fingerprints = np.where(playing, mix(fingerprints, actions), fingerprints)
        played["steps"] += playing
        played["turns"] += playing & (seat != previous)
        previous = seat
    played["fingerprint"] = fingerprints
    _judge(batch, played)
    for lot in lots:
        lot.rows[:], played = np.split(played, [len(lot.rows)])
    numbers = [number for lot in lots for number in lot.numbers]
    return keeper.kept(agent_plays, numbers) if keeper else []


def _dealt(
    fixture: Fixture, game: Game, starts: np.ndarray, sides: np.ndarray
) -> Iterator[tuple[Any, Any]]:
    """The games' first states and the agent's seats, a deal at a time."""
    for deal in np.unique(starts // DEALT).tolist():
        seed, ours = int(mix(root_key(fixture.seed), deal)) & MAX_SEED, starts // DEALT == deal
        seating, side, start = fixture.seating(seed), sides[ours], starts[ours] % DEALT
        batch, by_side = Batch.create(game, start[-1] + 1, seed), []
        for signs in seating.signs[:, : len(batch)]:
            batch.reset_from(np.ones(len(batch), np.bool_), seed, None, signs)
            by_side.append(batch.copied(start))
        yield np.stack(by_side)[side, np.arange(len(side))], seating.agent_plays[side, start]


def _digest(view: np.ndarray) -> int:
    return int.from_bytes(hashlib.blake2b(view.tobytes(), digest_size=8).digest(), signed=True)


def _judge(batch: Batch, played: np.ndarray) -> None:
    """Seat k stands for side k."""
    played["points"] = batch.scores
    leads = batch.outcomes[:, : side_count(batch.game)] >= 0
    agent_leads, leaders = leads[np.arange(len(batch)), played["seat"]], leads.sum(axis=1)
    played["score"] = agent_leads / leaders
    played["result"] = np.select(
        [batch.truncated, ~agent_leads, leaders > 1], [TRUNCATION, LOSS, TIE], WIN
    )
