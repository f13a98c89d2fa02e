"""A game so far: the scene after any number of actions, and what each action brought about."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from zodiac_env.core.game import Event, Game
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import points, signed

POWER = " (power)"  # after an action that uses one, which its words may not show


class RoundEnd(NamedTuple):
    number: int  # from 1
    names: tuple[str, ...]
    gains: list[float]  # in this round, by seat
    totals: list[float]


class Told(NamedTuple):
    """An action and its consequences, all of which everyone at the table sees."""

    seat: int
    name: str
    action: str
    power: bool  # whether it used its sign's
    gain: float  # the action's own points
    events: list[str]  # "Bo claims Taurus (+65)"
    round_end: RoundEnd | None


def uses_power(scene: Scene, action: int) -> bool:
    return bool(scene.game.uses_power(np.array([scene.g]), np.array([action]))[0])


def consequences(scene: Scene) -> list[Event]:
    """What followed from the scene's last action: claims, skips and the like."""
    assert scene.before is not None and scene.action is not None
    return scene.game.events(scene.before, scene.action, scene.g)


Lineups = tuple[tuple[int, tuple[str, ...]], ...]  # a number of actions, and who sat until then


@dataclass
class History:
    game: Game
    names: tuple[str, ...]
    states: list[np.void]  # before each action, and now
    actions: list[int] = field(default_factory=list)
    earlier: Lineups = ()  # if seats have changed hands
    resigned: int | None = None  # the seat that gave up at the end

    def names_at(self, index: int) -> tuple[str, ...]:
        """Who sat at the table when that action was played."""
        return next((names for until, names in self.earlier if index < until), self.names)

    def mover(self, index: int) -> str:
        return self.names_at(index)[self.states[index]["seat"]]

    def until(self, number: int) -> "History":
        """Its first `number` actions."""
        earlier = [it for it in self.earlier if it[0] < number]
        if number and (names := self.names_at(number - 1)) != self.names:
            earlier.append((number, names))
        states, actions = self.states[: number + 1], self.actions[:number]
        return History(self.game, self.names, states, actions, tuple(earlier))

    def taken_over(self, names: tuple[str, ...]) -> "History":
        """For these players to go on with. The actions so far keep their movers."""
        number = len(self.actions)
        return replace(self, names=names, earlier=(*self.earlier, (number, self.names))).until(
            number
        )

    def scene(self, number: int, seat: int | None) -> Scene:
        """After `number` actions."""
        before, action = (
            (self.states[number - 1], self.actions[number - 1]) if number else (None, None)
        )
        resigned = self.resigned if number == len(self.actions) else None
        names, earlier = self.names_at(number), self.names_at(number - 1)
        g = self.states[number]
        return Scene(self.game, g, seat, before, action, names, resigned, earlier)

    def told(self, index: int) -> Told:
        game, action = self.game, self.actions[index]
        before, after = self.states[index : index + 2]
        seat, events = int(before["seat"]), consequences(self.scene(index + 1, None))
        gain = self._scores(after)[seat] - self._scores(before)[seat]
        gain -= sum(event.points for event in events if event.seat == seat)
        lines = [
            f"{self.names_at(index)[event.seat]} {event.text}"
            + f" ({signed(event.points)})" * bool(event.points)
            for event in events
        ]
        ended = game.has_points and (after["done"] or after["round"] != before["round"])
        text = game.action_to_string(before, action)
        end = self._round_end(index) if ended else None
        power = uses_power(self.scene(index, None), action)
        return Told(seat, self.mover(index), text, power, round(gain, 3), lines, end)

    def narration(self, index: int) -> list[str]:
        """Lines such as "Ada: add Tau2 (Ada +10)", and then one for each consequence."""
        _, name, action, power, gain, events, end = self.told(index)
        action += POWER * power
        lines = [f"{name}: {action}" + f" ({name} {signed(gain)})" * bool(gain), *events]
        if end:
            scores = (
                f"{name} {signed(gain)}" + f" (total {points(total)})" * (gain != total)
                for name, gain, total in zip(end.names, end.gains, end.totals, strict=True)
            )
            lines.append(f"Round {end.number} ends: {', '.join(scores)}")
        return lines

    def _round_end(self, index: int) -> RoundEnd:
        number = int(self.states[index]["round"])
        start = self._scores(next(g for g in self.states if g["round"] == number))
        totals = self._scores(self.states[index + 1])
        gains = [round(total - had, 3) for total, had in zip(totals, start, strict=True)]
        return RoundEnd(number + 1, self.names_at(index), gains, totals)

    def _scores(self, g: np.void) -> list[float]:
        return self.game.scores(np.array([g]))[0].tolist()
