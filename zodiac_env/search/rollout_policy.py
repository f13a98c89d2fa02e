"""A tiny network that imitates the policy, and plays for it in play-outs, many times as fast.

It is a linear score, with weights of their own for each class of action. Only compiled.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from zodiac_env.core.chance import mix
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, lookup, uncounted_inlined_rule, uncounted_rule

Array = np.ndarray

FUSED = ["contract"]
TEMPERATURE = 0.03  # in the policy's logits; with none, every deal would repeat its whims
NOISE_BITS = 8
GUMBEL = -np.log(-np.log((np.arange(1 << NOISE_BITS) + 0.5) / (1 << NOISE_BITS)))
NAME = "understudy"  # its one layer's key in a policy's file


class RolloutPolicy(NamedTuple):
    weights: Array  # (classes, terms + 1), with the bias last
    noise: Array  # to add to scores: the same for an action throughout a deal
    tables: Array  # the game's own


def rollout_policy_of(weights: Mapping[str, Array], tables: Array) -> RolloutPolicy:
    matrix = np.column_stack([weights[f"{NAME}.weight"], weights[f"{NAME}.bias"]])
    return RolloutPolicy(matrix.astype(float, order="C"), TEMPERATURE * GUMBEL, tables)


@intrinsic
def _scored(typing: Any, weights: Any, kind: Any, terms: Any) -> Any:
    """Written out term by term, as Numba would reach each of a tuple's through a jump."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        matrix, row, values = arguments
        first = builder.mul(row, row.type(terms.count + 1))
        own = builder.gep(context.make_array(weights)(context, builder, matrix).data, [first])
        *factors, bias = (
            builder.load(builder.gep(own, [row.type(at)])) for at in range(terms.count + 1)
        )
        sums = [bias, bias.type(-0.0), bias.type(-0.0)]  # so that none waits for the last term
        for at, factor in enumerate(factors):
            product = builder.fmul(factor, builder.extract_value(values, at), flags=FUSED)
            sums[at % len(sums)] = builder.fadd(sums[at % len(sums)], product, flags=FUSED)
        return functools.reduce(builder.fadd, sums)

    return types.float64(weights, types.int64, terms), build


@uncounted_inlined_rule
def _better(
    room: tuple[RolloutPolicy, Int], best: tuple[float, Int], action: Int, kind: Int, terms: Any
) -> tuple[float, Int]:
    policy, key = room
    noise = lookup(policy.noise, mix(key, action) & (1 << NOISE_BITS) - 1)
    score = _scored(policy.weights, kind, terms) + noise
    return (score, np.int64(action)) if (score > best[0]) | (best[1] < 0) else best


@functools.cache
def chooser_for(game: type[Game]) -> Callable[..., Int]:
    """A rule `(policy, g, setup, key, choices)` that gives its action."""
    assert game.rollout_features is not None
    fold = game.rollout_features.fold

    @uncounted_rule
    def choose(policy: RolloutPolicy, g: State, setup: Setup, key: Int, choices: Int) -> Int:
        return fold(g, setup, policy.tables, _better, (policy, key), (-np.inf, np.int64(-1)))[1]

    return choose
