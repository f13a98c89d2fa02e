"""`evaluate`: decides which matches to play, and gathers their results."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.core.starts import Starts, read_starts
from zodiac_env.evaluation.entrants import Entrant, enter, listed, settings_of, work_for
from zodiac_env.evaluation.playing import (
    Fixture,
    checked_games,
    checked_opening,
    checked_seed,
    checked_sign,
)
from zodiac_env.evaluation.ratings import SWEEP, Rating, rate
from zodiac_env.evaluation.results import Evaluation
from zodiac_env.evaluation.saving import Checkpoint, GameRecorder, match_folders
from zodiac_env.evaluation.scheduling import Rows, Task, play_matches
from zodiac_env.evaluation.seating import pairings, side_count
from zodiac_env.evaluation.totals import Match, Totals
from zodiac_env.registry import make_game
from zodiac_env.support.checks import flag
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, write_text

GAMES, MAX_GAMES = 1000, 10**7
SAVE_SECONDS = 60  # between checkpoints, and so the most that a kill can cost
FLOOR, DEFAULT_OPPONENT = "random", "greedy"

Meeting = tuple[Entrant, Entrant]


def evaluate(
    game: str,
    agent: Any,
    against: Any = None,
    games: int | None = None,
    seed: int | None = 0,
    *,
    sign: str | None = None,
    starts: Starts | None = None,
    opening: int | None = None,
    reference: bool = True,
    save_games: PathLike | None = None,
    checkpoint: PathLike | None = None,
    resume: bool = False,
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
            which `random` joins.
        against: An opponent, a list or dict of them, or "ladder". For one agent the default is
            "greedy". In a round robin they join the field.
        games: For each match, rounded up so that each start is played from every side.
            By default 1,000, or as many as that takes for `starts`.
        seed: Repeats everything, on any number of workers. The agents' own seeds are not used.
        sign: Makes the agent play this sign. A one-sign policy plays its own without being told.
        starts: Positions, or a file of them, to play from in turn in place of drawn starts.
        opening: Random actions that open each start. By default four, or none if hands are hidden
            or the starts are given.
        reference: Beside an agent that keeps its sign, also play the opponent with that sign.
        save_games: A new or empty folder for a record of each game.
        checkpoint: How the name begins of a file that keeps the games until all are played.
        resume: Play only the games that the checkpoint of this same call lacks.
        workers: Every core by default, or this process alone if an agent is an object of yours.
        executor: "local", or "ray" with an optional `address`.

    If Ctrl-C or an error stops it, the exception's `partial` has the pairs that were finished.
    """
    made = make_game(game, options, "against", "games", "seed", *evaluate.__kwdefaults__ or ())
    states = read_starts(made, starts)
    seed, sign = checked_seed(seed), checked_sign(sign, made, states)
    reference, resume = flag("reference", reference), flag("resume", resume)
    meetings = _meetings(made, agent, against, sign)
    entrants = [entrant for meeting in meetings for entrant in meeting]
    work = work_for(entrants, executor, workers, address, progress)

    fixtures = [
        fixture_for(made, meeting, sign, games, opening, seed, states) for meeting in meetings
    ]
    references = {}
    for index, (first, second) in enumerate(meetings):
        own = set(fixtures[index].signs)
        keeps_sign = own < set(second.signs) and (states is None or made.signs)
        if reference and keeps_sign and not first.is_twin_of(second):
            references[index] = len(fixtures)
            fixtures.append(fixtures[index]._replace(agent=second.agent))
    kept = Checkpoint(checkpoint, entrants, fixtures, resume)
    names = [(first.name, second.name) for first, second in meetings]
    folders = [] if save_games is None else match_folders(save_games, names, resume)
    for index, pair in enumerate(names if folders else ()):
        fixtures[index] = fixtures[index]._replace(keeper=functools.partial(GameRecorder, pair))

    def on_done(done: Task) -> None:
        digits = len(str(fixtures[0].games - 1))
        for number, record in done.kept:
            write_text(folders[done.owner] / f"{number:0{digits}}.txt", record)
        kept.save(SAVE_SECONDS)

    def report(rows: Rows, partial: bool) -> Evaluation:
        beside = {index: Totals.of(rows[at]) for index, at in references.items() if len(rows[at])}
        matches = [
            _match(meeting, fixtures[index], rows[index], beside.get(index))
            for index, meeting in enumerate(meetings)
            if len(rows[index])
        ]
        name, ratings = matches[0].agent, _ratings(matches, side_count(made), seed)
        own = np.concatenate([match.played for match in matches if match.agent == name])
        return Evaluation.of(
            own,
            game=made,
            seed=seed,
            agent=name,
            matches=matches,
            ratings=ratings,
            partial=partial,
            search_settings=settings_of(entrants, made),
            starts=0 if states is None else len(states),
        )

    with kept.until_finished():
        return play_matches(fixtures, work, report, parts=kept.parts, on_done=on_done)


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
    field = enter(game, agents + opponents + [(None, FLOOR)], twins=False)
    if len(field) < 2:
        raise OptionError("a round robin needs two different agents")
    return pairings(game, field)


def fixture_for(
    game: Game,
    meeting: Meeting,
    sign: str | None,
    games: int | None,
    opening: int | None,
    seed: int,
    starts: np.ndarray | None = None,
) -> Fixture:
    (first, second), sides = meeting, side_count(game)
    games = sides * -(-checked_games(games, GAMES, MAX_GAMES, game, starts) // sides)
    signs, opening = (sign,) if sign else first.signs, checked_opening(game, opening, starts)
    fixture = Fixture(game, first.agent, second.agent, signs, games, opening, seed, starts=starts)
    fixture.seating()  # which refuses signs that cannot be seated
    return fixture


def untrained_signs(fixture: Fixture) -> tuple[str, ...]:
    """Those that the agent is given, in its own seat or a partner's, and was not made for."""
    seating, made_for = fixture.seating(), fixture.agent.signs(fixture.game)
    given = np.setdiff1d(seating.signs[seating.agent_plays], NO_SIGN)
    return tuple(SIGNS[sign] for sign in given if SIGNS[sign] not in made_for)


def _match(meeting: Meeting, fixture: Fixture, rows: np.ndarray, beside: Totals | None) -> Match:
    first, second = meeting
    return Match.of(
        rows,
        agent=first.name,
        opponent=second.name,
        trained_against=first.trained_against(second, fixture.game),
        untrained_signs=untrained_signs(fixture),
        swaps_signs=fixture.seating().swaps_signs,
        opening=fixture.opening,
        reference=beside,
        played=rows,
    )


def _ratings(matches: Sequence[Match], sides: int, seed: int) -> list[Rating]:
    """The anchor is the first of `random`, `greedy` and the others that has a contested match."""
    rated = [match for match in matches if match.agent != match.opponent]
    names = [(match.agent, match.opponent) for match in rated]
    if not any(FLOOR in meeting for meeting in names):
        return []
    games = min(match.games for match in rated)
    scores = np.stack([m.played["score"][:games].reshape(-1, sides).mean(axis=1) for m in rated])
    is_contested = np.abs(scores.mean(axis=1) - 0.5) < 0.5 - SWEEP
    contested = [name for pair in itertools.compress(names, is_contested) for name in pair]
    usual = [name for name in (FLOOR, DEFAULT_OPPONENT) if name in contested]
    return rate(names, scores, sides, [*usual, *contested, FLOOR][0], seed)
