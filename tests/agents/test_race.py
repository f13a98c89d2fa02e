import numpy as np

from zodiac_env.search.playouts import NO_ACTION, Prospects
from zodiac_env.search.race import FIRST_DEALS, Field, race

GAMES, MOST, STAKE = 100, 1024, 0.15


def raced(merits, logits=(0, 0, 0), racing=(True, True, True), least=0, noise=0.1, stake=STAKE):
    """Each deal brings luck that all the actions share, and some of each one's own."""
    rng, shape = np.random.default_rng(0), (GAMES, len(merits))
    results = merits + rng.normal(size=(MOST, GAMES, 1)) + noise * rng.normal(size=(MOST, *shape))

    def play_out(games, actions, deals):
        own = results[deals.start : deals.stop, games] * (actions != NO_ACTION)
        means, products = own.mean(axis=0), np.einsum("dga,dgb->gab", own, own) / len(deals)
        return Prospects(means, means, np.full(means.shape, stake), None, products)

    field = Field(*(np.broadcast_to(row, shape) for row in (range(3), logits, racing)))
    return race(play_out, field, 50, least, MOST)


def test_deals_go_to_the_actions_that_are_close():
    finish = raced([0.3, 0.32, 0])
    assert (finish.winners == 1).mean() > 0.9
    assert finish.deals[:, 2].max() < 2 * FIRST_DEALS < 100 < finish.deals[:, 0].mean() < MOST / 2
    assert raced([0.3, 0.3, 0]).deals.max() == MOST


def test_the_deals_overrule_the_policy_only_if_they_say_enough():
    assert (raced([0.3, 0.4, 0], logits=(0, -0.1, -0.2)).winners == 1).mean() > 0.95
    assert (raced([0.3, 0.301, 0], logits=(0, -0.5, -0.6)).winners == 0).mean() > 0.95


def test_a_decided_game_takes_no_time():
    assert (raced([0, 0, 0], stake=0.025).deals == FIRST_DEALS).all()


def test_valuing_more_actions_changes_no_choice():
    given = {"merits": [0.3, 0.305, 0.5], "racing": (True, True, False)}
    plain, valued = raced(**given), raced(**given, least=128)
    assert np.array_equal(plain.winners, valued.winners) and set(valued.winners) == {0, 1}
    assert valued.deals.min() >= 128 and valued.edges.max() == 0
