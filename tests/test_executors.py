import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from zodiac_env import ZodiacError, evaluate
from zodiac_env.executors import open_executor
from zodiac_env.support.errors import WorkerError

pytestmark = pytest.mark.slow

# No __main__ guard, and a function that exists only in this script.
SCRIPT = """
import os, time
from zodiac_env.executors import open_executor
from zodiac_env.support.interrupts import stopping_once

def wait(seconds):
    os.write(1, b"%d\\n" % os.getpid())  # in one piece, since two workers share the pipe
    time.sleep(seconds)

try:
    with stopping_once(), open_executor(workers=2) as executor:
        list(executor.map(wait, [600, 600]))
except KeyboardInterrupt:
    print("interrupted")
"""


def refuse(task):
    raise ZodiacError(f"no {task}")


def maths_threads(_):
    np.ones((2, 2)) @ np.ones((2, 2))
    return {pool["num_threads"] for pool in threadpool_info()}


@pytest.fixture(scope="module")
def two_workers():
    with open_executor(workers=2) as executor:
        yield executor


def wait_for(path):
    for _ in range(12_000):
        if path.exists():
            return
        time.sleep(0.01)
    raise TimeoutError(path)


def test_workers_return_every_result_and_stay_for_the_next_call(two_workers, tmp_path):
    def meet(name):
        """Neither of two tasks ends before both have begun, so each has a worker of its own."""
        (tmp_path / name).touch()
        while not (tmp_path / name[::-1]).exists():
            time.sleep(0.01)
        return os.getpid()

    assert dict(two_workers.map(lambda n: n * n, range(99))) == {n: n * n for n in range(99)}
    workers = {pid for _, pid in two_workers.map(meet, ["ab", "ba"])}
    assert len(workers) == 2 and os.getpid() not in workers
    assert {pid for _, pid in two_workers.map(meet, ["cd", "dc"])} == workers


def test_work_goes_on_before_any_result_is_asked_for(two_workers, tmp_path):
    paths = [tmp_path / str(n) for n in range(6)]
    earlier, later = (two_workers.map(Path.touch, part) for part in (paths[:3], paths[3:]))
    for path in paths:
        wait_for(path)
    assert dict(later) == dict(earlier) == dict.fromkeys(range(3))


def test_the_task_of_a_killed_worker_is_repeated(two_workers, tmp_path):
    def square(n):
        if n == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return n * n

    assert sorted(two_workers.map(square, range(8))) == [(n, n * n) for n in range(8)]
    assert (tmp_path / "killed").exists()


def test_large_tasks_and_printing_do_not_disturb_the_pipes(two_workers):
    tasks = [np.full(500_000, n) for n in range(3)]
    results = dict(two_workers.map(lambda array: print("noise") or array + 1, tasks))
    assert all((results[n] == n + 1).all() for n in range(3))


def test_tasks_have_one_maths_thread(two_workers):
    with open_executor(workers=1) as here:
        assert list(here.map(maths_threads, [0])) == [(0, {1})]
        assert list(here.map(lambda _: os.getpid(), [0])) == [(0, os.getpid())]
    assert list(two_workers.map(maths_threads, [0])) == [(0, {1})]


def test_failures_are_raised_and_leave_no_stale_results(two_workers):
    with pytest.raises(ZodiacError, match="no thanks"):
        list(two_workers.map(refuse, ["thanks"] * 3))
    with pytest.raises(ZodiacError, match="worker process died, with exit status -9"):
        list(two_workers.map(signal.raise_signal, [signal.SIGKILL]))
    with pytest.raises(ZodiacError, match="cannot send"):
        list(two_workers.map(str, [threading.Lock()]))
    assert dict(two_workers.map(abs, [-1, -2])) == {0: 1, 1: 2}


@pytest.mark.parametrize(
    ("stop", "said"),
    [
        (lambda pid: os.killpg(pid, signal.SIGINT), "interrupted\n"),
        (lambda pid: os.killpg(pid, signal.SIGTERM), "interrupted\n"),
        (lambda pid: os.kill(pid, signal.SIGKILL), ""),
    ],
    ids=["ctrl-c", "sigterm", "kill -9"],
)
def test_workers_end_quietly_with_their_parent(stop, said):
    parent = subprocess.Popen(
        [
            sys.executable,
            "-c",
            "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + SCRIPT,
        ],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    workers = {int(parent.stderr.readline()) for _ in range(2)}
    assert len(workers) == 2
    stop(parent.pid)
    # The workers hold stderr, so it closes only once they are gone.
    assert parent.communicate(timeout=120) == (said, "")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "rey"}, "Did you mean 'ray'"),
        ({"workers": 0}, "workers must be from 1"),
        ({"address": "auto"}, "needs the ray executor"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ZodiacError, match=message), open_executor(**settings):
        pass


def test_a_wrong_ray_address_is_refused_before_ray_waits_for_it(private_ray):
    with pytest.raises(ZodiacError, match="HOST:PORT"), open_executor("ray", address="nonsense"):
        pass
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with (
            pytest.raises(ZodiacError, match="no Ray cluster"),
            open_executor("ray", None, address),
        ):
            pass


def test_ray_repeats_the_task_of_a_killed_worker(private_ray, tmp_path):
    killed = tmp_path / "killed"

    def square(n):
        if n == 3 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if n < 0:
            raise ZodiacError("negative")
        return n * n

    with open_executor("ray", workers=2) as executor:
        assert [node["NodeManagerAddress"] for node in private_ray.nodes()] == ["127.0.0.1"]
        assert dict(executor.map(square, range(8))) == {n: n * n for n in range(8)}
        assert killed.exists()
        with pytest.raises(ZodiacError, match="negative"):
            list(executor.map(square, [-1]))
        with pytest.raises(WorkerError, match="could not finish"):
            list(executor.map(os._exit, [1]))
        on_ray = evaluate("astrocards", "random", "random", games=200, executor="ray")
    assert not private_ray.is_initialized()
    assert on_ray.rows == evaluate("astrocards", "random", "random", games=200, workers=1).rows


def test_a_worker_gives_up_its_gpu_after_each_task(private_ray):
    private_ray.init(num_cpus=1, num_gpus=1, include_dashboard=False)  # Ray only counts them
    with open_executor("ray") as executor:
        assert executor.ask_for_gpus(1)
        assert len({pid for _, pid in executor.map(lambda _: os.getpid(), range(2))}) == 2
