"""Plays matches, cut into tasks whose results do not depend on where or when they run."""

import contextlib
import copy
import hashlib
import itertools
import time
from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import mix, root_key
from zodiac_env.core.episode import AGENTS
from zodiac_env.core.game import Game
from zodiac_env.evaluation.seating import Seating, side_count
from zodiac_env.executors import open_executor
from zodiac_env.records import Recorder
from zodiac_env.support.progress import progress_bar

RESULTS = ("win", "loss", "tie", "truncation")
WIN, LOSS, TIE, TRUNCATION = range(len(RESULTS))
TASKS_A_MATCH, FEWEST_STARTS, MOST_STARTS = 32, 25, 1000  # the last two are for one task
WORTH_WORKERS = 1.0  # seconds of play, about what it costs to start a worker

Result = TypeVar("Result")
Played = tuple[np.ndarray, list[str]]  # a task's games, and their records if asked for


def played_dtype(players: int) -> np.dtype:
    """One finished game, as the agent saw it."""
    return np.dtype(
        [
            ("pair", np.int64),
            ("fingerprint", np.int64),  # of the start and every action
            ("score", np.float64),  # its share of first place; a truncation is shared by all
            ("points", np.float64, (players,)),
            ("steps", np.int32),
            ("turns", np.int32),
            ("signs", np.int8, (players,)),
            ("seat", np.int8),
            ("result", np.int8),
            ("moved_first", np.bool_),  # the agent's side did
        ]
    )


class Fixture(NamedTuple):
    """A match to be played."""

    agent: Agent
    opponent: Agent
    seating: Seating
    opening: int  # random actions before the agents take over, the same throughout a pair
    record_as: tuple[str, str] | None = None  # their names, if the games are to be recorded


class Task(NamedTuple):
    game: Game
    fixture: Fixture  # with only this task's starts
    first_pair: int
    seed: int


class Work(NamedTuple):
    """Where the tasks run. Without a number of local workers, they start in this process."""

    executor: str
    workers: int | None
    address: str | None
    progress: bool


class Fixtures(NamedTuple):
    played: list[np.ndarray]  # each one's games, pair by pair
    stopped_by: BaseException | None  # if so, each has only its first pairs, or none


def play_fixtures(
    game: Game,
    fixtures: Sequence[Fixture],
    seed: int,
    work: Work,
    on_record: Callable[[int, int, str], None] | None = None,
    begun: bool = False,
) -> Fixtures:
    """`on_record` takes (fixture index, game index, text). `begun` says that the caller has games.

    Tasks count in their own order, since those that finish first have the shorter games.
    """
    sides, owned = side_count(game), []
    for owner, fixture in enumerate(fixtures):
        starts = fixture.seating.signs.shape[1]
        size = int(np.clip(starts // TASKS_A_MATCH, FEWEST_STARTS, MOST_STARTS))
        for first in range(0, starts, size):
            part = fixture._replace(seating=fixture.seating.part(slice(first, first + size)))
            owned.append((owner, Task(game, part, first, seed)))
    owned.sort(key=lambda pair: pair[1].first_pair)  # so that all matches advance together

    parts = [[np.zeros(0, played_dtype(game.players))] for _ in fixtures]
    early: dict[int, Played] = {}
    counted, stopped_by = 0, None
    total = sum(sides * fixture.seating.signs.shape[1] for fixture in fixtures)
    try:
        with (
            progress_bar(total, work.progress) as advance,
            contextlib.closing(_finished([task for _, task in owned], work)) as finished,
        ):
            for index, result in finished:
                early[index] = result
                while counted in early:
                    (owner, task), (games, records) = owned[counted], early.pop(counted)
                    for number, record in enumerate(records, task.first_pair * sides):
                        assert on_record is not None
                        on_record(owner, number, record)
                    parts[owner].append(games)
                    counted += 1
                advance(len(result[0]))
    except BaseException as error:
        if not (counted or begun):
            raise
        stopped_by = error
    return Fixtures([np.concatenate(own) for own in parts], stopped_by)


def returned_or_attached(result: Result, stopped_by: BaseException | None) -> Result:
    """What stopped the games is raised again, with the result so far as its `partial`."""
    if stopped_by is None:
        return result
    stopped_by.partial = result  # type: ignore[attr-defined]
    stopped_by.add_note("The games finished so far are in this exception's `partial`.")
    raise stopped_by


def _finished(tasks: list[Task], work: Work) -> Generator[tuple[int, Played]]:
    done = 0
    if work.executor == "local" and work.workers is None:
        # A short job ends here, before workers could have started. A long one leaves them a
        # warm compilation cache.
        began = time.monotonic()
        with open_executor(workers=1) as here:
            for finished in here.map(play_task, tasks):
                yield finished
                done += 1
                if time.monotonic() - began > WORTH_WORKERS and len(tasks) - done > 1:
                    break
    with open_executor(work.executor, work.workers, work.address) as executor:
        for index, result in executor.map(play_task, tasks[done:]):
            yield done + index, result


def play_task(task: Task) -> Played:
    game, (*contestants, seating, opening, record_as), first_pair, seed = task
    start_seed, *agent_seeds = np.random.SeedSequence(seed, spawn_key=[first_pair]).generate_state(
        3, np.uint64
    )
    agent, opponent = (copy.copy(contestant) for contestant in contestants)
    agent.reseed(int(agent_seeds[0]))
    opponent.reseed(int(agent_seeds[1]))

    batch = _paired_batch(game, seating, int(start_seed))
    rows = np.arange(len(batch))
    agent_plays = seating.agent_plays.swapaxes(0, 1).reshape(len(batch), game.players)
    played = np.zeros(len(batch), played_dtype(game.players))
    pairs, played["seat"] = np.divmod(rows, side_count(game))
    played["pair"] = first_pair + pairs
    played["signs"] = batch.signs
    played["moved_first"] = np.take(game.sides, batch.seat) == played["seat"]
    fingerprints = np.array([_digest(view) for view in batch.state()])

    recorder = Recorder(batch) if record_as else None
    previous = np.full(len(batch), -1)
    for step in itertools.count():
        if not (playing := ~batch.done).any():
            break
        seat = batch.seat
        mine = agent_plays[rows, seat]
        if step < opening:
            keys = mix(mix(root_key(int(start_seed)), AGENTS), (pairs << 32) + step)
            actions = ScriptedAgent("random").choose(batch, rows, keys)
        else:
            actions = agent.act_batch(batch, mine) + opponent.act_batch(batch, ~mine)
        (recorder or batch).step(actions)
        fingerprints = np.where(playing, mix(fingerprints, actions), fingerprints)
        played["steps"] += playing
        played["turns"] += playing & (seat != previous)
        previous = seat
    played["fingerprint"] = fingerprints
    _judge(batch, played)
    if not (recorder and record_as):
        return played, []
    names = np.where(agent_plays, *record_as).tolist()
    return played, [recorder.record(row, names[row]).to_text() for row in rows.tolist()]


def _paired_batch(game: Game, seating: Seating, seed: int) -> Batch:
    """Each start once for each side, in neighbouring rows."""
    sides, starts, _ = seating.signs.shape
    one_side = Batch.create(game, starts, seed)
    state = np.zeros((starts, sides), game.dtype)
    for side, signs in enumerate(seating.signs):
        one_side.reset_from(np.ones(starts, np.bool_), seed, None, signs)
        state[:, side] = one_side.raw
    return Batch(game, state.ravel(), one_side.backend, 1)


def _digest(view: np.ndarray) -> int:
    return int.from_bytes(hashlib.blake2b(view.tobytes(), digest_size=8).digest(), signed=True)


def _judge(batch: Batch, played: np.ndarray) -> None:
    """Seat k stands for side k."""
    played["points"] = batch.scores
    leads = batch.outcomes[:, : side_count(batch.game)] >= 0
    agent_leads, leaders = leads[np.arange(len(batch)), played["seat"]], leads.sum(axis=1)
    played["score"] = agent_leads / leaders
    played["result"] = np.select(
        [batch.truncated, ~agent_leads, leaders > 1], [TRUNCATION, LOSS, TIE], WIN
    )
