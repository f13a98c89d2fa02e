"""`evaluate`: decides which matches to play, and gathers their results."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.core.chance import MAX_SEED, root_key
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS, sign_name
from zodiac_env.evaluation.entrants import Entrant, enter, listed, opening_for, work_for
from zodiac_env.evaluation.playing import Fixture, play_fixtures, returned_or_attached
from zodiac_env.evaluation.ratings import Rating, rate
from zodiac_env.evaluation.results import Evaluation, Match, Totals
from zodiac_env.evaluation.saving import GameSaver
from zodiac_env.evaluation.seating import lend_partners, seat_agents, side_count
from zodiac_env.registry import make_game
from zodiac_env.support.checks import count, flag, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike

MAX_GAMES = 10**7
ANCHOR, DEFAULT_OPPONENT = "random", "greedy"

Meeting = tuple[Entrant, Entrant]


def evaluate(
    game: str,
    agent: Any,
    against: Any = None,
    games: int = 1000,
    seed: int | None = 0,
    *,
    sign: str | None = None,
    opening: int | None = None,
    reference: bool = True,
    save_games: PathLike | None = None,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
    **options: Any,
) -> Evaluation:
    """Play paired games, and return totals with 95% intervals and a row for each game.

    Args:
        game: "clash" or "astrocards". `options` are that game's.
        agent: Anything that `load_agent` takes. A list, or a dict by name, plays a round robin,
            which `random` joins to anchor the ratings.
        against: An opponent, a list or dict of them, or "ladder". For one agent the default is
            "greedy". In a round robin they join the field.
        games: For each match, rounded up so that each start is played from every side.
        seed: Repeats everything, on any number of workers. The agents' own seeds are not used.
        sign: Makes the agent play this sign. A one-sign policy plays its own without being told.
        opening: Random actions that open each start. By default four in Clash between two agents
            that are not scripted, and otherwise none.
        reference: Beside an agent that keeps its sign, also play the opponent with that sign.
        save_games: A new or empty folder for a record of each game.
        workers: Every core by default, or this process alone if an agent is an object of yours.
        executor: "local", or "ray" with an optional `address`.

    If Ctrl-C or an error stops it, the exception's `partial` has the pairs that were finished.
    """
    made = make_game(game, options, "against", "games", "seed", *evaluate.__kwdefaults__ or ())
    sides = side_count(made)
    starts = -(-count("games", games, 1, MAX_GAMES) // sides)
    seed = checked_seed(seed)
    sign = None if sign is None else sign_name(sign)
    reference = flag("reference", reference)
    meetings = _meetings(made, agent, against, sign)
    entrants = [entrant for meeting in meetings for entrant in meeting]
    work = work_for(entrants, executor, workers, address, progress)

    fixtures = [fixture_for(made, meeting, sign, opening, starts, seed) for meeting in meetings]
    references = {}
    for index, (first, second) in enumerate(meetings):
        if reference and _needs_reference(first, second, sign):
            references[index] = len(fixtures)
            fixtures.append(fixtures[index]._replace(agent=second.agent))
    names = [(first.name, second.name) for first, second in meetings]
    saver = None if save_games is None else GameSaver(save_games, names, starts * sides)
    for index in range(len(meetings) if saver else 0):
        fixtures[index] = fixtures[index]._replace(record_as=names[index])

    played, stopped_by = play_fixtures(made, fixtures, seed, work, saver)
    references = {index: at for index, at in references.items() if len(played[at])}
    matches = [
        Match.of(
            played[index],
            agent=first.name,
            opponent=second.name,
            trained_against=first.trained_against(second, made),
            swaps_signs=fixtures[index].seating.swaps_signs,
            opening=fixtures[index].opening,
            reference=Totals.of(played[references[index]]) if index in references else None,
            played=played[index],
        )
        for index, (first, second) in enumerate(meetings)
        if len(played[index])
    ]
    name = matches[0].agent
    result = Evaluation.of(
        np.concatenate([match.played for match in matches if match.agent == name]),
        game=made,
        seed=seed,
        agent=name,
        matches=matches,
        ratings=_ratings(matches, sides, seed),
        partial=stopped_by is not None,
    )
    return returned_or_attached(result, stopped_by)


def checked_seed(seed: int | None) -> int:
    """A seed that is drawn is reported, so that the run can be repeated."""
    return root_key(None) % 2**32 if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def _meetings(game: Game, agent: Any, against: Any, sign: str | None) -> list[Meeting]:
    agents = listed("agent", agent)
    if against is None and len(agents) == 1:
        against = DEFAULT_OPPONENT
    opponents = [] if against is None else listed("against", against, game.ladder)
    if len(agents) == 1:
        first, *others = enter(game, agents + opponents, twins=True)
        return [(first, other) for other in others]
    if sign is not None:
        raise OptionError("sign is for one agent; in a round robin, set every seat's with signs")
    field = enter(game, agents + opponents + [(None, ANCHOR)], twins=False)
    if len(field) < 2:
        raise OptionError("a round robin needs two different agents")
    # With more than two sides, one against many is not the reverse of many against one.
    choose = itertools.combinations if side_count(game) == 2 else itertools.permutations
    return list(choose(field, 2))


def fixture_for(
    game: Game, meeting: Meeting, sign: str | None, opening: int | None, starts: int, seed: int
) -> Fixture:
    first, second = meeting
    seating = seat_agents(game, (sign,) if sign else first.signs, second.signs, starts, seed)
    seating = lend_partners(game, seating, first.signs, second.signs)
    return Fixture(first.agent, second.agent, seating, opening_for(game, meeting, opening))


def _needs_reference(first: Entrant, second: Entrant, sign: str | None) -> bool:
    own = {sign} if sign else set(first.signs)
    return own != set(SIGNS) and own < set(second.signs) and not first.is_twin_of(second)


def _ratings(matches: Sequence[Match], sides: int, seed: int) -> list[Rating]:
    rated = [match for match in matches if match.agent != match.opponent]
    names = [(match.agent, match.opponent) for match in rated]
    if not any(ANCHOR in meeting for meeting in names):
        return []
    games = min(match.games for match in rated)
    scores = np.stack([m.played["score"][:games].reshape(-1, sides).mean(axis=1) for m in rated])
    return rate(names, scores, sides, ANCHOR, seed)
