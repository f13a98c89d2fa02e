"""The batch's contract, for every game and back end."""

import copy
import pickle

import numpy as np
import pytest

from tests.games.contracts import BACKENDS, assert_same_games, games_in_progress
from zodiac_env import SIGNS, make_batch

# Options under which games end within SOME_STEPS random steps.
SHORT = {"clash": {"max_turns": 12}, "astrocards": {"players": 6, "reward": "score"}}
SOME_STEPS = 110

pytestmark = pytest.mark.parametrize("game", SHORT)
on_both_backends = pytest.mark.parametrize("backend", BACKENDS)


def short_games(game, count, seed=0, backend="numba"):
    return make_batch(game, count, seed, backend, **SHORT[game])


def positions(batch):
    return [batch.position(index) for index in range(len(batch))]


def history(batch, games):
    """All that the first `games` games show in random play over more than one episode."""
    shown = []
    for _ in range(SOME_STEPS):
        actions = batch.random_actions()
        batch.step(actions)
        columns = (actions, batch.observe(), batch.action_mask(), batch.rewards, batch.done)
        shown.append(np.column_stack(columns)[:games])
        batch.reset(batch.done)
    assert np.array(shown)[..., -1].any(axis=0).all()
    return np.array(shown)


def finished(batch):
    while not batch.done.all():
        batch.step(batch.random_actions())
    return batch


@on_both_backends
def test_shapes_and_types(game, backend):
    batch = short_games(game, 5, backend=backend)
    size = sum(part.stop - part.start for part in batch.observation_slices.values())
    for array, shape, dtype in [
        (batch.observe(), (5, size), np.uint8),
        (batch.action_mask(), (5, batch.game.actions), bool),
        (batch.random_actions(), (5,), np.int64),
        (batch.seat, (5,), np.int64),
        (batch.done, (5,), bool),
        (batch.truncated, (5,), bool),
        (batch.rewards, (5, batch.players), np.float32),
        (batch.signs, (5, batch.players), np.int64),
    ]:
        assert (array.shape, array.dtype) == (shape, dtype)
    assert batch.game.actions <= 320


@pytest.mark.slow
def test_a_game_depends_on_neither_the_size_of_the_batch_nor_the_back_end(game):
    expected = history(short_games(game, 3), 3)
    assert np.array_equal(history(short_games(game, 70), 3), expected)
    assert np.array_equal(history(short_games(game, 5, backend="numpy"), 3), expected)
    assert not np.array_equal(history(short_games(game, 3, seed=1), 3), expected)


def test_a_game_does_not_depend_on_when_the_others_are_reset(game):
    one, other = short_games(game, 2), short_games(game, 2)
    for _ in range(3):
        other.reset(np.array([True, False]))
    one.reset()
    other.reset()
    assert one.position(1) == other.position(1)
    assert one.position(0) != other.position(0)


def test_a_seeded_reset_forgets_the_past(game):
    used, fresh = finished(short_games(game, 4, seed=1)), short_games(game, 4, seed=2)
    used.reset(seed=2)
    assert np.array_equal(history(used, 4), history(fresh, 4))


def test_games_differ_from_each_other_between_episodes_and_without_a_seed(game):
    batch = short_games(game, 8)
    first = positions(batch)
    batch.reset()
    unseeded = [positions(short_games(game, 8, seed=None)) for _ in range(2)]
    assert len({*first, *positions(batch)}) == 16
    assert unseeded[0] != unseeded[1]


def test_random_actions_are_uniform_over_the_legal_ones(game):
    copies = games_in_progress(game, 9, 14).take(np.full(20_000, 8))
    legal = copies.action_mask()[0]
    counts = np.bincount(copies.random_actions(), minlength=len(legal))
    expected = len(copies) / legal.sum()
    assert legal.sum() > 2
    assert not counts[~legal].any()
    assert np.abs(counts[legal] - expected).max() < 5 * expected**0.5


@on_both_backends
def test_an_unselected_game_ignores_its_action_and_earns_nothing(game, backend):
    batch = games_in_progress(game, 8, 20, backend, **SHORT[game])
    batch.step(batch.random_actions())
    before, where = positions(batch), np.arange(len(batch)) % 2 == 0
    batch.step(np.where(where, batch.random_actions(), -7), where=where)
    changed = [old != new for old, new in zip(before, positions(batch), strict=True)]
    assert changed == where.tolist()
    assert not batch.rewards[~where].any()


@on_both_backends
def test_a_finished_game_ignores_its_action_earns_nothing_and_offers_nothing(game, backend):
    batch = short_games(game, 4, backend=backend)
    batch.put(slice(None), finished(short_games(game, 4)))
    before = positions(batch)
    batch.step([-1, 0, 60, 2**62])
    assert positions(batch) == before
    assert batch.done.all()
    assert not batch.rewards.any()
    assert not batch.action_mask().any()


@on_both_backends
def test_reset_starts_only_the_selected_games_and_clears_their_rewards(game, backend):
    batch = make_batch(game, 200, seed=0)
    while not batch.rewards.any():
        batch.step(batch.random_actions())
    row = batch.rewards.any(axis=1).argmax()
    pair = make_batch(game, 2, backend=backend)
    pair.put([0, 1], batch.take([row, row]))
    pair.reset([True, False])
    assert pair.done.tolist() == [False, True]
    assert pair.rewards.any(axis=1).tolist() == [False, True]
    assert pair.position(1) == batch.position(row)


@on_both_backends
def test_reset_options_may_differ_by_game(game, backend):
    texts = positions(games_in_progress(game, 3, 9))
    batch = make_batch(game, 3, backend=backend)
    for options in ([{"position": text} for text in texts], {"position": texts}):
        batch.reset()
        batch.reset(options=options)
        assert positions(batch) == texts
    batch.reset([True, False, True], options={"position": [texts[2], texts[0]]})
    assert positions(batch) == texts[::-1]


@on_both_backends
def test_observe_takes_one_seat_or_a_seat_for_each_game(game, backend):
    batch = games_in_progress(game, 12, 15, backend, players=4)
    by_seat = np.array([batch.observe(seat) for seat in range(4)])
    rows = np.arange(len(batch))
    assert np.array_equal(batch.observe(), by_seat[batch.seat, rows])
    assert np.array_equal(batch.observe(rows % 4), by_seat[rows % 4, rows])
    assert (by_seat[0] != by_seat[1]).any(axis=1).all()


@on_both_backends
def test_out_is_filled_completely_and_nothing_beyond_it(game, backend):
    batch = games_in_progress(game, 5, 20, backend)
    for read in (batch.observe, batch.action_mask):
        expected = read()
        fenced = np.full((len(batch) + 2, expected.shape[1]), 0xAA, np.uint8)
        out = fenced[1:-1]
        assert read(out=out) is out
        assert np.array_equal(out, expected)
        assert (fenced[[0, -1]] == 0xAA).all()


@on_both_backends
def test_returned_arrays_are_the_callers_to_keep_and_to_change(game, backend):
    batch = short_games(game, 4, backend=backend)

    def everything():
        read = [batch.observe(), batch.action_mask(), batch.state(), batch.random_actions()]
        names = ("seat", "done", "truncated", "rewards", "signs", "scores")
        return read + [getattr(batch, name) for name in names]

    before = positions(batch)
    for array in everything():
        array[...] = 1
    assert positions(batch) == before

    kept = everything()
    copies = copy.deepcopy(kept)
    finished(batch)
    everything()
    assert all(map(np.array_equal, kept, copies))


@on_both_backends
def test_take_copies_games_out_and_put_copies_them_in(game, backend):
    batch = games_in_progress(game, 4, 12, backend)
    before = positions(batch)
    taken = batch.take([2, 0, 2])
    assert positions(taken) == [before[2], before[0], before[2]]
    assert taken.backend == backend

    taken.step(taken.random_actions())
    assert positions(batch) == before
    moved = positions(taken)
    batch.put([3, 1], taken.take(slice(2)))
    taken.step(taken.random_actions())
    assert positions(batch) == [before[0], moved[1], before[2], moved[0]]


def test_a_batch_can_be_put_into_itself(game):
    batch = games_in_progress(game, 3, 12)
    before = positions(batch)
    batch.put([2, 1, 0], batch)
    assert positions(batch) == before[::-1]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_plays_on_the_same_and_apart(game, clone):
    batch = games_in_progress(game, 4, 9, **SHORT[game])
    twin = clone(batch)
    assert_same_games(batch, twin, every_seat=True)
    assert np.array_equal(history(batch, 4), history(twin, 4))


def test_determinize_keeps_all_that_the_seat_sees(game):
    batch = games_in_progress(game, 20, 40)
    assert np.array_equal(batch.determinize(1, seed=3).observe(1), batch.observe(1))


def test_signs_are_given_in_any_letter_case(game):
    batch = make_batch(game.upper(), 2, signs=("LEO", " Pisces"))
    assert [SIGNS[sign] for sign in batch.signs[1]] == ["leo", "pisces"]
