"""What a new player is told."""

from collections.abc import Mapping
from typing import Any

GOAL = "Score the most points, by adding cards to constellations and claiming the finished ones."


def brief_rules(options: Mapping[str, Any]) -> list[str]:
    opening = "scores its points" if options["score_openings"] else "scores nothing"
    leftovers = " Then you lose the points of the cards that you still hold."
    return [
        "A constellation is a set of four cards, and belongs to one of four groups. An indicator "
        "card names only a group.",
        f"First everyone opens a set by laying down one of its cards, which {opening}.",
        "On your turn, add one or more cards to one open set, and score their points. If you can "
        "add you must, and otherwise you are skipped.",
        "A finished set is claimed with an indicator of its group: by whoever finished it, or else "
        "by the next player who has one. The claimer scores all four cards, and opens a new set.",
        "A round ends as soon as a hand is empty." + leftovers * options["subtract_leftovers"],
        *[f"Points add up over {options['rounds']} rounds."] * (options["rounds"] > 1),
        *["Cards of your own sign's constellation count double for you."] * bool(options["signs"]),
    ]
