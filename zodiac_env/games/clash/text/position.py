"""A position as one line of `key=value` words, in any order and letter case.

    signs=gemini,leo rings=3,0,5 movers=mars,sun0/leo stars=moon,pluto/- seat=0 turns_left=180

`signs` is by seat and `rings` is outer, inner, sun. `movers` is by seat, with two spaces for parted
twins. The rest may be left out: `stars` by side; `seat` on turn, and in a team game the `next` one;
`turns_left`; `taken`, the steps so far in this turn; `used`, of `place` and `remove`; the
`protected` star; the `fresh` star placed in this turn; the `moved_twin`; the `locked` ring;
`locking`, the ring that Libra has reversed in this turn; and `variant`, `base` or `strategic`.
"""

import numpy as np

from zodiac_env.core import positions
from zodiac_env.core.positions import read_list, read_lists, read_number, require, write_lists
from zodiac_env.core.rule import Setup
from zodiac_env.core.signs import NO_SIGN, SIGNS, sign_name
from zodiac_env.core.vectorised.columns import Columns
from zodiac_env.games.clash.board import RING_SIZES, has_line
from zodiac_env.games.clash.rules import find_legal
from zodiac_env.games.clash.start import set_order
from zodiac_env.games.clash.state import GEMINI, LEO, LIBRA, NO_RING
from zodiac_env.games.clash.text.spaces import RINGS, Spaces
from zodiac_env.support.checks import one_of

MAX_TURNS = 10**9
MARKS = ("protected", "fresh", "moved_twin")
REQUIRED = ("signs", "rings", "movers")
OPTIONAL = (
    "stars", "seat", "next", "turns_left", "taken", "used", *MARKS, "locked", "locking", "variant",
)  # fmt: skip


def write_position(spaces: Spaces, players: int, g: np.void) -> str:
    def on(board: int) -> list[str]:
        return spaces.names_on(board, g["rings"])

    used = [verb for verb, flag in (("place", "placed"), ("remove", "removed")) if g[flag]]
    return positions.write_fields(
        {
            "signs": ",".join(SIGNS[sign] for sign in g["signs"][:players]),
            "rings": ",".join(map(str, g["rings"])),
            "movers": write_lists(map(on, g["movers"][:players])),
            "stars": write_lists(map(on, g["stars"])),
            "seat": int(g["seat"]),
            "next": int(g["after"][g["seat"]]) if players == 4 else None,
            "turns_left": int(g["turns_left"]),
            "taken": int(g["taken"]) or None,
            "used": ",".join(used),
            **{mark: ",".join(on(g[mark])) for mark in MARKS},
            **{key: RINGS[g[key]] for key in ("locked", "locking") if g[key] != NO_RING},
            "variant": "strategic" if g["strategic"] else "base",
        }
    )


def read_position(spaces: Spaces, setup: Setup, row: np.ndarray, text: str) -> None:
    g = row[0]
    with positions.reading_position():
        fields = positions.read_fields(text, REQUIRED, OPTIONAL)
        _read_signs_and_rings(g, fields, setup)
        _read_objects(g, fields, spaces, setup)
        _read_turn(row, fields, setup)
        _check_marks(g, setup)
        require(not has_line(int(g["stars"][g["seat"] % 2])), "the side on turn has already won")
        find_legal(Columns(row), setup)
        require(not g["done"], "the player on turn must place and cannot, so the game is over")


def _read_signs_and_rings(g: np.void, fields: dict[str, str], setup: Setup) -> None:
    players = setup.players
    signs = [SIGNS.index(sign_name(name)) for name in read_list(fields["signs"])]
    require(len(signs) == players, f"it has {len(signs)} signs, but the game has {players} players")
    require(players == 2 or len(set(signs)) == 4, "four players need four different signs")
    require(not setup.distinct_signs or signs[0] != signs[1], "mirror matches are not allowed")
    g["signs"] = signs + [NO_SIGN] * (4 - players)
    numbers = read_list(fields["rings"])
    require(len(numbers) == 3, "rings needs three numbers: outer, inner, sun")
    g["rings"] = [
        read_number(f"the {ring} ring", number, 0, int(size) - 1)
        for ring, number, size in zip(RINGS, numbers, RING_SIZES, strict=True)
    ]


def _read_objects(g: np.void, fields: dict[str, str], spaces: Spaces, setup: Setup) -> None:
    cells, players = spaces.cells(g["rings"]), setup.players

    def board(names: list[str]) -> int:
        return sum({1 << cells[one_of("space", name, cells)] for name in names})

    movers = read_lists("movers", fields["movers"], players)
    stars = read_lists("stars", fields["stars"], 2)
    for seat, names in enumerate(movers):
        most = 2 if _has_power(g, setup, seat, GEMINI) else 1
        require(1 <= len(names) <= most, f"seat {seat} cannot have {len(names)} movers")
    for side, (names, supply) in enumerate(zip(stars, setup.supplies, strict=True)):
        require(len(names) <= supply, f"side {side} has only {supply} stars")
    g["movers"] = [board(names) for names in movers] + [0] * (4 - players)
    g["stars"] = [board(names) for names in stars]
    taken = [name for names in (*map(set, movers), *stars) for name in names]
    for name in taken:
        require(taken.count(name) == 1, f"two objects are on {name}")
    for mark in MARKS:
        g[mark] = board(read_list(fields[mark]))


def _read_turn(row: np.ndarray, fields: dict[str, str], setup: Setup) -> None:
    g, last = row[0], setup.players - 1
    seat = read_number("seat", fields["seat"] or "0", 0, last)
    following = read_number("next", fields["next"] or str((seat + 1) % setup.players), 0, last)
    require((seat + following) % 2, "the next seat must be on the other side")
    set_order(Columns(row), setup, seat, following)
    g["strategic"] = setup.strategic
    if fields["variant"]:
        g["strategic"] = one_of("variant", fields["variant"], ("base", "strategic")) == "strategic"
    turns_left = fields["turns_left"] or str(setup.max_turns)
    g["turns_left"] = read_number("turns_left", turns_left, 1, MAX_TURNS)
    g["taken"] = read_number("taken", fields["taken"] or "0", 0, 2 if g["strategic"] else 1)
    used = {one_of("used action", verb, ("place", "remove")) for verb in read_list(fields["used"])}
    g["placed"] = "place" in used or (g["fresh"] != 0 and not _spawns_count(g, setup, seat))
    g["removed"] = "remove" in used
    for key in ("locked", "locking"):
        g[key] = RINGS.index(one_of("ring", fields[key], RINGS)) if fields[key] else NO_RING


def _has_power(g: np.void, setup: Setup, seat: int, sign: int) -> bool:
    return bool(g["signs"][seat] == sign and not setup.powerless >> seat & 1)


def _spawns_count(g: np.void, setup: Setup, seat: int) -> bool:
    """Whether the seat has more stars to protect than the one that it places."""
    return setup.protect_spawns and _has_power(g, setup, seat, LEO)


def _check_marks(g: np.void, setup: Setup) -> None:
    seat = int(g["seat"])
    own, other, mover = g["stars"][seat % 2], g["stars"][1 - seat % 2], g["movers"][seat]
    previous = int(np.flatnonzero(g["after"] == seat)[0])
    steps = 3 if g["strategic"] else 2
    for mark, most in (
        ("protected", steps if _spawns_count(g, setup, previous) else 1),
        ("fresh", steps if _spawns_count(g, setup, seat) else 1),
        ("moved_twin", 1),
    ):
        spaces = "one space" if most == 1 else f"up to {most} spaces"
        require(int(g[mark]).bit_count() <= most, f"{mark} names {spaces}")
    require(not g["protected"] & ~other, "the protected star must be the other side's")
    require(not g["fresh"] & ~own, "the fresh star must belong to the side on turn")
    require(not (g["placed"] and g["strategic"]), "in the strategic variant, place ends the turn")
    parted = int(mover).bit_count() == 2
    moved = g["moved_twin"]
    require(not moved or (parted and moved & mover), "moved_twin must be a parted twin on turn")
    for key, verb, libra in (("locked", "locks", previous), ("locking", "reverses", seat)):
        allowed = g[key] == NO_RING or _has_power(g, setup, libra, LIBRA)
        require(allowed, f"only Libra {verb} a ring, and only with its power")
    added = max(int(g["placed"]), int(g["fresh"]).bit_count())
    spent = added + sum(map(bool, (g["removed"], moved, g["locking"] != NO_RING)))
    require(spent <= g["taken"], f"it shows {spent} actions in this turn, but taken={g['taken']}")
