"""Gumbel AlphaZero for Clash with mctx. The games, the search and the learner are under one `jit`.

    python examples/mctx_alphazero.py

It needs the `jax` extra. A turn is two actions, so the sign of a value does not flip at every step,
as it does in most AlphaZero code: it flips when the seat on turn changes.
"""

import argparse
import functools
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import mctx
import numpy as np
from jax.example_libraries import optimizers
from pgx.experimental import auto_reset

import zodiac_env
import zodiac_env.pgx
from zodiac_env.pgx import State

STEPS, SIMULATIONS = 32, 8  # an iteration plays so many steps in each game
UPDATES, BATCH, HIDDEN = 48, 256, (192, 64)
LEARNING_RATE, VALUE_WEIGHT, GAMMA, TD_LAMBDA = 3e-3, 4.0, 0.99, 0.7

Weights = list[tuple[jax.Array, jax.Array]]
env = zodiac_env.pgx.make("clash")
new_optimizer, update, weights_of = optimizers.adam(LEARNING_RATE, b2=0.99)


class Examples(NamedTuple):
    observations: jax.Array
    masks: jax.Array
    policies: jax.Array
    values: jax.Array


def new_weights(key: jax.Array) -> Weights:
    shapes = list(pairwise((*env.observation_shape, *HIDDEN, env.num_actions + 1)))
    return [
        (jax.random.normal(own, shape) / shape[0] ** 0.5, jnp.zeros(shape[1]))
        for own, shape in zip(jax.random.split(key, len(shapes)), shapes, strict=True)
    ]


def network(weights: Weights, units: jax.Array) -> tuple[jax.Array, jax.Array]:
    """Logits, and the value for the seat on turn."""
    for matrix, bias in weights[:-1]:
        units = jax.nn.relu(units @ matrix + bias)
    outputs = units @ weights[-1][0] + weights[-1][1]
    return outputs[:, :-1], jnp.tanh(outputs[:, -1])


def predict(weights: Weights, state: State) -> tuple[jax.Array, jax.Array]:
    logits, values = network(weights, state.observation)
    return jnp.where(state.legal_action_mask, logits, -1e9), values


def paid(before: State, after: State) -> tuple[jax.Array, jax.Array]:
    """The reward of the seat that acted, and what the next state's value is worth to it."""
    reward = after.rewards[jnp.arange(len(after.rewards)), before.current_player]
    discount = jnp.where(after.current_player == before.current_player, GAMMA, -GAMMA)
    return reward, jnp.where(after.terminated | after.truncated, 0.0, discount)


def expand(weights: Weights, key: jax.Array, actions: jax.Array, before: State) -> Any:
    state = jax.vmap(env.step)(before, actions)
    (logits, values), (reward, discount) = predict(weights, state), paid(before, state)
    found = mctx.RecurrentFnOutput(
        reward=reward, discount=discount, prior_logits=logits, value=values
    )
    return found, state


def self_play(weights: Weights, state: State, key: jax.Array) -> tuple[State, Examples]:
    def play(before: State, key: jax.Array) -> tuple[State, Any]:
        keys = jax.random.split(key, len(before.rewards) + 1)
        logits, values = predict(weights, before)
        root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=before)
        found = mctx.gumbel_muzero_policy(
            weights, keys[0], root, expand, SIMULATIONS, ~before.legal_action_mask
        )
        after = jax.vmap(auto_reset(env.step, env.init))(before, found.action, keys[1:])
        value = found.search_tree.summary().value
        examples = Examples(
            before.observation, before.legal_action_mask, found.action_weights, value
        )
        # `auto_reset` leaves the old game's flags on a new one, which a search could not then move.
        going = jnp.zeros_like(after.terminated)
        return after.replace(terminated=going, truncated=going), (examples, *paid(before, after))

    def look_back(later: jax.Array, step: Any) -> tuple[jax.Array, jax.Array]:
        value, reward, discount = step
        target = reward + discount * later
        return TD_LAMBDA * target + (1 - TD_LAMBDA) * value, target

    state, (examples, rewards, discounts) = jax.lax.scan(play, state, jax.random.split(key, STEPS))
    steps = examples.values, rewards, discounts
    targets = jax.lax.scan(look_back, predict(weights, state)[1], steps, reverse=True)[1]
    return state, jax.tree.map(jnp.concatenate, examples._replace(values=targets))


def loss_of(weights: Weights, examples: Examples) -> jax.Array:
    logits, values = network(weights, examples.observations)
    log_policy = jax.nn.log_softmax(jnp.where(examples.masks, logits, -1e9))
    policy_loss = -(examples.policies * log_policy).sum(axis=1)
    return jnp.mean(policy_loss + VALUE_WEIGHT * (values - examples.values) ** 2)


@jax.jit
def iterate(optimizer: Any, state: State, key: jax.Array, iteration: int) -> Any:
    for_games, for_rows = jax.random.split(key)
    state, examples = self_play(weights_of(optimizer), state, for_games)

    def learn(optimizer: Any, step: Any) -> tuple[Any, jax.Array]:
        count, rows = step
        batch = jax.tree.map(lambda part: part[rows], examples)
        loss, gradients = jax.value_and_grad(loss_of)(weights_of(optimizer), batch)
        return update(count, gradients, optimizer), loss

    counts = iteration * UPDATES + jnp.arange(UPDATES)
    rows = jax.random.randint(for_rows, (UPDATES, BATCH), 0, len(examples.values))
    optimizer, losses = jax.lax.scan(learn, optimizer, (counts, rows))
    return optimizer, state, losses.mean()


def report(weights: Weights, games: int) -> None:
    """A function from observations to logits and values is an agent."""
    forward = functools.partial(jax.jit(network), weights)
    agent = zodiac_env.load_agent(
        lambda observations: tuple(map(np.asarray, forward(observations)))
    )
    for opponent in ("random", "greedy"):
        result = zodiac_env.evaluate("clash", agent, opponent, games)
        low, high = result.score_interval
        print(f"it scores {result.score:.0%} against {opponent} ({low:.0%} to {high:.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=30)
    parser.add_argument("--parallel", type=int, default=128, help="games of self-play")
    parser.add_argument("--games", type=int, default=400, help="to evaluate, before and after")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    for_weights, for_games, key = jax.random.split(jax.random.key(args.seed), 3)
    optimizer = new_optimizer(new_weights(for_weights))
    state = jax.vmap(env.init)(jax.random.split(for_games, args.parallel))
    report(weights_of(optimizer), args.games)
    for iteration, own in enumerate(jax.random.split(key, args.iterations)):
        optimizer, state, loss = iterate(optimizer, state, own, iteration)
        print(f"iteration {iteration + 1}: loss {loss:.3f}", flush=True)
    report(weights_of(optimizer), args.games)


if __name__ == "__main__":
    main()
