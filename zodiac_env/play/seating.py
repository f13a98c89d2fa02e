"""Who sits where in a new game, under what name and sign."""

from collections.abc import Sequence

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.play.commentary import short_name, told_apart
from zodiac_env.support.errors import OptionError

PEOPLE = ("person", "human")


def fill_seats(
    game: Game, specs: Sequence[str], chance: np.random.Generator
) -> tuple[list[Agent | None], list[str]]:
    """Agents and names by seat. A spec is an agent's, `person` or `person:NAME`."""
    agents: list[Agent | None] = []
    names = []
    for spec in specs:
        kind, _, name = spec.partition(":")
        if kind.strip().lower() in PEOPLE:
            agents.append(None)
            names.append(name.strip() or PEOPLE[0])
        else:
            agents.append(agent := load_agent(spec, draw_seed(chance)))
            agent.check(game)
            names.append(short_name(agent))
    return agents, told_apart(names)


def strongest_baseline(game: Game) -> str:
    return [name for name in game.ladder if name.partition(":")[0] in game.baselines][-1]


def draw_seed(chance: np.random.Generator) -> int:
    return int(chance.integers(MAX_SEED, dtype=np.uint64))


def fill_signs(
    game: Game, chosen: dict[int, str], agents: Sequence[Agent | None], chance: np.random.Generator
) -> list[str]:
    """A sign for each seat: the chosen ones, and for an agent one that it was made to play."""
    signs = dict(chosen)
    able = [agent.signs(game) if agent else SIGNS for agent in agents]
    for seat in sorted(set(range(game.players)) - set(signs), key=lambda seat: len(able[seat])):
        free = [sign for sign in able[seat] if sign not in signs.values()]
        if not free and game.distinct_signs:
            raise OptionError(f"the agent in seat {seat} plays only signs that others have taken")
        signs[seat] = str(chance.choice(free or able[seat]))
    return [signs[seat] for seat in range(game.players)]
