"""A position as one line of `key=value` words, in any order and letter case.

    hands=Tau4,Leo2,ecliptic/Leo1,ecliptic scores=310,295 round=1 seat=0

`hands` is by seat. Every main card in no hand is on the table, and the hands hold one indicator for
each set that is not complete. The rest may be left out: `scores`; `round`, from 1; `seat` on turn;
`openings`, how many seats are still to open before turns go on, and `resume`, the seat whose turn
then follows; `voids`, by seat the sets that skips have proved it holds nothing of; `lacks`, by seat
the groups whose claims have passed it over; `signs`; and `first`, the seat that started round 1.
"""

import re
from decimal import Decimal

import numpy as np

from zodiac_env.core import positions
from zodiac_env.core.positions import read_list, read_lists, read_number, require, write_lists
from zodiac_env.core.rule import Setup
from zodiac_env.core.signs import NO_SIGN, SIGNS, sign_name
from zodiac_env.core.vectorised.columns import Columns
from zodiac_env.games.astrocards.edition import GROUPS
from zodiac_env.games.astrocards.rules import find_legal
from zodiac_env.games.astrocards.state import ALL_SETS, FIRST_PLAYER, POINT
from zodiac_env.games.astrocards.text.hands import Cards, Hands
from zodiac_env.support.checks import one_of, shown

OPTIONAL = ("scores", "round", "seat", "openings", "resume", "voids", "lacks", "signs", "first")


def _named(bits: int, names: list[str] | tuple[str, ...]) -> list[str]:
    return [name for index, name in enumerate(names) if int(bits) >> index & 1]


def write_position(cards: Cards, setup: np.void, g: np.void) -> str:
    players, first = int(setup["players"]), int(g["padding"][FIRST_PLAYER])
    complete = np.bitwise_and.reduce(g["table"])
    return positions.write_fields(
        {
            "hands": write_lists(cards.hand(g, seat) for seat in range(players)),
            "scores": ",".join(f"{Decimal(int(s)) / POINT:f}" for s in g["scores"][:players]),
            "round": int(g["round"]) + 1,
            "seat": int(g["seat"]),
            "openings": int(g["openings"]) or None,
            "resume": int(g["resume"]) if g["openings"] else None,
            "voids": write_lists(_named(v & ~complete, cards.sets) for v in g["voids"][:players]),
            "lacks": write_lists(_named(groups, GROUPS) for groups in g["lacks"][:players]),
            "signs": ",".join(SIGNS[sign] for sign in g["signs"] if sign != NO_SIGN),
            "first": first if first or setup["first_player"] else None,
        }
    )


def read_position(cards: Cards, setup: Setup, row: np.ndarray, text: str) -> None:
    g, players = row[0], setup.players
    with positions.reading_position():
        fields = positions.read_fields(text, ["hands"], OPTIONAL)
        hands = cards.read_hands(read_lists("hands", fields["hands"], players), players)
        require(all(hands), "a hand is empty, so the round is over")
        held = cards.planes([card for hand in hands for card in hand])
        g["table"] = [ALL_SETS ^ plane for plane in held]
        cards.check_indicators(hands, int(np.bitwise_and.reduce(g["table"])))
        cards.give(g, hands)
        g["sizes"][:players] = [len(hand) for hand in hands]
        _read_knowledge(cards, g, fields, hands)
        _read_standing(g, fields, setup)
        find_legal(Columns(row))
        require(g["legal"].any(), f"seat {g['seat']} has no legal play, so it cannot be on turn")


def _read_knowledge(cards: Cards, g: np.void, fields: dict[str, str], hands: Hands) -> None:
    for key, what, names in (("voids", "set", cards.sets), ("lacks", "group", list(GROUPS))):
        for seat, listed in enumerate(read_lists(key, fields[key], len(hands))):
            absent = {one_of(what, name, names) for name in listed}
            for card in hands[seat]:
                require(card.rstrip("1234") not in absent, f"{key} denies seat {seat} its {card}")
            g[key][seat] = sum(1 << names.index(name) for name in absent)


def _read_standing(g: np.void, fields: dict[str, str], setup: Setup) -> None:
    players = setup.players
    scores = read_list(fields["scores"]) or ["0"] * players
    require(len(scores) == players, f"scores needs {players} numbers")
    for score in scores:
        require(re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]{1,3})?", score), f"bad score {shown(score)}")
    g["scores"][:players] = [int(Decimal(score) * POINT) for score in scores]
    g["round"] = read_number("round", fields["round"] or "1", 1, setup.rounds) - 1
    g["seat"] = read_number("seat", fields["seat"] or "0", 0, players - 1)
    g["openings"] = read_number("openings", fields["openings"] or "0", 0, players)
    following = str(setup.order[8 * g["seat"] + g["openings"]])
    g["resume"] = read_number("resume", fields["resume"] or following, 0, players - 1)
    if fields["first"]:
        g["padding"][FIRST_PLAYER] = read_number("first", fields["first"], 0, players - 1)
    if signs := read_list(fields["signs"]):
        require(len(signs) == players, f"signs needs {players} signs")
        g["signs"][:players] = [SIGNS.index(sign_name(sign)) for sign in signs]
