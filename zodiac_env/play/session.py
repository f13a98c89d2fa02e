"""A game that people sit at: what has happened, and what each may see."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.records import Record
from zodiac_env.rendering import Scene
from zodiac_env.rendering.history import History
from zodiac_env.rendering.scene import NOBODY
from zodiac_env.support.errors import ZodiacError


class Session:
    """Goes on from a history's end. `agents` names each seat's, or has None for a person."""

    def __init__(self, history: History, agents: Sequence[str | None], seed: int) -> None:
        self.game, self.agents, self.seed = history.game, list(agents), seed
        self.people = [seat for seat, agent in enumerate(agents) if agent is None]
        self.saved_as: Path | None = None
        self.batch = Batch.create(self.game, 1, seed, "numpy")  # so it never waits for the compiler
        states = np.array(history.states)
        states["chance"] = self.batch.raw["chance"][0]  # new deals follow the seed
        self.history = replace(history, states=list(states), actions=list(history.actions))
        self.batch.raw[0] = self.g

    @property
    def names(self) -> tuple[str, ...]:
        return self.history.names

    @property
    def actions(self) -> list[int]:
        return self.history.actions

    @property
    def g(self) -> np.void:
        return self.history.states[-1]

    @property
    def seat(self) -> int:
        return int(self.g["seat"])

    @property
    def done(self) -> bool:
        return bool(self.g["done"]) or self.history.resigned is not None

    @property
    def awaits_person(self) -> bool:
        return not self.done and self.seat in self.people

    @property
    def onlooker(self) -> int:
        """Whose view to show while no person is choosing."""
        return self.people[0] if len(self.people) == 1 else NOBODY

    def legal(self) -> dict[str, int]:
        """Actions by their text: the verbs in the game's order, and alphabetical within each."""
        g = self.g
        actions = {self.game.action_to_string(g, action): action for action in legal_actions(g)}
        verbs = [text.split()[0] for text in actions]
        texts = sorted(actions, key=lambda text: (verbs.index(text.split()[0]), text))
        return {text: actions[text] for text in texts}

    def play(self, action: int) -> None:
        self.batch.step([action])
        self.history.states.append(self.batch.raw[0].copy())
        self.actions.append(action)
        self._keep()

    def undoable(self) -> int | None:
        """The index of the latest action that one of these people played in this round."""
        for index in reversed(range(len(self.actions))):
            g = self.history.states[index]
            if g["round"] != self.g["round"]:  # which is scored, and whose next hands are seen
                break
            if g["seat"] in self.people and self.history.mover(index) == self.names[g["seat"]]:
                return index
        return None

    def undo(self) -> str:
        """Take back a person's latest action and all that followed. Returns its text."""
        if (index := self.undoable()) is None:
            within = " in this round" * bool(self.g["round"])
            raise ZodiacError(f"there is no action of yours to take back{within}")
        text = self.history.scene(index + 1, None).last_action
        self.history = self.history.until(index)
        self.batch.raw[0] = self.g
        self._keep()
        return text

    def resign(self, seat: int) -> None:
        self.history.resigned = seat
        self._keep()

    def scene(self, seat: int | None) -> Scene:
        return self.history.scene(len(self.actions), seat)

    def record(self) -> Record:
        history = self.history
        played = np.array(history.states), tuple(history.actions)
        return Record(self.game, self.names, *played, history.earlier, history.resigned)

    def save_as(self, path: Path) -> None:
        """Write the record now and after every action, so that nothing that stops us loses it."""
        self.record().save(path, overwrite=True)
        self.saved_as = path

    def _keep(self) -> None:
        if self.saved_as is not None:
            self.save_as(self.saved_as)
