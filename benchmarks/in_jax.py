"""Measures the games inside JAX beside Pgx's own, for docs/jax.md.

    JAX_PLATFORMS=cpu taskset -c 0 python -m benchmarks.in_jax   # one core, in about two minutes
    python -m benchmarks.in_jax --games 8192 65536 524288 --peer connect_four   # an accelerator

Each game is given at the best of the batch sizes.
"""

import argparse
import functools
import resource
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import pgx
from pgx.experimental import auto_reset

import zodiac_env.pgx
from benchmarks import peers
from zodiac_env import timing
from zodiac_env.registry import BUILT_IN

SECONDS, RUNS = 2.0, 7  # for each workload
SETTLING_STEPS, REPLAYED_STEPS, DRAWN_STEPS = 80, 40, 5
WAYS = ("given", *peers.SAMPLERS)  # to come by the actions

random_actions = jax.jit(peers.random_actions, static_argnames="sampler")


def workloads_of(env: Any, games: int) -> dict[str, timing.Workload]:
    """Random play under `auto_reset`, by each way. Given actions were drawn beforehand."""
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)), donate_argnums=0)
    split = jax.jit(lambda key: (*jax.random.split(key), jax.random.split(key, games + 2)[2:]))
    key, _, keys = split(jax.random.key(0))
    state = jax.jit(jax.vmap(env.init))(keys)

    def advance(sampler: str = peers.SAMPLERS[0]) -> tuple[jax.Array, jax.Array]:
        nonlocal key, state
        key, own, keys = split(key)
        actions = random_actions(own, state.legal_action_mask, sampler)
        state = jax.block_until_ready(step(state, actions, keys))
        return actions, keys

    def draw(sampler: str) -> int:
        for _ in range(DRAWN_STEPS):
            advance(sampler)
        return DRAWN_STEPS * games

    for count in range(SETTLING_STEPS):
        advance(peers.SAMPLERS[count % 2])
    start = jax.tree.map(jnp.copy, state)
    given = [advance() for _ in range(REPLAYED_STEPS)]

    def replay() -> int:
        replayed = jax.tree.map(jnp.copy, start)
        for actions, keys in given:
            replayed = jax.block_until_ready(step(replayed, actions, keys))
        return REPLAYED_STEPS * games

    return {"given": replay} | {way: functools.partial(draw, way) for way in peers.SAMPLERS}


def compiling(make: Callable[[str], Any], name: str, games: int) -> str:
    start = time.process_time()
    env = make(name)
    state = jax.eval_shape(jax.vmap(env.init), jax.random.split(jax.random.key(0), games))
    jax.jit(jax.vmap(env.step)).lower(state, state.current_player).compile()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{name}: a step compiles in {time.process_time() - start:.1f} s, within {peak:.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, nargs="+", default=[4096], help="batch sizes")
    parser.add_argument("--peer", default="othello", help="one of Pgx's games")
    args = parser.parse_args()
    makers: dict[str, Any] = {args.peer: pgx.make} | dict.fromkeys(BUILT_IN, zodiac_env.pgx.make)
    print(timing.machine()["processor"], jax.devices()[0].device_kind, "jax", jax.__version__)
    for name, make in makers.items():
        print(compiling(make, name, args.games[0]), flush=True)

    workloads = {
        (name, way, games): workload
        for name, make in makers.items()
        for games in args.games
        for way, workload in workloads_of(make(name), games).items()
    }
    clock = time.process_time if jax.default_backend() == "cpu" else time.perf_counter
    rates = timing.rates(workloads, SECONDS, RUNS, clock)
    for way in WAYS:
        best = {name: max((rates[name, way, n], n) for n in args.games) for name in makers}
        for name, (rate, games) in best.items():
            median, low, high = map(timing.short, rate)
            ratio = f"{rate.median / best[args.peer][0].median:.2f}× {args.peer}"
            print(f"{way}, {name}: {median} steps/s ({low} to {high}) in {games} games, {ratio}")


if __name__ == "__main__":
    main()
