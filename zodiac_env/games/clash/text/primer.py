"""What a new player is told."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from zodiac_env.rendering.words import counted

LAST_TURNS = 8  # in which a player is reminded of the tiebreak
GOAL = "Be the first to put your stars on all four spaces of one line, from the rim to the sun."


def brief_rules(options: Mapping[str, Any]) -> list[str]:
    turn = (
        "A turn is two actions, and then you must place a star on an empty space beside your "
        "mover. If you cannot, you lose."
        if options["strategic"]
        else "A turn is two actions. Once a turn, one of them may place a star on an empty space "
        "beside your mover."
    )
    limit = "the side with more stars on the board wins" if options["tiebreak"] else "nobody wins"
    return [
        turn,
        "An action may also move your mover to an empty neighbour, spin a ring, or use your "
        "sign's power. Once a turn it may remove a star from beside your mover.",
        "A star that was placed in the turn before is protected, and cannot be removed.",
        "The constellation ring stands still. A ring that spins carries along the rings inside it "
        "and all that is on them, so lines form and break.",
        "A line wins on its owner's turn. If you complete the other side's, break it again before "
        "your turn ends.",
        f"{_supplies(*options['supplies'])}, and a removed one goes back to its supply.",
        *_head_start(*options["head_start"]),
        f"After {options['max_turns']:,} turns {limit}.",
        *["Seats 0 and 2 play against 1 and 3. Partners share stars."] * (options["players"] == 4),
        *[f"The player in seat {seat} has no power in this game." for seat in powerless(options)],
    ]


def _supplies(first: int, second: int) -> str:
    if first == second:
        return f"Each side has {counted(first, 'star')}"
    return f"Seat 0's side has {counted(first, 'star')} and seat 1's has {second}"


def _head_start(*stars: int) -> list[str]:
    return [
        f"Seat {side}'s side starts with {counted(number, 'star')} on the board."
        for side, number in enumerate(stars)
        if number
    ]


def powerless(options: Mapping[str, Any]) -> list[int]:
    return [seat for seat, has_it in enumerate(options["powers"] or ()) if not has_it]


def cautions(options: Mapping[str, Any], g: np.void) -> list[str]:
    side, found = g["seat"] % 2, []
    own, other = (int(g["stars"][it]).bit_count() for it in (side, 1 - side))
    if own == options["supplies"][side]:
        losing = " You lose if you cannot place at the end of this turn." * bool(g["strategic"])
        found.append(f"Your supply is empty: remove a star of your own to place it again.{losing}")
    if options["tiebreak"] and g["turns_left"] <= LAST_TURNS and own < other:
        limit = f"In {counted(int(g['turns_left']), 'turn')} the side with more stars"
        found.append(f"{limit} on the board wins, and you have {own} against {other}.")
    return found
