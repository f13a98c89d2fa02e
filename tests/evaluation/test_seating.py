import numpy as np
import pytest

from zodiac_env import SIGNS, ZodiacError
from zodiac_env.evaluation.seating import lend_partners, seat_agents
from zodiac_env.registry import make_game

LEO, VIRGO = SIGNS.index("leo"), SIGNS.index("virgo")


def seated(own, theirs, name="clash", **options):
    game = make_game(name, options)
    return lend_partners(game, seat_agents(game, own, theirs, 200, 0), own, theirs)


def test_agents_for_any_sign_trade_places_at_the_same_table():
    seating = seated(SIGNS, SIGNS)
    assert seating.swaps_signs and (seating.signs[0] == seating.signs[1]).all()
    assert (seating.agent_plays[0] == ~seating.agent_plays[1]).all()
    assert len(np.unique(seating.signs[0, :, 0])) == 12


def test_a_one_sign_agent_takes_its_sign_along_and_meets_every_sign():
    seating = seated(("leo",), SIGNS)
    assert not seating.swaps_signs and (seating.signs[seating.agent_plays] == LEO).all()
    assert (seating.signs[0, :, 1] == seating.signs[1, :, 0]).all()
    assert len(np.unique(seating.signs[0, :, 1])) == 12


@pytest.mark.parametrize("options", [{}, {"signs": ("pisces", "aries", "leo", "virgo")}])
def test_in_teams_two_one_sign_agents_each_hold_their_own(options):
    seating = seated(("leo",), ("virgo",), players=4, **options)
    assert all(len(set(table)) == 4 for table in seating.signs.reshape(-1, 4).tolist())
    for side in range(2):
        assert (seating.signs[side, :, side : side + 2] == [LEO, VIRGO]).all()
        assert (seating.agent_plays[side] == (np.arange(4) % 2 == side)).all()


def test_a_partners_seat_goes_to_the_agent_that_can_play_it():
    seating = seated(("leo",), SIGNS, players=4)
    assert (seating.agent_plays == (seating.signs == LEO)).all()
    assert (seated(SIGNS, SIGNS, players=4).agent_plays.sum(axis=2) == 2).all()


def test_astrocards_has_signs_only_for_an_agent_that_needs_them():
    assert (seated(SIGNS, SIGNS, "astrocards").signs == -1).all()
    seating = seated(("leo",), SIGNS, "astrocards", players=5)
    assert (seating.signs >= 0).all() and (seating.signs[seating.agent_plays] == LEO).all()
    assert (seating.agent_plays[:, 0] == np.eye(5)).all()


def test_signs_that_cannot_be_seated_are_refused():
    with pytest.raises(ZodiacError, match="aries, virgo do not suit an agent that plays leo"):
        seated(("leo",), SIGNS, signs=("aries", "virgo"))
    with pytest.raises(ZodiacError, match="both agents play only leo"):
        seated(("leo",), ("leo",), players=4)
