"""Hidden hands drawn afresh fit all that a seat has seen, and nothing that it has not."""

import random

import numpy as np
import pytest

from tests.games.astrocards.refereed import dealt_alike
from tests.games.astrocards.table import Table, deal, hands_of
from tests.games.contracts import legal_ids
from zodiac_env import make_batch


def play_a_step(rng, batch, referees):
    actions = np.zeros(len(batch), np.int64)
    for index, referee in enumerate(referees):
        if not referee.done:
            text = rng.choice(referee.legal())
            actions[index] = batch.string_to_action(text, index)
            referee.play(text)
    batch.step(actions)


def assert_fits(hands, referee, seat):
    assert hands[seat] == sorted(referee.hands[seat])
    assert list(map(len, hands)) == list(map(len, referee.hands))
    assert sorted(c for h in hands for c in h) == sorted(c for h in referee.hands for c in h)
    for hand, lacks in zip(hands, referee.lacks, strict=True):
        assert not lacks.intersection(hand)


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 4, 6])
def test_it_keeps_own_hand_sizes_skips_and_passed_over_indicators(players):
    rng = random.Random(players)
    [batch], referees = dealt_alike(rng, 8, ["numba"], players, rounds=2, clockwise=players != 4)
    proofs, step = set(), 0
    while not batch.done.all():
        seat, step = step % players, step + 1
        copy = batch.determinize(seat, seed=step)
        assert np.array_equal(copy.observe(seat), batch.observe(seat))
        assert np.array_equal(copy.seat, batch.seat)
        assert np.array_equal(copy.scores, batch.scores)
        assert np.array_equal(copy.action_mask().any(axis=1), ~batch.done)
        for index, referee in enumerate(referees):
            if not referee.done:
                assert_fits(hands_of(copy, index), referee, seat)
                proofs.update(*referee.lacks)
        play_a_step(rng, batch, referees)
    assert {"Tau1", "ecliptic"} <= proofs


def test_the_seat_on_turn_keeps_its_legal_actions_and_the_original_is_untouched():
    batch = make_batch("astrocards", 1, seed=0)
    for _ in range(30):
        batch.step(batch.random_actions())
    before = batch.position()
    copy = batch.determinize(seed=1)
    assert legal_ids(copy) == legal_ids(batch)
    assert batch.position() == before != copy.position()


def test_a_hidden_card_can_turn_up_in_any_other_hand():
    batch = Table(4, {"hands": deal("", "Tau1", "", "")}).batch
    copies = [batch.determinize(0, seed) for seed in range(300)]
    holders = [next(s for s, hand in enumerate(hands_of(c)) if "Tau1" in hand) for c in copies]
    counts = np.bincount(holders, minlength=4)
    assert counts[0] == 0
    assert counts[1:].min() > 70  # 100 expected, with a standard deviation of 8


@pytest.mark.parametrize("steps", [0, 20, 55])
def test_it_does_not_depend_on_the_true_hidden_hands(steps):
    batch = make_batch("astrocards", 64, seed=0)
    for _ in range(steps):
        batch.step(batch.random_actions())
    batch = batch.take(~batch.done)
    lookalike = batch.determinize(2, seed=1)
    assert not np.array_equal(lookalike.state(), batch.state())
    assert np.array_equal(lookalike.determinize(2, 7).state(), batch.determinize(2, 7).state())


@pytest.mark.parametrize("given", [True, False], ids=["given", "shuffled"])
def test_it_does_not_know_the_deals_of_later_rounds(given):
    def second_round(seed, later):
        hands = deal("", "")
        batch = make_batch("astrocards", 1, players=2, rounds=2)
        batch.reset(seed=seed, options={"deals": [hands, later]} if given else {"hands": hands})
        copy = batch.determinize(0, seed=9)
        while True:
            copy.step(copy.action_mask().argmax(axis=1))
            if sum(map(len, hands_of(copy))) == 125:
                return hands_of(copy)

    assert second_round(1, deal("Tau1", "Leo1")) == second_round(2, deal("Leo1", "Tau1"))
