"""Going through a record: in the terminal, or as a GIF."""

import functools
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import numpy as np

from zodiac_env import rendering
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.play.commentary import LISTED, Opinion, opinion_of
from zodiac_env.records import Record
from zodiac_env.rendering import FRAME_MS

LAST_PICTURE_MS = 3000
JSON_FORMAT = 1


class Viewing:
    """A record's positions, numbered by how many actions lead to them."""

    def __init__(self, record: Record, seat: int | None, agent: Agent | None) -> None:
        self.record, self.seat, self.agent = record, seat, agent
        self.history, self.actions, self.last = record.history(), record.actions, len(record.played)
        self.scene = functools.partial(self.history.scene, seat=seat)
        self.opinion = functools.cache(self._opinion)

    def _opinion(self, number: int) -> Opinion | None:
        """None too where it would tell of a hand that this view hides."""
        g, game = self.record.states[number], self.record.game
        private = game.hides_information and self.seat not in (None, g["seat"])
        if self.agent is None or g["done"] or private:
            return None
        return opinion_of(self.agent, Batch.of(game, g, "numba"))

    def comment(self, number: int, listed: int = LISTED) -> str:
        """The agent's opinion of a position, and of the action that was played in it."""
        if (opinion := self.opinion(number)) is None:
            return ""
        if number == self.last:
            return opinion.line(listed)
        played = self.actions[number]
        chance = f" {opinion.probabilities[played]:.0%}" if opinion.probabilities else ""
        return f"{opinion.line(listed)}. Played: {played}{chance}"

    def page(self, number: int) -> str:
        heading = f"--- after {number} of {self.last} actions ---"
        parts = [heading, rendering.text(self.scene(number)), self.comment(number)]
        return "\n".join(filter(None, parts)) + "\n"

    def report(self, numbers: range) -> dict[str, Any]:
        record, steps = self.record, []
        for number in numbers[:-1]:
            seat = int(record.states[number]["seat"])
            steps.append({"number": number + 1, "seat": seat, "action": self.actions[number]})
            if opinion := self.opinion(number):
                steps[-1]["opinion"] = opinion._asdict()
        return {
            "format": JSON_FORMAT,
            "game": record.game.name,
            "options": record.game.options,
            "players": record.players,
            "result": record.result._asdict(),
            "steps": steps,
        }


def step_in_terminal(viewing: Viewing, numbers: range) -> None:
    number = numbers[0]
    while True:
        print(viewing.page(number))
        try:
            typed = input("Enter: next, b: back, a number: go there, q: quit > ").strip().lower()
        except EOFError:
            return print()
        if typed in ("q", "quit") or (not typed and number == numbers[-1]):
            return None
        if typed.isascii() and typed.isdigit():
            number = int(typed[:9])
        else:
            number += {"": 1, "n": 1, "next": 1, "b": -1, "back": -1}.get(typed, 0)
        number = min(max(number, numbers[0]), numbers[-1])


def write_gif(viewing: Viewing, numbers: range, path: Path, pause: int, width: int | None) -> None:
    """`pause` is how many milliseconds each position stays."""

    def timed() -> Iterator[tuple[np.ndarray, int]]:
        for number in numbers:
            scene, caption = viewing.scene(number), viewing.comment(number, listed=3)
            if number == numbers[0]:
                *motion, still = [rendering.picture(scene, caption=caption)]
            else:
                *motion, still = rendering.frames(scene, caption)
            yield from ((picture, FRAME_MS) for picture in motion)
            yield still, max(pause, LAST_PICTURE_MS) if number == numbers[-1] else pause

    pictures, durations = tee(timed())  # made as they are used, since a long game has thousands
    rendering.save_gif(
        (shot[0] for shot in pictures), (shot[1] for shot in durations), path, width, overwrite=True
    )
