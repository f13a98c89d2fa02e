"""Whatever a batch is passed, it plays or raises our own error, and compiled code is safe."""

import contextlib
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tests.games.contracts import BACKENDS, FUZZ, assert_same_games, games_in_progress
from zodiac_env import IllegalActionError, ZodiacError, make_batch
from zodiac_env.registry import GAMES, game_class

SIZE = 3
ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 7)
    | st.integers()
    | st.floats()
    | st.sampled_from(["leo", "outer", "red", "Tau1", "score", "brightness", "", "\0"])
    | arrays.arrays(arrays.scalar_dtypes(), st.sampled_from([(), (0,), (SIZE,), (SIZE, 1)])),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["outer", "red", "csv", "rings", 3]), inner, max_size=2)
    ),
    max_leaves=5,
)


@pytest.fixture(
    scope="module", params=[(game, backend) for game in GAMES for backend in BACKENDS], ids="-".join
)
def shared(request):
    game, backend = request.param
    return games_in_progress(game, SIZE, 9, backend)


@pytest.fixture
def batch(shared):
    """Fails the test if any game has changed."""
    copy = shared.take(slice(None))
    yield copy
    assert_same_games(copy, shared)


@pytest.mark.parametrize("action", [-1, -(2**63), 320, 2**32 + 60, 2**63 - 1])
def test_an_id_out_of_range_is_named_with_its_game(batch, action):
    actions = batch.random_actions()
    actions[2] = action
    with pytest.raises(IllegalActionError, match=f"game 2: action {action} is out of range"):
        batch.step(actions)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda legal: legal.astype(float),
        lambda legal: legal * np.nan,
        lambda legal: legal > 0,
        lambda legal: legal.astype(str),
        lambda legal: legal[:2],
        lambda legal: np.tile(legal, 2),
        lambda legal: legal[:, None],
        lambda legal: legal[0],
        lambda legal: [*legal[:2].tolist(), 2**70],
        lambda legal: [*legal[:2].tolist(), [1, 2]],
        lambda legal: legal.astype(np.uint64) + np.uint64(2**63),
        lambda legal: None,
    ],
)
def test_actions_of_a_wrong_type_or_shape_are_refused(batch, spoil):
    with pytest.raises(IllegalActionError):
        batch.step(spoil(batch.random_actions()))


@pytest.mark.parametrize(
    "recast",
    [
        lambda legal: legal.tolist(),
        lambda legal: legal.astype(np.uint16),
        lambda legal: legal.astype(">i8"),
        lambda legal: legal.repeat(2)[::2],
        lambda legal: np.frombuffer(legal.tobytes(), np.int64),
    ],
    ids=["list", "narrow", "big-endian", "strided", "read-only"],
)
def test_any_array_of_integers_plays_alike(shared, recast):
    one, other = shared.take(slice(None)), shared.take(slice(None))
    actions = one.random_actions()
    one.step(actions)
    other.step(recast(actions))
    assert_same_games(one, other)


@pytest.mark.parametrize("chosen", [[True], [1, 0, 1], np.ones((SIZE, 1), bool), True, "all"])
def test_a_selection_is_a_boolean_for_each_game(batch, chosen):
    with pytest.raises(ZodiacError, match="3 booleans"):
        batch.step(batch.random_actions(), where=chosen)
    with pytest.raises(ZodiacError, match="3 booleans"):
        batch.reset(chosen)


@pytest.mark.parametrize("seat", [-1, 6, 256, 2**70, 0.0, np.nan, True, [0, 1], [0, 0, 9], "0"])
def test_a_seat_must_be_at_the_table(batch, seat):
    for call in (batch.observe, batch.determinize):
        with pytest.raises(ZodiacError, match="seat must be"):
            call(seat)


def test_out_must_fit_exactly(batch):
    for read in (batch.observe, batch.action_mask):
        right = read()
        frozen = right.copy()
        frozen.flags.writeable = False
        strided = right.repeat(2, axis=1)[:, ::2]
        for out in (right[:2], right.ravel(), right.astype(float), strided, frozen, right.tolist()):
            with pytest.raises(ZodiacError, match="out must be"):
                read(out=out)


@pytest.mark.parametrize("indices", [[3], [-1], [2**70], [0.0], [[0]], [], [True], None])
def test_indices_must_name_games(batch, indices):
    with pytest.raises(ZodiacError):
        batch.take(indices)
    with pytest.raises(ZodiacError):
        batch.put(indices, batch.take([1]))


def test_put_needs_the_same_game_with_the_same_options(batch):
    others = [make_batch("clash", 1, players=4), make_batch("astrocards", 1, rounds=2), "batch"]
    for other in others:
        with pytest.raises(ZodiacError, match="same game with the same options"):
            batch.put([0], other)


def test_a_reset_that_fails_in_one_game_changes_none(batch):
    good = batch.position(1)
    with pytest.raises(ZodiacError):
        batch.reset(seed=1, options={"position": [good, good, "nonsense"]})
    with pytest.raises(ZodiacError, match="2 entries for 3 games"):
        batch.reset(options=[{}, {}])


@pytest.mark.parametrize(
    ("game", "arguments", "message"),
    [
        ("clahs", {}, "Did you mean 'clash'"),
        ("clash", {"n": 0}, "number of games"),
        ("clash", {"n": 2**24 + 1}, "16,777,216"),
        ("clash", {"n": 10**30}, "16,777,216"),
        ("clash", {"seed": -1}, "seed"),
        ("clash", {"seed": 0.5}, "seed"),
        ("clash", {"seed": np.timedelta64(1, "D")}, "seed"),
        ("astrocards", {"values": {"red": np.timedelta64(1, "D")}}, "red"),
        ("clash", {"backend": "numbaa"}, "Did you mean 'numba'"),
        ("clash", {"thread": 2}, "Did you mean 'threads'"),
        ("clash", {"stratgic": True}, "Did you mean 'strategic'"),
        ("clash", {"rings": (0, 0, 0)}, "goes to reset"),
        ("clash", {"strategic": "no"}, "True or False"),
        ("clash", {"signs": ("leo", "picses")}, "Did you mean 'pisces'.*aries, taurus"),
        ("clash", {"signs": "leo"}, "must be a list"),
        ("clash", {"max_turns": 10**10}, "1,000,000,000"),
        ("astrocards", {"rounds": 1001}, "1,000"),
        ("astrocards", {"values": {"red": np.nan}}, "red"),
        ("astrocards", {"values": {"red": 1e7}}, "1,000,000"),
    ],
)
def test_a_bad_option_or_one_past_its_limit_is_refused(game, arguments, message):
    with pytest.raises(ZodiacError, match=message):
        make_batch(game, **{"n": 1, **arguments})


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@FUZZ
@given(data=st.data())
def test_any_constructor_option_gives_a_game_or_our_own_error(game, data):
    name = data.draw(st.sampled_from([*game_class(game).option_names(), "seed", "backend"]))
    with contextlib.suppress(ZodiacError):
        assert make_batch(game, 1, **{name: data.draw(ANYTHING)}).action_mask().any()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@FUZZ
@given(value=ANYTHING)
def test_any_argument_is_taken_or_gives_our_own_error(game, value):
    batch = make_batch(game, SIZE, seed=0)
    calls = [
        batch.step,
        batch.observe,
        batch.action_mask,
        batch.reset,
        batch.take,
        batch.determinize,
        batch.position,
        batch.action_to_string,
        batch.string_to_action,
        lambda value: batch.step(batch.random_actions(), value),
        lambda value: batch.put(value, batch),
        lambda value: batch.reset(seed=value),
        lambda value: batch.reset(options=value),
        *(
            lambda value, key=key: batch.reset(options={key: value})
            for key in batch.game.start_options
        ),
    ]
    for call in calls:
        with contextlib.suppress(ZodiacError), warnings.catch_warnings(action="ignore"):
            call(value)
    assert batch.action_mask().any(axis=1).all()
