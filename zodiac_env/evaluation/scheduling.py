"""Cuts matches into tasks whose results do not depend on where or when they run."""

import contextlib
import itertools
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.agents.searching import SearchAgent
from zodiac_env.evaluation.playing import Fixture, play, played_dtype
from zodiac_env.evaluation.seating import side_count
from zodiac_env.executors import open_executor
from zodiac_env.support.progress import progress_bar

TASK_SECONDS, FEW_PAIRS, MOST_PAIRS = 1.0, 25, 1000
BUNDLE = 25_600  # games times simulations, at most
WORTH_WORKERS, FEW_GAMES = 1.5, 100  # seconds played and games left, since workers start slowly

Result = TypeVar("Result")
Rows = list[np.ndarray]  # each fixture's games, in order


class Work(NamedTuple):
    """Where the tasks run. Without a number of local workers, they start in this process."""

    executor: str
    workers: int | None
    address: str | None
    progress: bool


class Task(NamedTuple):
    """Some of a fixture's games. It comes back from `play_tasks` with the last three filled in."""

    place: int  # among all the tasks
    owner: int  # the index of its fixture
    numbers: range
    fixture: Any  # which does not travel back
    rows: Any = None
    kept: Sequence[Any] = ()
    seconds: float = 0


def play_matches(
    fixtures: Sequence[Fixture],
    work: Work,
    report: Callable[[Rows, bool], Result],
    enough: Callable[[Iterable[int]], bool] = any,
    parts: list[Rows] | None = None,
    on_done: Callable[[Task], None] = lambda task: None,
) -> Result:
    """`report(rows, partial)`. What stops the games is raised with one, if they are `enough`.

    `parts` has each fixture's rows so far, and is added to.
    """
    parts = parts or no_rows(fixtures)
    try:
        with finished_tasks(fixtures, work, [sum(map(len, own)) for own in parts]) as finished:
            for done in finished:
                on_done(done)
                parts[done.owner].append(done.rows)
    except BaseException as error:
        if enough(map(len, played := [np.concatenate(own) for own in parts])):
            error.partial = report(played, True)  # type: ignore[attr-defined]
        raise
    return report([np.concatenate(own) for own in parts], False)


def no_rows(fixtures: Sequence[Fixture]) -> list[Rows]:
    return [[np.zeros(0, played_dtype(fixture.game.players))] for fixture in fixtures]


@contextlib.contextmanager
def finished_tasks(
    fixtures: Sequence[Fixture], work: Work, firsts: Sequence[int]
) -> Iterator[Iterator[Task]]:
    """Each fixture's games from its number in `firsts` on.

    Tasks count in their own order, since those that finish first have the shorter games.
    """
    agents = [(id(fixture.agent), id(fixture.opponent)) for fixture in fixtures]
    timed = dict.fromkeys(agents, 0)  # the games that fit a task's time
    total = sum(fixture.games for fixture in fixtures) - sum(firsts)

    def tasks() -> Iterator[Task]:
        """The fixtures take turns, so that they advance together."""
        sent, places = list(firsts), itertools.count()
        while left := [owner for owner, one in enumerate(fixtures) if sent[owner] < one.games]:
            for owner in left:
                fixture, first = fixtures[owner], sent[owner]
                size = _task_size(fixture, first, timed[agents[owner]])
                sent[owner] = min(fixture.games, first + size)
                yield Task(next(places), owner, range(first, sent[owner]), fixture)

    def in_order() -> Iterator[Task]:
        early, due = {}, 0
        for done in finished:
            early[done.place] = done
            growth = min(16, TASK_SECONDS / max(done.seconds, 1e-3))
            timed[agents[done.owner]] = int(growth * len(done.rows))
            advance(len(done.rows))
            while due in early:
                yield early.pop(due)
                due += 1

    with (
        progress_bar(total, work.progress) as advance,
        contextlib.closing(_run(tasks(), total, work)) as finished,
    ):
        yield in_order()


def _task_size(fixture: Fixture, first: int, in_time: int) -> int:
    """A script decides each game alone, so the clock may size its batches.

    A network's rounding and a function's generator depend on the batch, so theirs follow from
    `first`: they start small, and stay so for a search, whose games take long.
    """
    agents, sides = (fixture.agent, fixture.opponent), side_count(fixture.game)
    searches = any(isinstance(agent, SearchAgent) for agent in agents)
    if all(isinstance(agent, ScriptedAgent) for agent in agents):
        pairs = max(1, in_time // sides)
    else:
        pairs = FEW_PAIRS if searches else max(FEW_PAIRS, first // sides // 8)
    return sides * min(pairs, FEW_PAIRS if fixture.keeper else MOST_PAIRS)


def _bundles(tasks: Iterator[Task]) -> Iterator[list[Task]]:
    """Tasks of different matches that two light searches can play in one batch.

    Alone, each would take longer to call the search than to run it.
    """
    bundle: list[Task] = []
    for task in tasks:
        if bundle and not _may_join(bundle, task):
            yield bundle
            bundle = []
        bundle.append(task)
        if not _room(task.fixture):  # at once, since the clock may size the next
            yield bundle
            bundle = []
    if bundle:
        yield bundle


def _may_join(bundle: list[Task], task: Task) -> bool:
    first, own = bundle[0].fixture, task.fixture
    same_agents = first.agent is own.agent and first.opponent is own.opponent
    games = sum(len(each.numbers) for each in (*bundle, task))
    return same_agents and games <= _room(own) and all(task.owner != one.owner for one in bundle)


def _room(fixture: Fixture) -> int:
    """Games in a bundle. Only a compiled search plays each the same in any batch."""
    game, simulations = fixture.game, []
    for agent in (fixture.agent, fixture.opponent):
        if fixture.keeper or not (isinstance(agent, SearchAgent) and agent.network.compiled(game)):
            return 0
        simulations.append(agent.settings(game).simulations)
    return min(MOST_PAIRS, BUNDLE // max(simulations))


def _run(tasks: Iterator[Task], games: int, work: Work) -> Generator[Task]:
    bundles = _bundles(tasks)
    if work.executor == "local" and work.workers is None:
        # A short job ends here, before workers could have started. A long one leaves them a
        # warm compilation cache.
        seconds = 0.0
        with open_executor(workers=1) as here:
            for _, bundle in here.map(play_tasks, bundles):
                yield from bundle
                seconds += sum(done.seconds for done in bundle)
                games -= sum(len(done.rows) for done in bundle)
                if seconds > WORTH_WORKERS and games > FEW_GAMES:
                    break
    with open_executor(work.executor, work.workers, work.address) as executor:
        yield from (done for _, bundle in executor.map(play_tasks, bundles) for done in bundle)


def play_tasks(bundle: list[Task]) -> list[Task]:
    began = time.perf_counter()
    played, kept = play([(task.fixture, task.numbers) for task in bundle])
    seconds = (time.perf_counter() - began) / len(bundle)
    return [
        task._replace(fixture=None, rows=rows, kept=kept, seconds=seconds)
        for task, rows in zip(bundle, played, strict=True)
    ]
