"""Going through a record: in the terminal, in a window, or as a GIF."""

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
from zodiac_env.play.toolbar import Button, Toolbar
from zodiac_env.play.window import PATIENCE
from zodiac_env.records import Record
from zodiac_env.rendering import FRAME_MS, Scene
from zodiac_env.rendering.window import Window
from zodiac_env.rendering.words import told_apart

LAST_PICTURE_MS = 3000
JSON_FORMAT = 1


class Viewing:
    """A record's positions, numbered by how many actions lead to them."""

    def __init__(self, record: Record, seat: int | None, agent: Agent | None) -> None:
        self.record, self.seat, self.agent = record, seat, agent
        self.steps = list(record.steps())
        self.batches: list[Batch] = [record.start(), *(step.after for step in self.steps)]
        self.last = len(self.steps)
        self.opinion = functools.cache(self._opinion)

    def scene(self, number: int) -> Scene:
        batch, names = self.batches[number], told_apart(self.record.players)
        if number == 0:
            return rendering.scene_of(batch, 0, self.seat, names=names)
        step = self.steps[number - 1]
        return rendering.scene_of(batch, 0, self.seat, step.before.raw[0], step.action, names)

    def _opinion(self, number: int) -> Opinion | None:
        """None too where it would tell of a hand that this view hides."""
        batch, game = self.batches[number], self.record.game
        private = game.hides_information and self.seat not in (None, batch.seat[0])
        if self.agent is None or batch.done[0] or private:
            return None
        return opinion_of(self.agent, Batch(game, batch.raw.copy(), "numba", 1))

    def comment(self, number: int, listed: int = LISTED) -> str:
        """The agent's opinion of a position, and of the action that was played in it."""
        if (opinion := self.opinion(number)) is None:
            return ""
        if number == self.last:
            return opinion.line(listed)
        played = self.steps[number].text
        chance = f" {opinion.probabilities[played]:.0%}" if opinion.probabilities else ""
        return f"{opinion.line(listed)}. Played: {played}{chance}"

    def page(self, number: int) -> str:
        heading = f"--- after {number} of {self.last} actions ---"
        parts = [heading, rendering.text(self.scene(number)), self.comment(number)]
        return "\n".join(filter(None, parts)) + "\n"

    def report(self, numbers: range) -> dict[str, Any]:
        record, steps = self.record, []
        for number in numbers[:-1]:
            step, opinion = self.steps[number], self.opinion(number)
            seat = int(step.before.seat[0])
            steps.append({"number": number + 1, "seat": seat, "action": step.text})
            if opinion:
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


def step_in_window(viewing: Viewing, numbers: range, window: Window) -> None:
    number, shown = numbers[0], None
    while not window.closed:
        if number != shown:
            toolbar = _toolbar(viewing, numbers, number)
            scene, onward = viewing.scene(number), shown == number - 1 and window.visible
            pictures = rendering.frames(scene) if onward else [rendering.picture(scene)]
            window.play([toolbar.under(picture) for picture in pictures])
            (height, width), shown = pictures[-1].shape[:2], number
        for event in window.events(PATIENCE):
            pressed = _toolbar(viewing, numbers, number).pressed(event, width, height)
            if pressed == "quit":
                window.close()
            goes = {
                "first": numbers[0],
                "back": number - 1,
                "next": number + 1,
                "last": numbers[-1],
            }
            number = goes.get(pressed or "", number)


def _toolbar(viewing: Viewing, numbers: range, number: int) -> Toolbar:
    earlier, later = number > numbers[0], number < numbers[-1]
    buttons = [
        Button("first", "home", earlier),
        Button("back", "left", earlier),
        Button("next", "right", later),
        Button("last", "end", later),
    ]
    message = f"After {number} of {viewing.last} actions. {viewing.comment(number)}"
    return Toolbar(message, buttons, [Button("quit", "q")])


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
