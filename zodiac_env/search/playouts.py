"""Values actions in a game of hidden hands: a rollout policy plays on, an oracle foretells.

All of a position's actions meet the same hands, so most luck cancels between them.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.episode import forced_action
from zodiac_env.core.game import Game, leads
from zodiac_env.core.rule import Int, Setup, State, rule
from zodiac_env.search import oracle, rollout_policy
from zodiac_env.search.layers import Layers
from zodiac_env.search.oracle import LEAD_WEIGHT, softmax_at

Array = np.ndarray

PREFIXES = "oracle.", "understudy."  # of the weights that only play-outs use
NO_ACTION = -1
TRUE_DEAL = range(-1, 0)  # for training only
STOPS = 4  # in a play-out, each after twice as many choices as the one before
STEPS_A_CALL = 200_000  # Python sees Ctrl-C only between compiled calls
SPREAD = 1.2  # points; it smooths a script's win, as a bare one is noisier
ODDS, STAKE, TOTALS = range(3)  # columns of what the kernel adds up


class Players(NamedTuple):
    rollout: Any  # a `RolloutPolicy`, or a `Script`
    oracle: Any  # an `Oracle`, or a `Script`
    stops: Array  # the choices after which the oracle foretells; forced actions come free
    shares: Array  # of each stop in the result
    script: Callable[..., int] | None = None  # a baseline's `choose`


class Script(NamedTuple):
    """Room for a baseline that plays the whole round out, so that no oracle is needed."""

    level: int
    spare: Array  # (1,) states
    scratch: Array
    totals: Array


class Prospects(NamedTuple):
    """(games, k), for the seat on turn."""

    odds: Array  # of winning
    merits: Array  # with a little for the lead, so that a decided game is still played well
    stakes: Array  # what one more point would add to the merit
    totals: Array  # and by seat, in the units of `OracleFeatures.points`


def has_players(game: type[Game], weights: Mapping[str, Array]) -> bool:
    """Whether a policy has both networks, in the shapes that compiled code takes on trust."""
    if not (game.oracle_features and game.rollout_features):
        return False
    widths = game.oracle_features.features, *oracle.HIDDEN, 1
    shapes = {name: (widths[at + 1], widths[at]) for at, name in enumerate(oracle.NAMES)}
    shapes[rollout_policy.NAME] = game.rollout_features[1:]
    return all(
        np.shape(weights.get(f"{name}.weight", ())) == shape
        and np.shape(weights.get(f"{name}.bias", ())) == shape[:1]
        for name, shape in shapes.items()
    )


def make_players(
    game: Game, weights: Mapping[str, Array], packed: Layers, choices: int, td_lambda: float
) -> Players:
    """Early stops are less noisy and late ones less biased, so they are mixed as in TD(lambda)."""
    stops = np.unique(choices >> np.arange(STOPS))
    shares = -np.diff([1, *td_lambda ** stops[:-1], 0]).astype(float)
    rollout = rollout_policy.with_room(game, weights)
    return Players(rollout, oracle.oracle_with_room(game, packed), stops, shares)


def scripted_players(game: Game, choose: Callable[..., int], level: int, scratch: int) -> Players:
    states = np.zeros(1, game.dtype), np.zeros(scratch, game.dtype)
    script = Script(level, *states, np.zeros(game.players, np.float32))
    return Players(script, script, np.array([-1]), np.ones(1), choose)


def play_out(
    game: Game, players: Players, roots: Array, actions: Array, keys: Array, deals: range
) -> Prospects:
    """Each action's mean result, over these deals of what the seat on turn cannot see.

    `actions` is (games, k), filled up with `NO_ACTION`.
    """
    sums, spare = np.zeros((*actions.shape, TOTALS + game.players)), np.zeros(2, game.dtype)
    choices = STEPS_A_CALL // 1000 if players.script else STOPS + int(players.stops[-1])
    play_outs = max(1, STEPS_A_CALL // (actions.shape[1] * choices))
    run, players = _play_outs(type(game), players.script), players._replace(script=None)
    games = max(1, play_outs // len(deals))
    for part in (slice(first, first + games) for first in range(0, len(roots), games)):
        for first in deals[::play_outs]:
            some = first, min(first + play_outs, deals.stop)
            given = roots[part], actions[part], keys[part]
            run(players, game.setup, *given, some, spare, sums[part])
    means = sums / len(deals)
    odds, totals = means[..., ODDS], means[..., TOTALS:]
    ahead = leads(totals.reshape(-1, game.players), roots["seat"].repeat(actions.shape[1]))
    merits = odds + LEAD_WEIGHT * ahead.reshape(odds.shape)
    return Prospects(odds, merits, means[..., STAKE], totals)


@functools.cache
def _play_outs(game: type[Game], script: Callable[..., int] | None) -> Any:
    play, determinize = game.rules.play, game.rules.determinize
    if script:
        choose, outlook = _scripted(game, script)
    else:
        choose, outlook = rollout_policy.chooser_for(game), oracle.outlook_for(game)

    def play_outs(
        players: Players, setups: Array, roots: Array, actions: Array, keys: Array,
        deals: tuple[int, int], spare: Array, sums: Array,
    ) -> None:  # fmt: skip
        setup, dealt, g = setups[0], spare[0], spare[1]
        for index in range(len(roots)):
            for deal in range(*deals):
                spare[0] = roots[index]
                if deal >= 0:
                    dealt.chance, dealt.draws = mix(keys[index], deal), 0
                    determinize(dealt, setup, np.int64(dealt.seat))
                for tried in range(actions.shape[1]):
                    if actions[index, tried] == NO_ACTION:
                        break
                    spare[1], choices, row = dealt, 0, sums[index, tried]
                    play(g, setup, actions[index, tried])
                    for stop in range(len(players.stops)):
                        while not g.done and g.round == dealt.round:
                            action = forced_action(g)
                            if action < 0:
                                if choices == players.stops[stop]:
                                    break
                                action = choose(players.rollout, g, setup, keys[index] + choices)
                                choices += 1
                            play(g, setup, action)
                        odds, stake = outlook(players.oracle, g, setup, dealt)
                        share = players.shares[stop]
                        row[ODDS] += share * odds
                        row[STAKE] += share * stake
                        for seat in range(len(players.oracle.totals)):
                            row[TOTALS + seat] += share * players.oracle.totals[seat]

    name = f"{game.name}_{script.__module__}_{script.__name__}" if script else game.name
    return kernel(play_outs, name, allocates=bool(script))


def _scripted(game: type[Game], script: Callable[..., int]) -> tuple[Any, Any]:
    """Rules in place of the rollout policy's and the oracle's."""
    outcome = game.rules.outcome
    points = game.oracle_features.points if game.oracle_features else outcome
    by_points = bool(game.oracle_features)

    @rule
    def choose(room: Script, g: State, setup: Setup, key: Int) -> Int:
        room.spare[0] = g
        return script(room.spare[0], setup, room.level, key, room.scratch)

    @rule
    def outlook(room: Script, g: State, setup: Setup, root: State) -> tuple[float, float]:
        for seat in range(len(room.totals)):
            room.totals[seat] = points(g, setup, seat)
        if by_points:
            return softmax_at(room.totals, np.int64(root.seat), SPREAD), 0.0
        return (1 + room.totals[root.seat]) / 2, 0.0

    return choose, outlook


def likeliest(logits: Array, legal: Array, most: int) -> Array:
    """(games, k) legal actions, from the highest logit down, filled up with `NO_ACTION`."""
    games, actions = legal.nonzero()
    actions, counts = actions[np.lexsort((-logits[games, actions], games))], legal.sum(axis=1)
    ranks = np.arange(len(games)) - (counts.cumsum() - counts)[games]
    listed, kept = np.full((len(legal), most), NO_ACTION), ranks < most
    listed[games[kept], ranks[kept]] = actions[kept]
    return listed
