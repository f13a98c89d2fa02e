"""Turns what a user lists as agents into named entrants."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.core.game import Game
from zodiac_env.evaluation.scheduling import Work
from zodiac_env.executors import checked_choice
from zodiac_env.support.checks import flag, printable, whole_number
from zodiac_env.support.identity import is_among

MAX_ENTRANTS = 64

Listed = tuple[str | None, Any]  # the name that the user chose, and what `load_agent` takes


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: Any
    agent: Agent
    signs: tuple[str, ...]

    def is_twin_of(self, other: "Entrant") -> bool:
        if isinstance(self.agent, ScriptedAgent) and isinstance(other.agent, ScriptedAgent):
            return self.agent.name == other.agent.name
        return self.spec is other.spec or (_is_named(self.spec) and self.spec == other.spec)

    def trained_against(self, other: "Entrant", game: Game) -> bool | None:
        """By content. None if that does not settle it."""
        if (met := self.agent.opponents_met(game)) is None or self.is_twin_of(other):
            return None
        return is_among(other.agent.identity(game), met)

    @property
    def can_travel(self) -> bool:
        return _is_named(self.spec) or self.agent.travels()


def _is_named(spec: Any) -> bool:
    return isinstance(spec, str | os.PathLike)


def listed(what: str, given: Any, ladder: Sequence[str] = ()) -> list[Listed]:
    """One agent, a list of them or a dict by name. "ladder" stands for each of its rungs."""
    if isinstance(given, Mapping):
        found: list[Listed] = [(str(name), spec) for name, spec in given.items()]
    else:
        found = []
        for spec in given if isinstance(given, list | tuple) else [given]:
            is_ladder = ladder and isinstance(spec, str) and spec.strip().lower() == "ladder"
            found += [(None, rung) for rung in (ladder if is_ladder else [spec])]
    whole_number(f"the number of agents in {what}", len(found), 1, MAX_ENTRANTS)
    return found


def enter(game: Game, given: Sequence[Listed], twins: bool) -> list[Entrant]:
    """An agent listed twice enters once, though with `twins` the first may meet itself."""
    entrants: list[Entrant] = []
    for chosen_name, spec in given:
        agent = load_agent(spec)
        agent.check(game)
        name = printable(chosen_name or agent.name, "?")
        entrant = Entrant(name, spec, agent, tuple(agent.signs(game)))
        same = [other for other in entrants if other.is_twin_of(entrant)]
        if not any(other.name == entrant.name for other in same):
            name = _free_name(entrant, [other.name for other in entrants])
            entrants.append(Entrant(name, spec, agent, entrant.signs))
        elif twins and len(same) == 1 and same[0] is entrants[0]:
            entrants.append(entrant)
    return entrants


def _free_name(entrant: Entrant, taken: list[str]) -> str:
    if entrant.agent.name != "random" or not isinstance(entrant.agent, ScriptedAgent):
        taken = [*taken, "random"]  # which only the ratings' anchor may be called
    name, number = entrant.name, 1
    while name in taken:
        number += 1
        name = f"{entrant.name} ({number})"
    return name


def settings_of(field: Sequence[Entrant], game: Game) -> dict[str, dict[str, Any]]:
    """By name, for those that search or sample."""
    return {one.name: own for one in field if (own := one.agent.settings_in_use(game))}


def work_for(
    field: Sequence[Entrant], executor: str, workers: int | None, address: str | None, bar: bool
) -> Work:
    executor, workers = checked_choice(executor, workers, address)
    if executor == "local" and not all(entrant.can_travel for entrant in field):
        workers = workers or 1
    return Work(executor, workers, address, flag("progress", bar))
