"""Threads change nothing but the time taken."""

import multiprocessing
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from zodiac_env import IllegalActionError, make_batch
from zodiac_env.core.compiled.threads import sharing
from zodiac_env.registry import GAMES

SIZE = 1003  # shares and chunks do not divide it


@pytest.fixture(autouse=True)
def many_cores(monkeypatch):
    monkeypatch.setattr("zodiac_env.core.batch.CORES", 8)


def history(game, threads, steps=90, **options):
    batch = make_batch(game, SIZE, seed=4, threads=threads, **options)
    seen = []
    for _ in range(steps):
        batch.step(batch.random_actions())
        seen.append((batch.rewards.tobytes(), batch.done.tobytes()))
        batch.reset(batch.done)
    return seen, batch.observe().tobytes(), batch.action_mask().tobytes(), batch.state().tobytes()


@pytest.mark.parametrize("game", GAMES)
def test_any_number_of_threads_plays_the_same_games(game):
    assert history(game, 1) == history(game, 2) == history(game, 3)
    assert history(game, 1, steps=5) == history(game, 3, steps=5, backend="numpy")


@pytest.mark.slow
def test_helpers_are_shared_and_do_part_of_the_work():
    batch = make_batch("clash", 50_000, seed=0, threads=2)
    running = threading.active_count()
    board, illegal = sharing.helpers(2, os.getpid()).board, np.full(len(batch), -1)
    for _ in range(10_000):
        with pytest.raises(IllegalActionError, match="game 0: "):
            batch.step(illegal)
        if board[1, sharing.ILLEGAL] >= 0:
            break
        batch.observe()
    assert board[1, sharing.ILLEGAL] >= 0
    make_batch("astrocards", SIZE, threads=2)
    assert threading.active_count() <= running


@pytest.mark.parametrize("backend", ["numba", "numpy"])
@pytest.mark.parametrize("bad", [[0], [SIZE - 1], [900, 400]])
def test_an_illegal_action_in_any_share_changes_no_game(backend, bad):
    batch = make_batch("clash", SIZE, seed=0, threads=3, backend=backend)
    actions = batch.random_actions()
    actions[bad] = -1
    before = batch.raw.tobytes()
    with pytest.raises(IllegalActionError, match=f"game {min(bad)}: "):
        batch.step(actions)
    assert batch.raw.tobytes() == before


def test_batches_on_several_python_threads_share_the_helpers_safely():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(history, ["clash"] * 3, [2] * 3)) == [history("clash", 1)] * 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_plays_on():
    batch = make_batch("clash", SIZE, seed=0, threads=2)
    expected = batch.observe()

    def child():
        os._exit(0 if (batch.observe() == expected).all() and threading.active_count() == 2 else 1)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0


def test_a_batch_unpickled_from_read_only_memory_plays_on_a_copy():
    buffers = []
    data = pickle.dumps(make_batch("clash", SIZE, threads=2), 5, buffer_callback=buffers.append)
    frozen = [bytes(buffer.raw()) for buffer in buffers]
    batch = pickle.loads(data, buffers=frozen)
    batch.step(batch.random_actions())
    assert frozen
    assert frozen == [bytes(buffer.raw()) for buffer in buffers]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("change", ["step", "reset", "put"])
def test_a_second_thread_on_one_batch_is_refused(game, change):
    batch, other = make_batch(game, 4, seed=0), make_batch(game, 4, seed=1)
    actions, kernels, refusals = batch.random_actions(), batch._kernels, []
    arguments = {"step": [actions], "reset": [], "put": [range(4), other]}[change]

    class MeetsAnotherThread:
        def step(self, *given):
            with ThreadPoolExecutor(1) as pool:
                refusals.append(pool.submit(getattr(batch, change), *arguments).exception())
            return kernels.step(*given)

    batch._kernels = MeetsAnotherThread()
    batch.step(actions)
    assert "another thread is using this batch" in str(*refusals)
    batch._kernels = kernels
    getattr(batch, change)(*([batch.random_actions()] if change == "step" else arguments))
