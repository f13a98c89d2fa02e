"""Other libraries' nearest games, as workloads that count a step the way `timing` does."""

import random
from itertools import pairwise
from typing import Any

from zodiac_env import timing
from zodiac_env.support.errors import import_extra

SCANNED_STEPS = 10
SAMPLERS = ("cumulative", "categorical")


def random_actions(key: Any, mask: Any, sampler: str) -> Any:
    """A legal action for each row of a mask, in JAX."""
    jax, jnp = import_extra("jax", "bench"), import_extra("jax.numpy", "bench")
    if sampler == "categorical":
        return jax.random.categorical(key, jnp.where(mask, 0.0, -jnp.inf))
    counts = jnp.cumsum(mask, axis=1)
    ranks = jnp.floor(jax.random.uniform(key, (len(mask), 1)) * counts[:, -1:])
    return (counts <= ranks).sum(axis=1)


def pgx_workload(name: str, games: int, sampler: str = "cumulative") -> timing.Workload:
    """Pgx at its best: many steps inside one compiled `scan`, with buffers reused.

    Its `step` computes the observation and the mask. Which sampler is faster depends on the game.
    """
    jax, env = import_extra("jax", "bench"), import_extra("pgx", "bench").make(name)
    step = jax.vmap(import_extra("pgx.experimental", "bench").auto_reset(env.step, env.init))
    length = max(SCANNED_STEPS, timing.STEPS_A_CALL // games)

    def one_step(carried: Any, _: None) -> tuple[Any, None]:
        state, key = carried
        key, for_actions, for_games = jax.random.split(key, 3)
        actions = random_actions(for_actions, state.legal_action_mask, sampler)
        return (step(state, actions, jax.random.split(for_games, games)), key), None

    advance = jax.jit(lambda at: jax.lax.scan(one_step, at, length=length)[0], donate_argnums=0)
    keys = jax.random.split(jax.random.PRNGKey(0), games)
    carried = (jax.jit(jax.vmap(env.init))(keys), jax.random.PRNGKey(1))

    def play() -> int:
        nonlocal carried
        carried = jax.block_until_ready(advance(carried))
        return length * games

    play()
    return play


def open_spiel_workload(name: str) -> timing.Workload:
    """The list of legal actions stands for the mask, which is cheaper for OpenSpiel."""
    game, choose = import_extra("pyspiel", "bench").load_game(name), random.Random(0).choice

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(choose(state.legal_actions()))
            steps += 1
        return steps

    return play


def pettingzoo_workload(module: str) -> timing.Workload:
    import_extra("pygame", "bench")
    return timing.aec_workload(import_extra(f"pettingzoo.classic.{module}", "bench").env())


def mctx_workload(
    name: str, hidden: list[int], games: int, simulations: int, ends: tuple[int, int] | None = None
) -> timing.Workload:
    """The simulations of mctx's Gumbel search, over a Pgx game and a network of these widths.

    With `ends`, the network also has that many inputs and logits, as another game's would.
    """
    jax, jnp = import_extra("jax", "bench"), import_extra("jax.numpy", "bench")
    mctx, env = import_extra("mctx", "bench"), import_extra("pgx", "bench").make(name)
    key = jax.random.PRNGKey(0)
    roots = jax.jit(jax.vmap(env.init))(jax.random.split(key, games))
    inputs, actions = ends or (roots.observation[0].size, env.num_actions)
    sizes = [inputs, *hidden, actions + 1]
    weights = [jax.random.normal(key, shape) / shape[0] ** 0.5 for shape in pairwise(sizes)]

    def network(state: Any) -> tuple[Any, Any]:
        units = state.observation.reshape(games, -1).astype(jnp.float32)
        units = jnp.tile(units, -(-inputs // units.shape[1]))[:, :inputs]
        for matrix in weights[:-1]:
            units = jax.nn.relu(units @ matrix)
        outputs = units @ weights[-1]
        # Every logit counts, or the compiler would drop those that the game has no action for.
        logits = outputs[:, : env.num_actions] + outputs[:, :-1].max(axis=1, keepdims=True) * bool(
            ends
        )
        return jnp.where(state.legal_action_mask, logits, -1e9), jnp.tanh(outputs[:, -1])

    def expand(_: None, key: Any, actions: Any, before: Any) -> tuple[Any, Any]:
        state = jax.vmap(env.step)(before, actions)
        (logits, values), goes_on = network(state), 1.0 - state.terminated
        paid = state.rewards[jnp.arange(games), before.current_player]
        found = {"reward": paid, "discount": -goes_on, "value": values * goes_on}
        return mctx.RecurrentFnOutput(prior_logits=logits, **found), state

    @jax.jit
    def search(state: Any) -> Any:
        logits, values = network(state)
        root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=state)
        return mctx.gumbel_muzero_policy(None, key, root, expand, simulations).action

    def play() -> int:
        jax.block_until_ready(search(roots))
        return games * simulations

    play()
    return play
