"""What must hold for every game, written against a batch. Each game's tests call these."""

import contextlib
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from zodiac_env import make_batch
from zodiac_env.support.errors import IllegalActionError, ParseError

BACKENDS = ("numba", "numpy")
FUZZ = settings(
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def fields(position):
    return dict(word.split("=") for word in position.split())


def lists(value, count):
    """A position's `a,b/-/c` as lists."""
    parts = value.split("/") if value else ["-"] * count
    return [[] if part == "-" else part.split(",") for part in parts]


def legal_ids(batch, index=0, mask=None):
    """The legal actions by text. No two may share one."""
    ids = np.flatnonzero((batch.action_mask() if mask is None else mask)[index])
    by_text = {batch.action_to_string(action, index): action for action in ids}
    assert len(by_text) == len(ids), batch.position(index)
    return by_text


def assert_same_games(one, other, every_seat=False):
    for name in ("seat", "done", "truncated", "signs", "scores"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name), name)
    assert np.array_equal(one.action_mask(), other.action_mask())
    assert np.array_equal(one.observe(), other.observe())
    if every_seat:
        assert np.array_equal(one.state(), other.state())
        for seat in range(one.players):
            assert np.array_equal(one.observe(seat), other.observe(seat))


def play_beside_referees(batches, referees, choose, compare):
    """Play the referees' games to the end on every batch. Returns the actions played.

    The first batch is compared with the referees at each step, also by `compare(index, referee)`,
    and the others with the first.
    """
    first, *others = batches
    played, step = [], 0
    while not all(referee.done for referee in referees):
        mask, seats = first.action_mask(), first.seat
        actions = np.zeros(len(first), np.int64)
        playing = [(index, referee) for index, referee in enumerate(referees) if not referee.done]
        for index, referee in playing:
            ids, legal = legal_ids(first, index, mask), referee.legal()
            assert (sorted(ids), seats[index]) == (legal, referee.seat), first.position(index)
            played.append(choose(legal))
            actions[index] = ids[played[-1]]
            referee.play(played[-1])
        for batch in batches:
            batch.step(actions)

        assert first.done.tolist() == [referee.done for referee in referees]
        expected = np.zeros_like(first.rewards)
        for index, referee in playing:
            expected[index] = referee.rewards
            compare(index, referee)
        np.testing.assert_allclose(first.rewards, expected, rtol=1e-6)
        for other in others:
            assert np.array_equal(first.rewards, other.rewards)
            assert_same_games(first, other, every_seat=step % 10 == 0)
        step += 1
    assert not first.action_mask().any()
    for other in others:
        assert_same_games(first, other, every_seat=True)
    return played


def games_in_progress(game, count, steps, backend="numba", **options):
    """Unfinished random games, stopped at every stage from the start to `steps` steps."""
    batch = make_batch(game, count, seed=5, **options)
    stops = np.linspace(0, steps, count)
    for step in range(steps):
        batch.step(batch.random_actions(), where=step < stops)
    batch = batch.take(np.flatnonzero(~batch.done))
    on_backend = make_batch(game, len(batch), backend=backend, **options)
    on_backend.put(np.arange(len(batch)), batch)
    return on_backend


def successors(batch):
    """Every legal action played in a game of its own, and the index that each came from."""
    parents, actions = np.nonzero(batch.action_mask())
    children = batch.take(parents)
    children.step(actions)
    return children, parents


def assert_mask_is_exact(batch):
    """Each masked-in action changes its game; each other raises and changes no game."""
    before, mask = batch.take(np.arange(len(batch))), batch.action_mask()
    children, parents = successors(batch)
    assert (children.state() != batch.state()[parents]).any(axis=1).all()

    legal = mask.argmax(axis=1)
    for index, row in enumerate(mask):
        for action in [-1, *np.flatnonzero(~row), len(row)]:
            actions = legal.copy()
            actions[index] = action
            with pytest.raises(IllegalActionError):
                batch.step(actions)
    assert_same_games(batch, before, every_seat=True)


def assert_action_texts_round_trip(batch):
    mask = batch.action_mask()
    for index in range(len(batch)):
        for text, action in legal_ids(batch, index, mask).items():
            assert batch.string_to_action(text, index) == action


def assert_positions_round_trip(batch, steps):
    """Games rebuilt from their texts look the same, and stay the same for `steps` steps."""
    texts = [batch.position(index) for index in range(len(batch))]
    rebuilt = batch.take(np.arange(len(batch)))
    rebuilt.reset(seed=1, options=[{"position": text} for text in texts])
    assert [rebuilt.position(index) for index in range(len(batch))] == texts
    for _ in range(steps):
        assert_same_games(batch, rebuilt, every_seat=True)
        actions = batch.random_actions()
        batch.step(actions)
        rebuilt.step(actions)


def assert_action_text_plays_or_is_refused(batch, text):
    with contextlib.suppress(ParseError, IllegalActionError):
        assert batch.action_mask()[0, batch.string_to_action(text)]


def assert_position_plays_or_is_refused(batch, text, steps):
    """`batch` holds one game. If it accepts the text, it plays on for up to `steps` steps."""
    before = batch.position()
    try:
        batch.reset(options={"position": text})
    except ParseError:
        assert batch.position() == before
        return
    assert not batch.done[0]
    for step in range(steps):
        if batch.done[0]:
            break
        assert legal_ids(batch), batch.position()
        if step < 3:  # whatever follows from a position that was accepted is accepted too
            assert_positions_round_trip(batch.take([0]), steps=0)
        batch.step(batch.random_actions())


@st.composite
def mutations(draw, texts):
    """One of `texts`, with a few of its words dropped, doubled, exchanged or replaced."""
    pieces = re.split(r"([ =,/])", draw(st.sampled_from(texts)))
    words = st.sampled_from(sorted({word for text in texts for word in re.split("[ =,/]", text)}))
    junk = st.text(max_size=3) | st.integers(-2, 2**70).map(str) | st.integers(0, 12).map(str)
    for _ in range(draw(st.integers(1, 2))):
        here, there = (2 * draw(st.integers(0, len(pieces) // 2)) for _ in range(2))
        match draw(st.sampled_from(["drop", "double", "exchange", "replace", "spoil"])):
            case "drop" if here:
                del pieces[here - 1 : here + 1]
            case "double":
                pieces[here] += "," + pieces[there]
            case "exchange":
                pieces[here], pieces[there] = pieces[there], pieces[here]
            case "replace":
                pieces[here] = draw(words)
            case _:
                pieces[here] = draw(junk)
    return "".join(pieces)


@st.composite
def splices(draw, texts):
    """A position with a few `key=value` words taken from another: well formed, but often absurd."""
    spliced, donor = (fields(draw(st.sampled_from(texts))) for _ in range(2))
    for key in draw(st.lists(st.sampled_from(sorted(spliced | donor)), min_size=1, max_size=3)):
        spliced[key] = donor.get(key)
    return " ".join(f"{key}={value}" for key, value in spliced.items() if value)


def parts(batch, observation):
    """One observation as lists, by the names of its slices."""
    return {name: observation[part].tolist() for name, part in batch.observation_slices.items()}


def one_hot(item, choices):
    return [int(item == choice) for choice in choices]
