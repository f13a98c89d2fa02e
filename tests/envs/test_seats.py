"""A learner's seat and its opponents, as every single-seat environment has them."""

import numpy as np
import pytest

from zodiac_env import SIGNS, ZodiacError, load_agent
from zodiac_env.envs.seats import Seats
from zodiac_env.registry import make_game

SPIN_OUTER, SPIN_INNER, SPIN_SUN = 60, 61, 62


def seated(game="clash", games=200, options=None, opponent="random", **seating):
    seats = Seats(make_game(game, options or {}), games, opponent=opponent, **seating)
    seats.reset(seed=0)
    return seats


def always(action):
    return lambda observations, masks: np.full(len(masks), action)


def signs_by_place(seats):
    """(n, players) names: the learner's sign, then those of the seats after it."""
    places = (seats.seat[:, None] + np.arange(seats.game.players)) % seats.game.players
    return np.array(SIGNS)[np.take_along_axis(seats.batch.signs, places, axis=1)]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("clash", {"strategic": True}),
        ("clash", {"players": 4, "strategic": True}),
        ("astrocards", {"players": 3}),
    ],
    ids=["clash", "teams", "astrocards"],
)
def test_the_learner_sees_only_its_own_seat_and_is_on_turn_until_the_end(game, options):
    seats = seated(game, 30, options)
    batch, floats = seats.batch, seats.game.observation.floats
    assert set(seats.seat) == set(range(batch.players))
    while not batch.done.all():
        seats.step(batch.random_actions())
        assert (batch.done | (batch.seat == seats.seat)).all()
        assert np.array_equal(seats.observations(), floats(batch.observe(seats.seat)))


@pytest.mark.parametrize("reward", ["score", "outcome"])
def test_the_learners_rewards_sum_to_its_result(reward):
    options = {"players": 3, "rounds": 2, "subtract_leftovers": True, "reward": reward}
    seats = seated("astrocards", options=options)
    for _ in range(2):  # the second episode carries nothing over from the first
        total = 0
        while not seats.batch.done.all():
            total += seats.step(seats.batch.random_actions())
        scores = seats.batch.scores
        own = scores[np.arange(200), seats.seat]
        if reward == "score":
            assert np.array_equal(total, own)
        else:
            assert np.array_equal(np.sign(total), np.where(own == scores.max(axis=1), 1, -1))
        seats.reset()


def test_what_the_learner_gains_before_its_first_turn_comes_with_its_first_step():
    seats = seated("astrocards", 1, {"players": 2, "reward": "score"}, seat=1)
    seats.reset(options={"position": "hands=Tau4,Oct1/Oct2,ecliptic,southern seat=0"})
    total = 0
    while not seats.batch.done[0]:
        total += seats.step(seats.batch.random_actions())[0]
    assert total == seats.batch.scores[0, 1] > 0


def test_the_rules_decide_whether_the_learner_starts():
    seats = seated(sign="leo", options={"max_turns": 9})
    turns_left = seats.batch.observe()[:, seats.batch.observation_slices["turns_left"]]
    assert set(turns_left.ravel()) == {8, 9}


def test_sign_opponent_signs_and_seat():
    assert set(signs_by_place(seated(sign="LEO"))[:, 1]) == set(SIGNS)
    for game in ("clash", "astrocards"):
        seats = seated(game, sign="leo", opponent_signs=["aries", "leo"], seat=1)
        signs = signs_by_place(seats)
        assert (set(signs[:, 0]), set(signs[:, 1:].ravel())) == ({"leo"}, {"aries", "leo"})
        assert set(seats.seat) == {1}
    assert seated(games=2, backend="numpy").batch.backend == "numpy"
    assert set(seated(options={"signs": ("aries", "leo")}, sign="leo").seat) == {1}
    assert (seated("astrocards").batch.signs == -1).all()


def test_a_team_game_seats_four_different_signs():
    others = ["aries", "leo", "virgo", "libra"]
    signs = signs_by_place(seated(options={"players": 4}, sign="leo", opponent_signs=others))
    assert all(sorted(row) == sorted(others) and row[0] == "leo" for row in signs)


@pytest.mark.parametrize(
    "arguments",
    [
        {"options": {"players": 4}, "sign": "leo", "opponent_signs": ["leo", "aries", "virgo"]},
        {"options": {"signs": ("aries", "leo")}, "sign": "virgo"},
        {"options": {"signs": ("aries", "leo")}, "opponent_signs": ["aries"]},
        {"options": {"signs": ("aries", "leo"), "max_turns": 1, "least_experienced": 1}, "seat": 0},
        {"opponent_signs": []},
        {"opponent": []},
        {"game": "astrocards", "opponent": "search:0"},
    ],
    ids=str,
)
def test_a_seating_that_cannot_be_played_is_refused(arguments):
    with pytest.raises(ZodiacError):
        seated(games=2, **arguments)


def test_opponents_are_drawn_by_weight_and_change_only_at_a_games_next_start():
    def replies():
        """Which ring each opponent spins, while the learner spins the outer one."""
        before = seats.batch.raw["rings"].copy()
        for _ in range(2):
            seats.step(np.full(400, SPIN_OUTER))
        return (seats.batch.raw["rings"] != before)[:, 1:]

    seats = seated(games=400, opponent=always(SPIN_OUTER))
    seats.set_opponent([always(SPIN_INNER), always(SPIN_SUN), always(-1)], weights=[3, 1, 0])
    assert not replies().any()
    seats.reset(np.arange(400) >= 100)
    spun = replies()
    assert not spun[:100].any()
    assert spun[100:].mean(axis=0) == pytest.approx([0.75, 0.25], abs=0.08)


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], "12", [1, "x"]])
def test_bad_weights_are_refused_and_the_opponent_stays(weights):
    seats = seated(games=2)
    with pytest.raises(ZodiacError, match="weights"):
        seats.set_opponent(["random", "greedy"], weights)
    assert [agent.name for agent in seats.opponents] == ["random"]


def test_an_opponents_illegal_action_is_an_error_and_not_the_learners_forfeit():
    with pytest.raises(ZodiacError):
        seated(opponent=always(-1))


def test_one_seed_repeats_the_games_whatever_the_opponent_has_played_before():
    opponent = load_agent("random", seed=None)
    one, other = (seated("astrocards", 8, opponent=opponent) for _ in range(2))
    for _ in range(10):
        actions = one.masks().argmax(axis=1)
        one.step(actions)
        other.step(actions)
    assert np.array_equal(one.batch.state(), other.batch.state())
