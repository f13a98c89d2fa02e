"""What a new player is told."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from zodiac_env.games.clash.state import SUPPLY

GOAL = "Be the first to put your stars on all four spaces of one line, from the rim to the sun."


def brief_rules(options: Mapping[str, Any]) -> list[str]:
    turn = (
        "A turn is two actions, and then you must place a star on an empty space beside your "
        "mover. If you cannot, you lose."
        if options["strategic"]
        else "A turn is two actions. Once a turn, one of them may place a star on an empty space "
        "beside your mover."
    )
    return [
        turn,
        "An action may also move your mover to an empty neighbour, spin a ring, or use your "
        "sign's power. Once a turn it may remove a star from beside your mover.",
        "A star that was placed in the turn before is protected, and cannot be removed.",
        "The constellation ring stands still. A ring that spins carries along the rings inside it "
        "and all that is on them, so lines form and break.",
        "A line wins on its owner's turn. If you complete the other side's, break it again before "
        "your turn ends.",
        f"Each side has {SUPPLY} stars, and a removed one goes back to its supply. "
        f"After {options['max_turns']:,} turns nobody wins.",
        *["Seats 0 and 2 play against 1 and 3. Partners share stars."] * (options["players"] == 4),
    ]


def cautions(g: np.void) -> list[str]:
    if int(g["stars"][g["seat"] % 2]).bit_count() < SUPPLY:
        return []
    losing = " You lose if you cannot place at the end of this turn." * bool(g["strategic"])
    return [f"Your supply is empty: remove a star of your own to place it again.{losing}"]
