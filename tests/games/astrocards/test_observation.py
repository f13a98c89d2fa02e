"""Observations hold what the referee says a seat may know, and nothing of other hands."""

import math
import random

import numpy as np
import pytest

from tests.games.astrocards.refereed import dealt_alike
from tests.games.astrocards.table import Table, cards_in_play, dealt, hands_of, position
from tests.games.contracts import BACKENDS, games_in_progress, one_hot, parts, play_beside_referees
from tests.reference.astrocards import GROUPS, SET_OF_SIGN
from zodiac_env import ParseError, astrocards_v0, make_batch


def card_planes(referee, value):
    return [value(f"{name}{number}") for number in (1, 2, 3, 4) for name in referee.group_of]


def padded(values, size, filler=0):
    return [*values, *[filler] * (size - len(values))]


def plain_observation(referee, seat):
    """All but `openings` and `resume`, which the referee keeps only as its place in its story."""
    seats = referee.round_the_table(seat)
    others, points = seats[1:], referee.points[referee.round]
    top = max(abs(value) for table in referee.points for value in table.values())
    unfinished = referee.sets_showing(0, 1, 2, 3)
    leads = [(referee.scores[seat] - referee.scores[other]) * 8 / top for other in others]
    return {
        "hand": card_planes(referee, lambda card: int(card in referee.hands[seat])),
        "table": card_planes(referee, lambda card: int(card in referee.table)),
        "lacks_indicator": padded([int(g in referee.lacks[o]) for o in others for g in GROUPS], 20),
        "on_turn": one_hot(referee.seat, padded(seats, 6, None)),
        "options": [
            referee.score_openings,
            referee.subtract_leftovers,
            referee.reward == "score",
            "Oph" in referee.group_of,
        ],
        "values": card_planes(referee, lambda card: round(128 + 127 * points[card] / top)),
        "voids": [
            sum(16 >> k for k, other in enumerate(others) if f"{name}1" in referee.lacks[other])
            * (name in unfinished)
            for name in referee.group_of
        ],
        "doubled": [
            sum(32 >> k for k, each in enumerate(seats) if referee.own_sets[each] == name)
            for name in SET_OF_SIGN.values()
        ],
        "indicators": [referee.hands[seat].count(group) for group in GROUPS],
        "indicators_played": [referee.indicators_played.count(group) for group in GROUPS],
        "hand_sizes": padded([len(referee.hands[each]) for each in seats], 6),
        "leads": padded([min(255, max(0, math.floor(lead + 128.5))) for lead in leads], 5, 128),
        "starter": [seats.index(referee.round * referee.direction % referee.players)],
        "players": [referee.players],
        "rounds_left": [len(referee.deals) - 1 - referee.round],
        "top_value": [round(8 * math.log2(1 + top))],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"players": 2, "reward": "score", "signs": ("leo", "leo"), "score_openings": True},
        {"players": 4, "ophiuchus": True, "scoring": "brightness", "subtract_leftovers": True},
        {
            "players": 6,
            "rounds": 2,
            "clockwise": False,
            "values": [
                {"white": -7, "blue": 0, "red": 3, "yellow": 11},
                {"white": 1, "blue": 37, "red": 2, "yellow": 3},
            ],
            "signs": ("aries", "cancer", "scorpio", "sagittarius", "aquarius", "pisces"),
        },
    ],
    ids=["two", "four", "six"],
)
def test_every_slice_of_every_seats_observation(options):
    rng = random.Random(0)
    [batch], referees = dealt_alike(rng, 6, ["numba"], **options)
    lit = set()

    def compare(index, referee):
        if not referee.done:
            seat = rng.randrange(batch.players)
            seen = parts(batch, batch.observe(seat)[index])
            del seen["openings"], seen["resume"]
            assert seen == plain_observation(referee, seat), batch.position(index)
            lit.update(name for name, values in seen.items() if any(values))

    play_beside_referees([batch], referees, rng.choice, compare)
    assert {"voids", "lacks_indicator"} <= lit


def test_openings_still_to_come_and_whose_turn_follows_them():
    def seen(table, seat):
        slices = parts(table.batch, table.batch.observe(seat)[0])
        return slices["openings"] + slices["resume"]

    table = dealt("", "", "")
    assert seen(table, 0) == [3, 0]
    assert seen(table.play_any(), 1) == [2, 2]
    assert seen(table.play_any().play_any(), 1) == [0, 0]

    table = position("Tau4 Oct1", "Oct2 southern", "Oct3 Oct4 ecliptic").play("add Tau4")
    assert table.seat == 2
    assert seen(table, 2) == [1, 2]


def test_large_leads_and_many_rounds_are_clipped_and_not_wrapped():
    start = {"position": "hands=Tau3/Tau4,ecliptic scores=999999999,0"}
    batch = Table(2, start, rounds=1000).batch
    ahead, behind = (parts(batch, batch.observe(seat)[0]) for seat in (0, 1))
    assert (ahead["leads"][0], behind["leads"][0], ahead["rounds_left"]) == (255, 0, [255])


def test_the_full_view_holds_every_hand_and_seat_0s_observation():
    batch = games_in_progress("astrocards", 6, 60, players=5)
    ids = [card.id for number in range(4) for card in cards_in_play()[number::4]]
    for index, full in enumerate(batch.state()):
        hands = [*hands_of(batch, index), []]
        assert full[:600].tolist() == [card in hand for hand in hands for card in ids]
        assert full[600:-24].tolist() == batch.observe(0)[index].tolist()
        assert full[-24:].tolist() == [hand.count(group) for hand in hands for group in GROUPS]


def exchanges(batch, seat, rng):
    """Positions in which two other hands have exchanged a card, as the public facts allow."""
    for index in range(len(batch)):
        text, hands = batch.position(index), hands_of(batch, index)
        one, other = rng.sample([each for each in range(batch.players) if each != seat], 2)
        given, taken = (rng.randrange(len(hands[each])) for each in (one, other))
        if hands[one][given] != hands[other][taken]:
            hands[one][given], hands[other][taken] = hands[other][taken], hands[one][given]
            exchanged = f"hands={'/'.join(map(','.join, hands))} {text.partition(' ')[2]}"
            try:
                make_batch("astrocards", 1, players=batch.players).reset(
                    options={"position": exchanged}
                )
            except ParseError:
                continue
            yield text, exchanged


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("players", [3, 4, 6])
def test_cards_exchanged_between_other_hands_change_nothing_that_a_seat_gets(players, backend):
    rng = random.Random(players)
    batch = games_in_progress("astrocards", 12, 70, players=players)
    env = astrocards_v0.env(players=players, backend=backend, render_mode="ansi")

    def given(seat, text):
        env.reset(seed=0, options={"position": text})
        agent = f"player_{seat}"
        seen = {key: array.tolist() for key, array in env.observe(agent).items()}
        return seen, env.infos[agent], env.render(agent), env.state()

    cases = [(seat, pair) for seat in range(players) for pair in exchanges(batch, seat, rng)]
    assert len(cases) > 5 * players
    for seat, pair in cases:
        (*before, full_before), (*after, full_after) = (given(seat, text) for text in pair)
        assert before == after
        assert not np.array_equal(full_before, full_after)
