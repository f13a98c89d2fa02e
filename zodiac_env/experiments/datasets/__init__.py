"""Offline data: games between agents as a Minari dataset, with an episode for each seat."""

import contextlib
import functools
import os
from pathlib import Path
from typing import Any, NamedTuple

from gymnasium.envs.registration import EnvSpec

from zodiac_env import __version__
from zodiac_env.agents.loading import names_code
from zodiac_env.core.starts import Starts, read_starts
from zodiac_env.evaluation.entrants import enter, settings_of, work_for
from zodiac_env.evaluation.playing import (
    TRUNCATION,
    Fixture,
    checked_games,
    checked_opening,
    checked_seed,
    checked_sign,
)
from zodiac_env.evaluation.saving import source_of
from zodiac_env.evaluation.scheduling import finished_tasks
from zodiac_env.evaluation.tournament import untrained_signs
from zodiac_env.experiments.datasets.episodes import EpisodeRecorder
from zodiac_env.registry import changed_options, make_game
from zodiac_env.support.checks import flag
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, user_path
from zodiac_env.support.interrupts import uninterrupted

GAMES, MAX_GAMES = 1000, 10**9


class Written(NamedTuple):
    data: Path  # what `minari.MinariDataset` takes
    games: int  # that were played
    left_out: int
    episodes: int
    steps: int


def write_dataset(
    game: str,
    agent: Any,
    out: PathLike,
    games: int | None = None,
    seed: int | None = 0,
    *,
    against: Any = None,
    sign: str | None = None,
    starts: Starts | None = None,
    opening: int | None = None,
    decisive: bool = False,
    overwrite: bool = False,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
    **options: Any,
) -> Written:
    """Play games, and write them as they finish. If it is stopped, it keeps those, marked partial.

    Args:
        game: Such as "clash". `options` are that game's.
        agent: Anything that `load_agent` takes.
        out: The dataset's folder.
        games: How many to play. By default 1,000, or each of `starts` once from every side.
        against: Plays the other sides. By default the agent plays itself.
        opening: Random actions that open each game and are not written, as in `evaluate`.
        decisive: Leave out the games that the turn limit stopped.
        overwrite: Replace a dataset in `out`.

    The rest is as in `evaluate`.
    """
    from zodiac_env.experiments.datasets.storage import DatasetWriter  # needs the extra

    made = make_game(game, options, "games", "seed", *write_dataset.__kwdefaults__ or ())
    states, seed = read_starts(made, starts), checked_seed(seed)
    games, sign = (
        checked_games(games, GAMES, MAX_GAMES, made, states),
        checked_sign(sign, made, states),
    )
    decisive, overwrite = flag("decisive", decisive), flag("overwrite", overwrite)
    entrants = enter(made, [(None, agent), (None, agent if against is None else against)], False)
    first, second, opening = entrants[0], entrants[-1], checked_opening(made, opening, states)
    work = work_for(entrants, executor, workers, address, progress)
    signs = first.signs if sign is None else (sign,)
    keeper = functools.partial(EpisodeRecorder, (first.name, second.name), opening)
    fixture = Fixture(
        made, first.agent, second.agent, signs, games, opening, seed, False, keeper, states
    )
    notes = {"version": __version__, "game": made.name, "env_version": made.version}
    notes |= {"options": made.options, "seed": seed, "opening": opening, "decisive": decisive}
    notes |= {"agents": [first.name, second.name], "untrained_signs": untrained_signs(fixture)}
    notes |= {
        "search_settings": settings_of(entrants, made),
        "starts": 0 if states is None else len(states),
    }

    writer = DatasetWriter(out, made, _env(fixture, against), overwrite)
    played = left_out = 0

    def finish() -> Path:
        counts = {"games": played, "left_out": left_out, "partial": played < games}
        description = f"{made.title}: an episode for each seat of {played - left_out:,} games."
        return writer.finish(description, notes | counts)

    with contextlib.closing(writer):
        try:
            with finished_tasks([fixture], work, [0]) as finished:
                for done in finished:
                    dropped = done.rows["pair"][(done.rows["result"] == TRUNCATION) & decisive]
                    with uninterrupted():
                        writer.add([one for one in done.kept if one[0]["game"] not in dropped])
                        played, left_out = played + len(done.rows), left_out + len(dropped)
        except BaseException as error:
            if writer.episodes:
                error.add_note(f"{finish().parent} keeps the first {played:,} games, as partial")
            raise
        if not writer.episodes:
            cause = "were all truncated" if left_out else "all ended within the opening"
            raise OptionError(f"the {games:,} games {cause}, so there is nothing to write")
        if (data := finish()) != writer.data:
            raise OptionError(f"{out} has got other data meanwhile, so this is in {data.parent}")
    return Written(data, played, left_out, writer.episodes, writer.steps)


def _env(fixture: Fixture, against: Any) -> EnvSpec:
    """For Minari's `recover_environment`, which must not run a user's code.

    The agent is no part of it, since Minari combines only datasets whose environments are equal.
    """
    game, keywords = fixture.game, changed_options(fixture.game)
    if len(fixture.signs) == 1:
        keywords["sign"] = fixture.signs[0]
        if game.is_uneven:
            keywords["seat"] = int(fixture.seating().seats[0, 0])
    if isinstance(against, str | os.PathLike) and not names_code(name := os.fspath(against)):
        keywords["opponent"] = str(user_path(name).absolute()) if source_of(against) else name
    name = f"zodiac/{game.name.title()}-v{game.version}"
    return EnvSpec(name, "zodiac_env.envs.gym:SeatEnv", kwargs={"game": game.name, **keywords})
