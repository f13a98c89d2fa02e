"""Every measurement, by name. Each returns plain JSON data."""

import functools
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from benchmarks import costs, peers
from zodiac_env import make_batch, timing
from zodiac_env.envs.aec import TurnEnv
from zodiac_env.registry import GAMES

SIZE = 8192
SECONDS, RUNS = 1.6, 7  # for each workload
SWEEP_SECONDS, SWEEP_RUNS = 0.4, 3
SIZES = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000]
NUMPY_SIZES, PGX_SIZES = SIZES[:-1], [1, 100, 10_000]
SETTLING_STEPS = 60  # after which a batch holds games of every age
PEER = "peer"


def _batch(game: str, games: int, **options: Any) -> timing.Workload:
    """A large batch is filled with copies of a settled one, as it plays few steps while timed."""
    settled = make_batch(game, min(games, SIZE), seed=0, **options)
    for _ in range(SETTLING_STEPS):
        settled.step(settled.random_actions())
        settled.reset(settled.done)
    return timing.batch_workload(settled.take(np.arange(games) % SIZE))


def _side_by_side(
    ours: dict[str, timing.Workload], peer: list[timing.Workload]
) -> dict[str, timing.Rate]:
    """Where the peer can be driven in several ways, its fastest counts."""
    workloads: dict[Any, timing.Workload] = {**ours, **dict(enumerate(peer))}
    rates = timing.rates(workloads, SECONDS, RUNS, time.process_time)
    return {game: rates[game] for game in ours} | {PEER: max(rates[k] for k in range(len(peer)))}


def _against_pgx(games: Iterable[str], backend: str, peer: str) -> dict[str, Any]:
    ours = {game: _batch(game, SIZE, backend=backend) for game in games}
    start = time.process_time()
    theirs = [peers.pgx_workload(peer, SIZE, sampler) for sampler in peers.SAMPLERS]
    compiling = (time.process_time() - start) / len(theirs)
    return {**_side_by_side(ours, theirs), "peer_compiling": compiling}


def aec() -> dict[str, Any]:
    ours = {game: timing.aec_workload(TurnEnv(game)) for game in GAMES}
    return _side_by_side(ours, [peers.pettingzoo_workload("connect_four_v3")])


def one() -> dict[str, Any]:
    ours = {game: _batch(game, 1) for game in GAMES}
    return _side_by_side(ours, [peers.open_spiel_workload("connect_four")])


def threads() -> dict[str, Any]:
    workloads = {f"{game} {n}": _batch(game, SIZE, threads=n) for game in GAMES for n in (1, 2)}
    return timing.rates(workloads, SECONDS, RUNS)


def training() -> dict[str, Any]:
    from benchmarks import learning

    return {"ours": learning.own_learner(), PEER: learning.stock_learner()}


def strength() -> dict[str, Any]:
    from benchmarks import learning

    return learning.strength_by_time()


def search(in_torch: bool = False) -> dict[str, Any]:
    from benchmarks.searching import HIDDEN, PEER_BATCHES, SIMULATIONS, search_workload

    game = make_batch("clash", 1).game
    ends = (game.observation.size, game.actions) if in_torch else None
    theirs = [
        peers.mctx_workload("connect_four", HIDDEN, n, SIMULATIONS, ends) for n in PEER_BATCHES
    ]
    return _side_by_side({"clash": search_workload(in_torch)}, theirs)


def sizes() -> dict[str, Any]:
    def curve(make: Callable[[int], timing.Workload], batch_sizes: list[int]) -> dict[int, float]:
        workloads = {size: make(size) for size in batch_sizes}
        rates = timing.rates(workloads, SWEEP_SECONDS, SWEEP_RUNS, time.process_time)
        return {size: rate.median for size, rate in rates.items()}

    curves = {PEER: curve(functools.partial(peers.pgx_workload, "connect_four"), PGX_SIZES)}
    for game in GAMES:
        for backend, batch_sizes in (("numba", SIZES), ("numpy", NUMPY_SIZES)):
            make = functools.partial(_batch, game, backend=backend)
            curves[f"{game} {backend}"] = curve(make, batch_sizes)
    return curves


def parts() -> dict[str, Any]:
    """Nanoseconds a game in each call of a step."""
    return {f"{g} {backend}": _parts(g, backend) for g in GAMES for backend in ("numba", "numpy")}


def _parts(game: str, backend: str) -> dict[str, float]:
    batch = make_batch(game, SIZE, seed=0, backend=backend)
    observations, masks, actions = batch.observe(), batch.action_mask(), batch.random_actions()
    calls: dict[str, Callable[[], Any]] = {
        "mask": lambda: batch.action_mask(out=masks),
        "observation": lambda: batch.observe(out=observations),
        "random action": lambda: actions.__setitem__(..., batch.random_actions()),
        "move": lambda: batch.step(actions),
        "reset": lambda: batch.reset(batch.done),
    }
    spent = dict.fromkeys(calls, 0.0)
    for step in range(2 * SETTLING_STEPS):
        for name, call in calls.items():
            start = time.process_time()
            call()
            spent[name] += (time.process_time() - start) * (step >= SETTLING_STEPS)
    return {name: 1e9 * seconds / (SETTLING_STEPS * SIZE) for name, seconds in spent.items()}


MEASUREMENTS: dict[str, Callable[[], dict[str, Any]]] = {
    "clash": functools.partial(_against_pgx, ["clash"], "numba", "connect_four"),
    "astrocards": functools.partial(_against_pgx, ["astrocards"], "numba", "leduc_holdem"),
    "numpy": functools.partial(_against_pgx, GAMES, "numpy", "othello"),
    "aec": aec,
    "one": one,
    "threads": threads,
    "training": training,
    "search": search,
    "torch": functools.partial(search, in_torch=True),
    "strength": strength,
    "sizes": sizes,
    "parts": parts,
    "start-up": costs.start_up,
    "memory": costs.memory,
}
CORES = {"threads": 2}  # every other measurement is pinned to one
