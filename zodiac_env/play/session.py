"""A game that people sit at: who plays each seat, what has happened, and what each may see."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.play.hints import Hint, hint_from
from zodiac_env.records import Record
from zodiac_env.records.entries import Entry, Result, clean_names, entries_of
from zodiac_env.rendering import Scene
from zodiac_env.rendering.history import History
from zodiac_env.rendering.scene import NOBODY
from zodiac_env.support.errors import ZodiacError


class Session:
    """`agents` has None for each seat that a person plays. `adviser` gives the hints."""

    def __init__(
        self, batch: Batch, agents: Sequence[Agent | None], names: Sequence[str], adviser: Agent
    ) -> None:
        self.batch, self.game, self.agents, self.adviser = batch, batch.game, agents, adviser
        self.names = clean_names(names, batch.players)
        self.people = [seat for seat, agent in enumerate(agents) if agent is None]
        self.saved_as: Path | None = None
        self.resigned: int | None = None  # the seat that gave up
        self.history = History(self.game, self.names, [batch.raw[0].copy()])
        self._entries = [[Entry(None, batch.position())]]  # of the start, then of each action

    def take_up(self, played: History, actions: int | None = None) -> None:
        """Go on after so many actions of a game, or all. New deals follow this batch's seed."""
        taken = played.actions[:actions]
        states = [g.copy() for g in played.states[: len(taken) + 1]]
        for g in states:
            g["chance"] = self.batch.raw["chance"][0]
        self.history = History(self.game, self.names, states, taken)
        self._entries = [[Entry(None, self.game.write_position(states[0]))]]
        self._entries += [self._written(index) for index in range(len(taken))]
        self.batch.raw[0] = self.g

    @property
    def g(self) -> np.void:
        return self.history.states[-1]

    @property
    def actions(self) -> list[int]:
        return self.history.actions

    @property
    def seat(self) -> int:
        return int(self.g["seat"])

    @property
    def done(self) -> bool:
        return bool(self.g["done"]) or self.resigned is not None

    @property
    def awaits_person(self) -> bool:
        return not self.done and self.seat in self.people

    @property
    def hides_hands(self) -> bool:
        """Whether people who share the screen have something to keep from each other."""
        return len(self.people) > 1 and self.game.hides_information

    @property
    def onlooker(self) -> int | None:
        """Whose view to show while no person is choosing."""
        if self.done or not self.people:
            return None
        return self.people[0] if len(self.people) == 1 else NOBODY

    def legal(self) -> dict[str, int]:
        """Actions by their text: the verbs in the game's order, and alphabetical within each."""
        g = self.g
        actions = {self.game.action_to_string(g, action): action for action in legal_actions(g)}
        verbs = [text.split()[0] for text in actions]
        texts = sorted(actions, key=lambda text: (verbs.index(text.split()[0]), text))
        return {text: actions[text] for text in texts}

    def play(self, action: int) -> None:
        self.batch.step(np.array([action], np.int64))
        self.history.states.append(self.batch.raw[0].copy())
        self.actions.append(action)
        self._entries.append(self._written(len(self.actions) - 1))
        self._keep()

    def play_agent(self) -> None:
        agent = self.agents[self.seat]
        assert agent is not None
        self.play(int(agent.act_batch(self.batch)[0]))

    def undoable(self) -> int | None:
        """The index of the latest action that a person played."""
        seats = [g["seat"] for g in self.history.states[:-1]]
        return max((at for at, seat in enumerate(seats) if seat in self.people), default=None)

    def undo(self) -> str:
        """Take back a person's latest action and all that followed. Returns its text."""
        if (index := self.undoable()) is None:
            raise ZodiacError("there is no action of yours to take back")
        text = self._entries[index + 1][0].text
        del self.actions[index:], self.history.states[index + 1 :], self._entries[index + 1 :]
        self.batch.raw[0] = self.g
        self._keep()
        return text

    def hint(self) -> Hint:
        return hint_from(self.adviser, self.batch)

    def scene(self, seat: int | None) -> Scene:
        return self.history.scene(len(self.actions), seat)

    def record(self) -> Record:
        entries = tuple(entry for written in self._entries for entry in written)
        return Record(self.game, self.names, entries, Result.of(self.batch))

    def save_as(self, path: Path) -> None:
        """Write the record now and after every action, so that nothing that stops us loses it."""
        self.record().save(path, overwrite=True)
        self.saved_as = path

    def _keep(self) -> None:
        if self.saved_as is not None:
            self.save_as(self.saved_as)

    def _written(self, index: int) -> list[Entry]:
        before, after = self.history.states[index : index + 2]
        return entries_of(self.game, before, self.actions[index], after)
