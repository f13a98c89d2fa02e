"""Offline data: games between agents as a Minari dataset, with an episode for each seat."""

import contextlib
import itertools
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gymnasium.envs.registration import EnvSpec

from zodiac_env import __version__
from zodiac_env.agents.loading import names_code
from zodiac_env.core.game import Game
from zodiac_env.core.signs import sign_name
from zodiac_env.evaluation.entrants import enter, opening_for
from zodiac_env.evaluation.tournament import checked_seed
from zodiac_env.executors import checked_choice, open_executor, usable_cores
from zodiac_env.experiments.datasets.episodes import Episode, Task, play_episodes
from zodiac_env.registry import changed_options, make_game
from zodiac_env.support.checks import count, flag
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike
from zodiac_env.support.progress import progress_bar

GAMES_A_TASK, MAX_GAMES = 32, 10**9
WORTH_WORKERS = 256  # games; fewer are mostly over before workers could start
KEYWORDS = ("against", "games", "seed", "sign", "opening", "decisive", "overwrite", "workers")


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
    games: int = 1000,
    seed: int | None = 0,
    *,
    against: Any = None,
    sign: str | None = None,
    opening: int | None = None,
    decisive: bool = False,
    overwrite: bool = False,
    progress: bool = False,
    workers: int | None = None,
    **options: Any,
) -> Written:
    """Play games, and write them as they finish. If it is stopped, it keeps those, marked partial.

    Args:
        game: Such as "clash". `options` are that game's.
        agent: Anything that `load_agent` takes.
        out: The dataset's folder.
        games: How many to play.
        seed: Repeats the dataset, with any number of workers. None draws one.
        against: Plays the other sides. By default the agent plays itself.
        sign: Keeps the agent on this sign.
        opening: Random actions that open each game and are not written, as in `evaluate`.
        decisive: Leave out the games that the turn limit stopped.
        overwrite: Replace a dataset in `out`.
        progress: Show a bar on stderr.
        workers: Processes that play. By default one a core, for many games of named agents.
    """
    from zodiac_env.experiments.datasets.storage import DatasetWriter  # needs the extra

    made, games = make_game(game, options, *KEYWORDS), count("games", games, 1, MAX_GAMES)
    seed = checked_seed(seed)
    decisive, overwrite = flag("decisive", decisive), flag("overwrite", overwrite)
    rival = agent if against is None else against
    entrants = enter(made, [(None, agent), (None, rival)], twins=False)
    first, second = entrants[0], entrants[-1]
    signs = first.signs if sign is None else (sign_name(sign),), second.signs
    opening = opening_for(made, entrants, opening)
    if (workers := checked_choice("local", workers, None)[1]) is None:
        many = games >= WORTH_WORKERS and all(entrant.can_travel for entrant in entrants)
        workers = usable_cores() if many else 1
    tasks = (
        Task(made, (first.agent, second.agent), signs, opening, seed, start, size)
        for start in range(0, games, GAMES_A_TASK)
        for size in [min(GAMES_A_TASK, games - start)]
    )
    notes = {"version": __version__, "game": made.name, "env_version": made.version}
    notes |= {"options": made.options, "seed": seed, "opening": opening, "decisive": decisive}

    writer = DatasetWriter(out, made, [first.name, second.name], _env(made, rival), overwrite)
    played = left_out = 0

    def finish() -> None:
        counts = {"games": played, "left_out": left_out, "partial": played < games}
        description = f"{made.title}: an episode for each seat of {played - left_out:,} games."
        writer.finish(description, notes | counts)

    try:
        with (
            progress_bar(games, flag("progress", progress)) as advance,
            contextlib.closing(_in_order(tasks, workers)) as finished,
        ):
            for task, episodes in finished:
                dropped = {episode.game for episode in episodes if decisive and episode.truncated}
                writer.add([episode for episode in episodes if episode.game not in dropped])
                played, left_out = played + task.games, left_out + len(dropped)
                advance(task.games)
        if not writer.episodes:
            cause = "were all truncated" if left_out else "all ended within the opening"
            raise OptionError(f"the {games:,} games {cause}, so there is nothing to write")
        finish()
    except BaseException as error:
        if writer.episodes and not writer.data.exists():  # never in place of a whole dataset
            finish()
            error.add_note(f"{out} keeps the first {played:,} games, marked as partial")
        raise
    finally:
        writer.discard()
    return Written(writer.data, played, left_out, writer.episodes, writer.steps)


def _in_order(tasks: Iterator[Task], workers: int) -> Generator[tuple[Task, list[Episode]]]:
    """Only a few tasks are under way at a time, so memory does not grow with the games."""
    with open_executor(workers=workers) as executor:
        while some := list(itertools.islice(tasks, 2 * workers - 1)):
            results = dict(executor.map(play_episodes, some))
            yield from ((task, results.pop(index)) for index, task in enumerate(some))


def _env(game: Game, opponent: Any) -> EnvSpec:
    """For Minari's `recover_environment`, which must not run a user's code."""
    keywords = {"game": game.name, **changed_options(game)}
    if isinstance(opponent, str) and not names_code(opponent):
        keywords["opponent"] = opponent
    name = f"zodiac/{game.name.title()}-v{game.version}"
    return EnvSpec(name, "zodiac_env.envs.gym:SeatEnv", kwargs=keywords)
