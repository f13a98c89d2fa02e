"""Both back ends play whole random games beside the referee."""

import random

import numpy as np
import pytest

from tests.games.astrocards.refereed import dealt_alike
from tests.games.astrocards.table import cards_in_play, hands_of
from tests.games.contracts import BACKENDS, assert_same_games, play_beside_referees
from tests.reference.astrocards import whole_deck
from zodiac_env import make_batch

ODD_VALUES = {"white": 1, "blue": 300, "red": 0, "yellow": 17}
VARIANTS = {
    "default": {"players": 4},
    "two": {"players": 2, "reward": "score", "subtract_leftovers": True, "signs": ("leo", "leo")},
    "three": {
        "players": 3,
        "rounds": 2,
        "clockwise": False,
        "first_player": 1,
        "values": [ODD_VALUES, {"white": 4, "blue": 3, "red": 2, "yellow": 1}],
        "subtract_leftovers": True,
        "reward": "score",
    },
    "four": {"players": 4, "ophiuchus": True, "scoring": "brightness", "score_openings": True},
    "five": {"players": 5, "rounds": 2, "scoring": lambda card: int(card.id == "Tau1")},
    "six": {
        "players": 6,
        "first_player": 5,
        "clockwise": False,
        "ophiuchus": True,
        "values": ODD_VALUES,
        "score_openings": True,
        "subtract_leftovers": True,
        "signs": ("aries", "cancer", "scorpio", "sagittarius", "aquarius", "pisces"),
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
def test_given_deals(name):
    rng = random.Random(name)
    batches, referees = dealt_alike(rng, 8, BACKENDS, **VARIANTS[name])
    engine = batches[0]

    def compare(index, referee):
        assert engine.scores[index].tolist() == referee.scores
        if not referee.done:
            assert hands_of(engine, index) == [sorted(hand) for hand in referee.hands]

    played = play_beside_referees(batches, referees, rng.choice, compare)
    assert {len(action.split()) - 1 for action in played} == {1, 2, 3}


def test_the_back_ends_shuffle_alike():
    one, other = (make_batch("astrocards", 16, 3, each, players=3, rounds=2) for each in BACKENDS)
    assert len({one.position(index) for index in range(16)}) == 16
    while not one.done.all():
        assert_same_games(one, other)
        actions = one.random_actions()
        one.step(actions)
        other.step(actions)
    assert_same_games(one, other, every_seat=True)


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_every_round_ends_within_100_steps_with_an_empty_hand(players):
    batch = make_batch("astrocards", 2000, seed=players, players=players)
    for _ in range(100):
        batch.step(batch.random_actions())
    assert batch.done.all()
    assert not batch.truncated.any()
    assert all([] in hands_of(batch, index) for index in range(20))


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_cards_are_conserved(players):
    cards = cards_in_play()
    batch = make_batch("astrocards", 1, seed=players, players=players)
    laid = []
    while not batch.done[0]:
        claimed = [
            card.group
            for card in cards[::4]
            if all(f"{card.constellation}{k}" in laid for k in (1, 2, 3, 4))
        ]
        held = [card for hand in hands_of(batch) for card in hand]
        assert sorted(held + laid + claimed) == sorted(whole_deck(cards))
        actions = batch.random_actions()
        laid += batch.action_to_string(actions[0]).split()[1:]
        batch.step(actions)


def test_score_rewards_add_up_to_the_scores():
    batch = make_batch("astrocards", 200, 0, rounds=3, reward="score", subtract_leftovers=True)
    paid = np.zeros((200, 4))
    while not batch.done.all():
        batch.step(batch.random_actions())
        paid += batch.rewards
    assert np.array_equal(paid, batch.scores)
    assert paid.any(axis=1).all()
