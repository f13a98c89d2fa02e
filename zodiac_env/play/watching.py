"""Going through a record: in the terminal, or as a GIF."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import numpy as np

from zodiac_env import rendering
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.play.seating import name_on_turn
from zodiac_env.records import Record
from zodiac_env.rendering import FRAME_MS

LAST_PICTURE_MS = 3000
LISTED = 5  # of an agent's likeliest actions
JSON_FORMAT = 1


class Viewing:
    """A record's positions, numbered by how many actions lead to them."""

    def __init__(self, record: Record, seat: int | None, agent: Agent | None) -> None:
        self.record, self.seat, self.agent = record, seat, agent
        self.history, self.actions, self.last = record.history(), record.actions, len(record.played)
        self._opinions: dict[int, dict[str, Any]] = {}

    def opinion(self, number: int) -> dict[str, Any] | None:
        """None too where it would tell of a hand that this view hides."""
        g, game, agent = self.record.states[number], self.record.game, self.agent
        private = game.hides_information and self.seat not in (None, g["seat"])
        if agent is None or g["done"] or private:
            return None
        if number not in self._opinions:  # so that a random choice stays the same
            self._opinions[number] = _opinion(agent, Batch.of(game, g, "numba"))
        return self._opinions[number]

    def comment(self, number: int, listed: int = LISTED) -> str:
        """The agent's opinion of a position, and of the action that was played in it."""
        if (opinion := self.opinion(number)) is None:
            return ""
        name, best, chances, value = opinion.values()
        likeliest = ", ".join(f"{text} {chances[text]:.0%}" for text in list(chances)[:listed])
        said = (
            f"{name}: value {value:+.2f}; {likeliest}" if chances else f"{name} would play {best}"
        )
        if number == self.last:
            return said
        played = self.actions[number]
        return f"{said}. Played: {played}" + (f" {chances[played]:.0%}" if chances else "")

    def page(self, number: int) -> str:
        heading = f"--- after {number} of {self.last} actions ---"
        parts = [
            heading,
            rendering.text(self.history.scene(number, self.seat)),
            self.comment(number),
        ]
        return "\n".join(filter(None, parts)) + "\n"

    def report(self, numbers: range) -> dict[str, Any]:
        record, steps = self.record, []
        for number in numbers[:-1]:
            seat = int(record.states[number]["seat"])
            steps.append({"number": number + 1, "seat": seat, "action": self.actions[number]})
            if opinion := self.opinion(number):
                steps[-1]["opinion"] = opinion
        return {
            "format": JSON_FORMAT,
            "game": record.game.name,
            "options": record.game.options,
            "players": record.players,
            "result": record.result._asdict(),
            "resigned": record.resigned,
            "steps": steps,
        }


def _opinion(agent: Agent, batch: Batch) -> dict[str, Any]:
    """Only a network gives a value, and the legal actions' probabilities, likeliest first."""
    chances, value = {}, None
    if judged := agent.predict(batch):
        legal = sorted(legal_actions(batch.raw[0]), key=lambda action: -judged[0][0, action])
        chances = {batch.action_to_string(action): float(judged[0][0, action]) for action in legal}
        value = float(judged[1][0])
    best = next(iter(chances)) if chances else batch.action_to_string(agent.act_batch(batch)[0])
    name = name_on_turn(agent, batch)
    return {"agent": name, "best": best, "probabilities": chances, "value": value}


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
            scene = viewing.history.scene(number, viewing.seat)
            *motion, still = rendering.frames(scene, viewing.comment(number, listed=3))
            yield from ((picture, FRAME_MS) for picture in motion if number != numbers[0])
            yield still, max(pause, LAST_PICTURE_MS) if number == numbers[-1] else pause

    pictures, durations = tee(timed())  # made as they are used, since a long game has thousands
    rendering.save_gif(
        (shot[0] for shot in pictures), (shot[1] for shot in durations), path, width, overwrite=True
    )
