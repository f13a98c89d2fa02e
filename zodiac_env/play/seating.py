"""Who sits where in a new game, under what name and sign."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.play.commentary import short_name
from zodiac_env.registry import game_class, make_game
from zodiac_env.rendering.words import told_apart
from zodiac_env.support.errors import OptionError, ZodiacError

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


def strongest_agent(game: Game) -> str:
    """`champion`, or the best baseline of a game that has none."""
    return [*game.strengths.values()][-1] if game.strengths else game.ladder[-1]


def start_at(name: str, options: dict[str, Any], position: str) -> Batch:
    """A batch of one at a position, with as many players as that has unless the options say."""
    kind = game_class(name)
    settled = "players" not in kind.option_names() or {"players", "signs"} & options.keys()
    refusals = []
    for given in [options, *({**options, "players": n} for n in kind.player_counts if not settled)]:
        batch = Batch.create(make_game(name, given), 1, 0, "numpy")
        try:
            batch.reset(options={"position": position})
        except ZodiacError as refusal:
            refusals.append(refusal)
        else:
            return batch
    raise refusals[0]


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
