"""Who sits where in a new game, under what name and sign."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game, Power
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.records.record import clean_names
from zodiac_env.registry import game_class, make_game
from zodiac_env.rendering.words import told_apart
from zodiac_env.support.errors import OptionError, ZodiacError


def short_name(agent: Agent) -> str:
    """Without the folders of a path."""
    return PurePath(agent.name).name or agent.name


def name_on_turn(agent: Agent, batch: Batch) -> str:
    return name_in_seat(agent, batch.game, batch.raw[0], int(batch.seat[0]))


def level_name(game: Game, spec: str) -> str | None:
    """What a page calls a built-in agent, such as "Beginner"."""
    return next((level for level, agent in game.strengths.items() if agent == spec), None)


def name_in_seat(agent: Agent, game: Game, g: np.void, seat: int, by_level: bool = False) -> str:
    """Which says so if the agent was not made to play that seat's sign."""
    index = g["signs"][seat]
    name = (by_level and level_name(game, agent.name)) or short_name(agent)
    if index == NO_SIGN or SIGNS[index] in agent.signs(game):
        return name
    return f"{name} (not trained for {SIGNS[index].title()})"


def seat_names(
    game: Game, g: np.void, agents: Sequence[Agent | None], people: Sequence[str], by_level: bool
) -> tuple[str, ...]:
    """`people` has a name for each seat, which counts where there is no agent."""
    names = [
        name_in_seat(agent, game, g, seat, by_level) if agent else people[seat]
        for seat, agent in enumerate(agents)
    ]
    return told_apart(clean_names(names, game.players))


def strongest_agent(game: Game) -> str:
    """`champion`, or the best baseline of a game that has none."""
    return [*game.strengths.values()][-1] if game.strengths else game.ladder[-1]


def usual_opponent(game: Game) -> str:
    """The weakest that does not play at random."""
    return [*(game.strengths.values() or game.ladder)][:2][-1]


def powers_in_play(game: Game, g: np.void) -> dict[int, Power]:
    """By seat, for those that have one."""
    signs = {seat: SIGNS[index] for seat, index in enumerate(g["signs"][: game.players])}
    having = game.options.get("powers") or [True] * game.players
    return {seat: game.powers[it] for seat, it in signs.items() if having[seat] and game.powers}


def evened(game: Game) -> tuple[Game, str]:
    """With the handicap for its signs, and a sentence that says what that is."""
    options, text = game.handicap()
    return make_game(game.name, game.options | options), text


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
