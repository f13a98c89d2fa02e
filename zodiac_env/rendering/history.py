"""A game so far: the scene after any number of actions, and what each action brought about."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from zodiac_env.core.game import Event, Game
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import points, signed


class RoundEnd(NamedTuple):
    number: int  # from 1
    gains: list[float]  # in this round, by seat
    totals: list[float]


class Told(NamedTuple):
    """An action and its consequences, all of which everyone at the table sees."""

    seat: int
    action: str
    gain: float  # the action's own points
    events: list[str]  # "Bo claims Taurus (+65)"
    round_end: RoundEnd | None


def consequences(scene: Scene) -> list[Event]:
    """What followed from the scene's last action: claims, skips and the like."""
    assert scene.before is not None and scene.action is not None
    return scene.game.events(scene.before, scene.action, scene.g)


@dataclass
class History:
    game: Game
    names: tuple[str, ...]
    states: list[np.void]  # before each action, and now
    actions: list[int] = field(default_factory=list)

    def scene(self, number: int, seat: int | None) -> Scene:
        """After `number` actions."""
        before, action = (
            (self.states[number - 1], self.actions[number - 1]) if number else (None, None)
        )
        return Scene(self.game, self.states[number], seat, before, action, self.names)

    def told(self, index: int) -> Told:
        game, action = self.game, self.actions[index]
        before, after = self.states[index : index + 2]
        seat, events = int(before["seat"]), consequences(self.scene(index + 1, None))
        gain = self._scores(after)[seat] - self._scores(before)[seat]
        gain -= sum(event.points for event in events if event.seat == seat)
        lines = [
            f"{self.names[event.seat]} {event.text}"
            + f" ({signed(event.points)})" * bool(event.points)
            for event in events
        ]
        ended = game.has_points and (after["done"] or after["round"] != before["round"])
        text = game.action_to_string(before, action)
        return Told(seat, text, round(gain, 3), lines, self._round_end(index) if ended else None)

    def narration(self, index: int) -> list[str]:
        """Lines such as "Ada: add Tau2 (Ada +10)", and then one for each consequence."""
        seat, action, gain, events, end = self.told(index)
        name = self.names[seat]
        lines = [f"{name}: {action}" + f" ({name} {signed(gain)})" * bool(gain), *events]
        if end:
            scores = (
                f"{name} {signed(gain)}" + f" (total {points(total)})" * (gain != total)
                for name, gain, total in zip(self.names, end.gains, end.totals, strict=True)
            )
            lines.append(f"Round {end.number} ends: {', '.join(scores)}")
        return lines

    def _round_end(self, index: int) -> RoundEnd:
        number = int(self.states[index]["round"])
        start = self._scores(next(g for g in self.states if g["round"] == number))
        totals = self._scores(self.states[index + 1])
        gains = [round(total - had, 3) for total, had in zip(totals, start, strict=True)]
        return RoundEnd(number + 1, gains, totals)

    def _scores(self, g: np.void) -> list[float]:
        return self.game.scores(np.array([g]))[0].tolist()
