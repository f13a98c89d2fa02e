"""Learning to outdo a teacher: try several actions, and let the teacher play each game out.

The copies share their hidden cards, so the luck of the deal cancels between them. The network
sees only its seat's view, and so learns each action's worth over all the deals that fit that view.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import softmax
from torch import Tensor

from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.episode import forced_action
from zodiac_env.core.game import Game, leads
from zodiac_env.training.ppo.imitation import Lesson

Array = np.ndarray

LOGIT = 0.05  # the result that one unit of log probability stands for
BREADTH = 4.0  # softens the policy, so that actions it now thinks poor are still tried
# A result is a little of the lead, and a win that is smoothed since a bare one is noisier.
LEAD_WEIGHT, WIN_WEIGHT, WIN_SPREAD = 0.25, 4.5, 0.6  # with points in `Game.big_lead`s


def playing_out(teacher: ScriptedAgent, tries: int, seed: int) -> Lesson:
    rng = np.random.default_rng(seed)

    def lesson(batch: Batch, log_probabilities: Tensor) -> tuple[Tensor, Array]:
        known = log_probabilities.detach().cpu().numpy()
        games, actions = _shortlist(known, batch.action_mask(), tries, rng)
        if not len(games):
            return log_probabilities[:0].sum(), known.argmax(axis=1)
        game, copies = batch.game, batch.raw.take(games)
        baseline, level = teacher.baseline(game)
        keys = rng.integers(2**62, size=len(batch))[games]
        scratch = np.zeros(teacher.SCRATCH, game.dtype)
        _player(type(game), baseline.choose)(game.setup, copies, actions, level, keys, scratch)
        results = _results(game, copies, batch.seat[games])

        weights = np.exp(known[games, actions] / BREADTH)
        weights /= np.bincount(games, weights)[games].clip(1e-30)
        # Only differences between one position's actions count, so its mean error is taken off.
        offsets = np.bincount(games, weights * (results - LOGIT * known[games, actions]))[games]
        targets, shares = (log_probabilities.new_tensor(a) for a in (results - offsets, weights))
        errors = LOGIT * log_probabilities[games, actions] - targets
        return (shares * errors.square()).sum() / len(batch), known.argmax(axis=1)

    return lesson


def _shortlist(
    log_probabilities: Array, masks: Array, tries: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Games and actions: a sample without replacement in each game that offers a choice."""
    games, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
    keys = log_probabilities[games, actions] / BREADTH + rng.gumbel(size=len(games))
    actions, counts = actions[np.lexsort((-keys, games))], np.bincount(games)
    ranks = np.arange(len(games)) - (counts.cumsum() - counts)[games]
    tried = (ranks < tries) & (counts[games] > 1)
    return games[tried], actions[tried]


@functools.cache
def _player(game: type[Game], choose: Callable[..., int]) -> Any:
    from zodiac_env.core.compiled.jit import kernel

    play = game.rules.play

    def play_out(
        setups: Array, state: Array, actions: Array, level: int, keys: Array, scratch: Array
    ) -> None:
        """Play each game's action, and then the rest of its round."""
        spare = state[:1].copy()
        for i in range(len(state)):
            g, key, first_round = state[i], keys[i], state[i].round
            play(g, setups[0], actions[i])
            while not g.done and g.round == first_round:
                action, key = forced_action(g), key + 1
                if action < 0:
                    spare[0] = g
                    action = choose(spare[0], setups[0], level, key, scratch)
                play(g, setups[0], action)

    return kernel(play_out, f"{game.name}_{choose.__name__}")


def _results(game: Game, state: Array, seats: Array) -> Array:
    rows = np.arange(len(state))
    if not game.big_lead:
        return state["rewards"][rows, seats]
    scores = game.scores(state) / game.big_lead
    wins = softmax(scores / WIN_SPREAD, axis=1)[rows, seats]
    return LEAD_WEIGHT * leads(scores, seats) + WIN_WEIGHT * wins
