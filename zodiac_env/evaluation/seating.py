"""Who sits where, with which sign.

A *start* is one draw of rings or cards and of signs. It is played once with the agent on each side,
so that luck cancels. Those games form a *pair*, even where there are more than two of them.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.support.errors import OptionError

Signs = tuple[str, ...]


def pairings(game: Game, field: Iterable[Any]) -> list[tuple[Any, Any]]:
    """With more than two sides, one against many is not the reverse of many against one."""
    choose = itertools.combinations if side_count(game) == 2 else itertools.permutations
    return list(choose(field, 2))


def side_count(game: Game) -> int:
    return len(set(game.sides))


@dataclass(frozen=True)
class Seating:
    """Arrays are (sides, starts, players). In `[k]`, seat k and its side are the agent's."""

    signs: np.ndarray  # int8
    agent_plays: np.ndarray  # bool
    swaps_signs: bool
    seats: np.ndarray  # (sides, players): the seat, in the game's options, whose handicap each has


def seat_agents(game: Game, own: Signs, theirs: Signs, starts: int, seed: int) -> Seating:
    """For an agent that plays the signs `own` against an opponent that plays `theirs`."""
    seats = list(range(game.players))
    if game.signs is not None:
        swap = set(game.signs) <= set(own) & set(theirs) and len(own) > 1
        seats = seats if swap else _turned_to_fit(game, game.signs, own, theirs)
        signs = np.tile(_indices(game.signs)[seats], (starts, 1))
    elif game.needs_signs or set(own) & set(theirs) != set(SIGNS):
        swap = set(own) == set(theirs) and len(own) >= game.players
        signs = _drawn_signs(game, own, theirs, starts, np.random.default_rng(seed))
    else:
        swap, signs = False, np.full((starts, game.players), NO_SIGN, np.int8)
    return _seating(game, signs, swap, seats)


def seat_at_starts(game: Game, starts: np.ndarray) -> Seating:
    """For positions that keep their own signs, whoever plays them."""
    return _seating(game, starts["signs"][:, : game.players], True, list(range(game.players)))


def _seating(game: Game, signs: np.ndarray, swap: bool, seats: list[int]) -> Seating:
    """`signs` is (starts, players), agent first. Unless swapped, all moves with the agents."""
    sides = range(side_count(game))
    by_side = np.stack([signs if swap else np.roll(signs, side, axis=1) for side in sides])
    agent_plays = np.stack([np.tile(np.equal(game.sides, side), (len(signs), 1)) for side in sides])
    moved = np.stack([np.roll(seats, 0 if swap else side) for side in sides])
    return Seating(by_side.astype(np.int8), agent_plays, swap, moved)


def lend_partners(game: Game, seating: Seating, own: Signs, theirs: Signs) -> Seating:
    """A partner's seat goes to the other agent if only that one was made for its sign."""
    if side_count(game) == game.players:
        return seating
    agent_can, opponent_can = (np.isin(seating.signs, _indices(made)) for made in (own, theirs))
    agent_plays = np.where(agent_can == opponent_can, seating.agent_plays, agent_can)
    for side in range(side_count(game)):
        agent_plays[side, :, side : side + 2] = True, False  # the two leads
    return replace(seating, agent_plays=agent_plays)


def _indices(signs: Signs) -> np.ndarray:
    return np.array([SIGNS.index(sign) for sign in signs], np.int8)


def _turned_to_fit(game: Game, table: Signs, own: Signs, theirs: Signs) -> list[int]:
    """The table's seats, from the one that the agent takes."""
    for first in range(game.players):
        seats = [(first + place) % game.players for place in range(game.players)]
        turned = [table[seat] for seat in seats]
        others = [sign for sign, side in zip(turned, game.sides, strict=True) if side]
        fits = any if side_count(game) < game.players else all
        if turned[0] in own and fits(sign in theirs for sign in others):
            if turned[1] not in theirs:  # teams: the opponent's own sign leads its side
                return [seats[0], seats[3], seats[2], seats[1]]
            return seats
    raise OptionError(
        f"the signs {', '.join(table)} do not suit an agent that plays {_listed(own)} "
        f"and an opponent that plays {_listed(theirs)}"
    )


def _listed(signs: Signs) -> str:
    return "any sign" if len(signs) == len(SIGNS) else ", ".join(signs)


def _drawn_signs(
    game: Game, own: Signs, theirs: Signs, starts: int, random: np.random.Generator
) -> np.ndarray:
    if game.distinct_signs and len({*own, *theirs}) == 1:
        raise OptionError(f"both agents play only {own[0]}, and this game needs different signs")
    wanted = [theirs if side else own for side in game.sides]
    # Leads choose before partners, and of those the one with less choice goes first.
    order = sorted(range(game.players), key=lambda s: (s >= side_count(game), len(wanted[s])))
    signs = np.empty((starts, game.players), np.int8)
    taken = np.zeros((starts, len(SIGNS)), np.bool_)
    for seat in order:
        priority = random.random(taken.shape) + np.isin(SIGNS, wanted[seat]) - 2 * taken
        signs[:, seat] = priority.argmax(axis=1)
        taken[np.arange(starts), signs[:, seat]] = game.distinct_signs
    return signs
