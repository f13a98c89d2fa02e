"""A game that people sit at: who plays each seat, what has happened, and what each may see."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.play.commentary import Opinion, narration, opinion_of
from zodiac_env.records import Record
from zodiac_env.records.entries import Entry, Result, clean_names, entries_of
from zodiac_env.rendering import Scene, scene_of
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
        self.actions: list[int] = []
        self._states = [batch.raw[0].copy()]  # before each action, and now
        self._entries = [[Entry(None, batch.position())]]  # of the start, then of each action

    def take_up(self, record: Record) -> None:
        """Go on from the end of a record. Deals still to come follow this batch's seed."""
        steps = list(record.steps())
        batches = [record.start(), *(step.after for step in steps)]
        self._states = [batch.raw[0].copy() for batch in batches]
        for g in self._states:
            g["chance"] = self.batch.raw["chance"][0]
        self.actions = [step.action for step in steps]
        self._entries = [[record.entries[0]]]
        self._entries += [self._written(index) for index in range(len(steps))]
        self.batch.raw[0] = self._states[-1]

    @property
    def seat(self) -> int:
        return int(self._states[-1]["seat"])

    @property
    def done(self) -> bool:
        return bool(self._states[-1]["done"])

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
        g = self._states[-1]
        actions = {self.game.action_to_string(g, action): action for action in legal_actions(g)}
        verbs = [text.split()[0] for text in actions]
        texts = sorted(actions, key=lambda text: (verbs.index(text.split()[0]), text))
        return {text: actions[text] for text in texts}

    def play(self, action: int) -> None:
        self.batch.step(np.array([action], np.int64))
        self._states.append(self.batch.raw[0].copy())
        self.actions.append(action)
        self._entries.append(self._written(len(self.actions) - 1))
        self._keep()

    def play_agent(self) -> None:
        agent = self.agents[self.seat]
        assert agent is not None
        self.play(int(agent.act_batch(self.batch)[0]))

    def undo(self) -> str:
        """Take back a person's latest action and all that followed. Returns its text."""
        own = [index for index, g in enumerate(self._states[:-1]) if g["seat"] in self.people]
        if not own:
            raise ZodiacError("there is no action of yours to take back")
        index, text = own[-1], self._entries[own[-1] + 1][0].text
        del self.actions[index:], self._states[index + 1 :], self._entries[index + 1 :]
        self.batch.raw[0] = self._states[-1]
        self._keep()
        return text

    def hint(self) -> Opinion:
        return opinion_of(self.adviser, self.batch)

    def scene(self, seat: int | None) -> Scene:
        before, action = (self._states[-2], self.actions[-1]) if self.actions else (None, None)
        return scene_of(self.batch, 0, seat, before, action, self.names)

    def narration(self, index: int) -> str:
        before, after = self._states[index : index + 2]
        return narration(Scene(self.game, after, NOBODY, before, self.actions[index], self.names))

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
        before, after = self._states[index : index + 2]
        return entries_of(self.game, before, self.actions[index], after)
