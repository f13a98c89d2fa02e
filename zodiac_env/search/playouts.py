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
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, rule, uncounted_inlined_rule
from zodiac_env.search import belief, oracle, rollout_policy
from zodiac_env.search.oracle import LEAD_WEIGHT, softmax_at
from zodiac_env.search.shapes import has_layers

Array = np.ndarray
Stops = Mapping[int, float]  # after so many choices the oracle has this share in the result

PREFIXES = "oracle.", "understudy.", "belief."  # of the weights that only play-outs use
NO_ACTION = -1
TRUE_DEAL = range(-1, 0)  # for training only
TD_STOPS = 4  # each after twice as many choices as the one before
STEPS_A_CALL = 200_000  # Python sees Ctrl-C only between compiled calls
SPREAD = 1.2  # points; it smooths a script's win, as a bare one is noisier
ODDS, MERIT, STAKE, TOTALS = range(4)  # columns of what the kernel adds up


class Method(NamedTuple):
    """The rules of a play-out. Each takes its part of `Players` first."""

    name: str
    redeal: Callable[..., None]  # (belief, g, setup, key)
    choose: Callable[..., int]  # (rollout, g, setup, key, choices so far)
    outlook: Callable[..., tuple[float, float]]  # (oracle, g, setup, root)
    allocates: bool = False


class Players(NamedTuple):
    method: Any  # a `Method`, which the kernel is made for and is not given
    belief: Any
    rollout: Any
    oracle: Any
    stops: Array  # the choices after which the oracle foretells; forced actions come free
    shares: Array  # of each stop in the result


class Script(NamedTuple):
    """Room for a baseline that plays the whole round out, so that no oracle is needed."""

    level: int
    spare: Array  # (1,) states
    scratch: Array
    totals: Array


class Prospects(NamedTuple):
    """Means over the deals. (games, k), for the seat on turn."""

    odds: Array  # of winning
    merits: Array  # with a little for the lead, so that a decided game is still played well
    stakes: Array  # what one more point would add to the merit
    totals: Array  # and by seat, in the units of `OracleFeatures.points`
    products: Array  # and by another action: of their two merits


def has_players(game: type[Game], weights: Mapping[str, Array]) -> bool:
    """Whether a policy has what play-outs need, in the shapes that compiled code takes on trust."""
    if not (game.oracle_features and game.rollout_features):
        return False
    widths = game.oracle_features.features, *oracle.HIDDEN, 1
    shapes = {name: (widths[at + 1], widths[at]) for at, name in enumerate(oracle.NAMES)}
    shapes[rollout_policy.NAME] = game.rollout_features[1:]
    classes = game.oracle_features.belief.classes
    return has_layers(weights, shapes) and belief.table_of(game, weights).shape == (classes,)


def td_stops(choices: int, td_lambda: float) -> Stops:
    """Early stops are less noisy and late ones less biased, so they are mixed as in TD(lambda)."""
    stops = np.unique(choices >> np.arange(TD_STOPS))
    shares = -np.diff([1, *td_lambda ** stops[:-1], 0])
    return dict(zip(stops.tolist(), shares.tolist(), strict=True))


def make_players(game: Game, weights: Mapping[str, Array], packed: Array, stops: Stops) -> Players:
    kind, seer = type(game), oracle.oracle_with_room(game, packed)
    rules = belief.dealer_for(kind), rollout_policy.chooser_for(kind), oracle.outlook_for(kind)
    return Players(
        Method(game.name, *rules),
        belief.belief_of(kind, weights, seer.tables),
        rollout_policy.rollout_policy_of(weights, seer.tables),
        seer,
        np.array([*stops]),
        np.array([*stops.values()], float),
    )


def scripted_players(game: Game, choose: Callable[..., int], level: int, scratch: int) -> Players:
    states = np.zeros(1, game.dtype), np.zeros(scratch, game.dtype)
    script = Script(level, *states, np.zeros(game.players, np.float32))
    method = _scripted(type(game), choose)
    return Players(method, script, script, script, np.array([-1]), np.ones(1))


def play_out(
    game: Game, players: Players, roots: Array, actions: Array, keys: Array, deals: range
) -> Prospects:
    """Each action's mean result, over these deals of what the seat on turn cannot see.

    `actions` is (games, k), with `NO_ACTION` where there is none to try.
    """
    sums, spare = np.zeros((*actions.shape, TOTALS + game.players)), np.zeros(2, game.dtype)
    products, merits = np.zeros((*actions.shape, actions.shape[1])), np.zeros(actions.shape[1])
    last = int(players.stops[-1])
    choices = STEPS_A_CALL // 1000 if last < 0 else len(players.stops) + last
    play_outs = max(1, STEPS_A_CALL // (actions.shape[1] * choices))
    run, players = _play_outs(type(game), players.method), players._replace(method=None)
    games = max(1, play_outs // len(deals))
    for part in (slice(first, first + games) for first in range(0, len(roots), games)):
        for first in deals[::play_outs]:
            some = first, min(first + play_outs, deals.stop)
            given = roots[part], actions[part], keys[part]
            run(players, game.setup, *given, some, spare, merits, sums[part], products[part])
    means = sums / len(deals)
    odds, merits, stakes = (means[..., column] for column in (ODDS, MERIT, STAKE))
    return Prospects(odds, merits, stakes, means[..., TOTALS:], products / len(deals))


@uncounted_inlined_rule
def _add_stop(row: Array, share: float, odds: float, totals: Array, seat: Int) -> float:
    """Returns its share of the merit."""
    whole = 0.0
    for other in range(len(totals)):
        row[TOTALS + other] += share * totals[other]
        whole += totals[other]
    lead = totals[seat] - (whole - totals[seat]) / (len(totals) - 1)
    row[ODDS] += share * odds
    return share * (odds + LEAD_WEIGHT * lead)


@functools.cache
def _play_outs(game: type[Game], method: Method) -> Any:
    play, (name, redeal, choose, outlook, allocates) = game.rules.play, method

    def play_outs(
        players: Players, setups: Array, roots: Array, actions: Array, keys: Array,
        deals: tuple[int, int], spare: Array, merits: Array, sums: Array, products: Array,
    ) -> None:  # fmt: skip
        setup, dealt, g = setups[0], spare[0], spare[1]
        for index in range(len(roots)):
            for deal in range(*deals):
                spare[0], key = roots[index], mix(keys[index], deal)
                if deal >= 0:
                    redeal(players.belief, dealt, setup, key)
                for tried in range(len(merits)):
                    merits[tried] = 0
                    if actions[index, tried] == NO_ACTION:
                        continue
                    spare[1], choices, row = dealt, 0, sums[index, tried]
                    play(g, setup, actions[index, tried])
                    for stop in range(len(players.stops)):
                        while not g.done and g.round == dealt.round:
                            action = forced_action(g)
                            if action < 0:
                                if choices == players.stops[stop]:
                                    break
                                action = choose(players.rollout, g, setup, key, np.int64(choices))
                                choices += 1
                            play(g, setup, action)
                        odds, stake = outlook(players.oracle, g, setup, dealt)
                        share, totals = players.shares[stop], players.oracle.totals
                        merits[tried] += _add_stop(row, share, odds, totals, dealt.seat)
                        row[STAKE] += share * stake
                    row[MERIT] += merits[tried]
                for one in range(len(merits)):
                    for other in range(len(merits)):
                        products[index, one, other] += merits[one] * merits[other]

    return kernel(play_outs, name, allocates)


@functools.cache
def _scripted(game: type[Game], script: Callable[..., int]) -> Method:
    outcome, determinize = game.rules.outcome, game.rules.determinize
    points = game.oracle_features.points if game.oracle_features else outcome
    by_points = bool(game.oracle_features)

    @rule
    def redeal(room: Script, g: State, setup: Setup, key: Int) -> None:
        g.chance, g.draws = key, 0
        determinize(g, setup, np.int64(g.seat))

    @rule
    def choose(room: Script, g: State, setup: Setup, key: Int, choices: Int) -> Int:
        room.spare[0] = g
        return script(room.spare[0], setup, room.level, key + choices, room.scratch)

    @rule
    def outlook(room: Script, g: State, setup: Setup, root: State) -> tuple[float, float]:
        for seat in range(len(room.totals)):
            room.totals[seat] = points(g, setup, seat)
        if by_points:
            return softmax_at(room.totals, np.int64(root.seat), SPREAD), 0.0
        return (1 + room.totals[root.seat]) / 2, 0.0

    name = f"{game.name}_{script.__module__}_{script.__name__}"
    return Method(name, redeal, choose, outlook, allocates=True)


def likeliest(logits: Array, legal: Array, most: int) -> Array:
    """(games, k) legal actions, from the highest logit down, filled up with `NO_ACTION`."""
    games, actions = legal.nonzero()
    actions, counts = actions[np.lexsort((-logits[games, actions], games))], legal.sum(axis=1)
    ranks = np.arange(len(games)) - (counts.cumsum() - counts)[games]
    listed, kept = np.full((len(legal), most), NO_ACTION), ranks < most
    listed[games[kept], ranks[kept]] = actions[kept]
    return listed
