"""`reset(options={"signs": ...})`, in a batch and in every environment."""

import gymnasium
import numpy as np
import pytest

from zodiac_env import SIGNS, ZodiacError, load_record, make_batch, make_sb3_env
from zodiac_env.envs.aec import TurnEnv

pytestmark = pytest.mark.filterwarnings("error")
each_game = pytest.mark.parametrize("game", ["clash", "astrocards"])
PAIRS = [("leo", "virgo"), ("aries", "leo")]


def signs_of(batch):
    return [tuple(SIGNS[sign] for sign in row) for row in batch.signs]


@each_game
@pytest.mark.parametrize("backend", ["numba", "numpy"])
def test_a_batch_plays_as_one_made_with_those_signs(game, backend):
    batch = make_batch(game, 2, backend=backend, players=2)
    batch.reset(seed=5, options={"signs": PAIRS})
    made = [make_batch(game, 2, seed=5, backend=backend, signs=signs) for signs in PAIRS]
    for _ in range(8):
        for row, twin in enumerate(made):
            assert batch.position(row) == twin.position(row)
            assert np.array_equal(batch.observe()[row], twin.observe()[row])
        for each in (batch, *made):
            each.step(each.action_mask().argmax(axis=1))


@each_game
def test_one_set_serves_all_the_selected_games_until_their_next_reset(game):
    batch = make_batch(game, 3, signs=("libra", "cancer"))
    batch.reset(np.array([True, False, True]), options={"signs": ["LEO", "virgo"]})
    assert signs_of(batch) == [PAIRS[0], ("libra", "cancer"), PAIRS[0]]
    batch.reset(options=[None, {"signs": PAIRS[1]}, None])
    assert signs_of(batch) == [("libra", "cancer"), PAIRS[1], ("libra", "cancer")]


def test_signs_go_with_rings_or_hands_but_not_with_a_position():
    batch = make_batch("clash", 1)
    batch.reset(options={"signs": ("leo", "pisces"), "rings": (3, 0, 5)})
    assert batch.position().startswith("signs=leo,pisces rings=3,0,5")
    with pytest.raises(ZodiacError, match="only one of signs and position"):
        batch.reset(options={"signs": PAIRS[0], "position": batch.position()})

    dealt, batch = (make_batch("astrocards", 1, seed, players=2) for seed in (0, 1))
    hands = [dealt.game.cards.hand(dealt.raw[0], seat) for seat in range(2)]
    batch.reset(options={"signs": PAIRS[0], "hands": hands})
    assert signs_of(batch) == PAIRS[:1] and np.array_equal(batch.raw["hands"], dealt.raw["hands"])


@pytest.mark.parametrize(
    ("game", "options", "signs", "message"),
    [
        ("clash", {}, "leo", "must be a list"),
        ("clash", {}, [PAIRS[0], ("leo", "picses")], "Did you mean 'pisces'"),
        ("clash", {}, [*PAIRS, PAIRS[0]], "3 entries for 2 games"),
        ("clash", {"mirror_matches": False}, ("leo", "leo"), "only one seat may play leo"),
        ("clash", {"players": 4}, ("aries", "leo", "leo", "virgo"), "only one seat may play leo"),
        ("astrocards", {}, PAIRS, "each of 4 players, not 2"),
    ],
)
def test_bad_signs_are_refused_and_change_no_game(game, options, signs, message):
    batch = make_batch(game, 2, **options)
    before = batch.raw.tobytes()
    with pytest.raises(ZodiacError, match=message):
        batch.reset(seed=1, options={"signs": signs})
    assert batch.raw.tobytes() == before


@each_game
def test_the_aec_env_takes_them_and_its_record_keeps_them(game, tmp_path):
    env = TurnEnv(game, players=2)
    env.reset(seed=0, options={"signs": PAIRS[1]})
    for _ in range(12):
        env.step(env.last()[0]["action_mask"].argmax())
    assert signs_of(env.batch) == PAIRS[1:]
    env.record().save(tmp_path / "game.txt")
    assert "aries" in (tmp_path / "game.txt").read_text()
    assert load_record(tmp_path / "game.txt") == env.record()


@each_game
@pytest.mark.parametrize("made_with", [{"players": 2}, {"signs": ("libra", "leo")}], ids=str)
def test_a_learner_takes_the_seat_that_has_its_sign(game, made_with):
    name, options = f"zodiac/{game.title()}-v0", {"sign": "leo", "opponent": "random", **made_with}
    env = gymnasium.make(name, **options).unwrapped
    for seat, signs in enumerate(PAIRS):
        assert env.reset(options={"signs": signs})[1]["seat"] == seat
        assert signs_of(env.batch) == [signs]

    envs = gymnasium.make_vec(name, 2, **options)
    assert envs.reset(options={"signs": PAIRS})[1]["seat"].tolist() == [0, 1]
    assert signs_of(envs.batch) == PAIRS

    native = make_sb3_env(game, 2, **options)
    native.set_options([{"signs": signs} for signs in PAIRS])
    native.reset()
    assert signs_of(native.seats.batch) == PAIRS and native.seats.seat.tolist() == [0, 1]


@pytest.mark.parametrize("seating", [{"sign": "pisces"}, {"sign": "leo", "seat": 0}], ids=str)
def test_signs_that_leave_the_learner_without_its_own_are_refused(seating):
    envs = gymnasium.make_vec("zodiac/Clash-v0", 2, opponent="random", **seating)
    envs.reset(seed=0)
    before = envs.batch.raw.tobytes()
    with pytest.raises(ZodiacError, match=f"cannot have sign {seating['sign']}"):
        envs.reset(options={"signs": PAIRS})
    assert envs.batch.raw.tobytes() == before
