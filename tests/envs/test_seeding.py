"""Which games an environment plays when it has no seed, is copied, or is given a generator."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

from zodiac_env import ZodiacError, astrocards_v0, make_sb3_env

NAME, OPTIONS = "zodiac/Astrocards-v0", {"players": 2, "opponent": "random"}
KINDS = {
    "aec": lambda: astrocards_v0.env(players=2),
    "gym": lambda: gymnasium.make(NAME, **OPTIONS).unwrapped,
    "vector": lambda: gymnasium.make_vec(NAME, 2, **OPTIONS),
    "sb3": lambda: make_sb3_env("astrocards", 2, **OPTIONS),
}
each_kind = pytest.mark.parametrize("kind", KINDS)
each_gymnasium_kind = pytest.mark.parametrize("kind", ["gym", "vector"])
each_way = pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)


def batch_of(env):
    return getattr(env, "seats", env).__dict__.get("batch", env)


def dealt(env, seed=None):
    if seed is not None and hasattr(env, "seed"):  # as SB3 takes one
        env.seed(seed)
        seed = None
    env.reset(**({} if seed is None else {"seed": seed}))
    return batch_of(env).position()


def step(env):
    actions = batch_of(env).action_mask().argmax(axis=1)
    env.step(actions if len(actions) > 1 else actions[0])


@each_kind
@each_way
@pytest.mark.parametrize("calls", [[], [dealt], [dealt, step]], ids=["new", "reset", "played"])
def test_copies_of_a_never_seeded_env_that_are_reset_play_games_of_their_own(kind, clone, calls):
    env = KINDS[kind]()
    for call in calls:
        call(env)
    assert len({dealt(clone(env)) for _ in range(4)} | {dealt(env)}) == 5


@each_kind
@each_way
def test_copies_that_play_on_stay_alike_into_their_next_games(kind, clone):
    env = KINDS[kind]()
    env.reset()
    step(env)
    twin = clone(env)
    for _ in range(2):
        step(env), step(twin)
        assert batch_of(twin).position() == batch_of(env).position()
        assert dealt(twin) == dealt(env)


@each_kind
@each_way
def test_copies_of_a_seeded_env_play_its_games(kind, clone):
    env = KINDS[kind]()
    dealt(env, seed=1)
    assert dealt(clone(env)) == dealt(env)


@each_gymnasium_kind
@pytest.mark.parametrize("read_first", [False, True])
def test_np_random_seed_repeats_the_games_of_a_never_seeded_env(kind, read_first):
    env = KINDS[kind]()
    early = env.np_random_seed if read_first else None
    assert dealt(copy.deepcopy(env)) != dealt(copy.deepcopy(env))
    games = [dealt(env), dealt(env)]
    assert early in (None, env.np_random_seed)
    assert [dealt(env, env.np_random_seed), dealt(env)] == games


@each_gymnasium_kind
def test_a_seed_may_have_any_size_but_not_be_negative(kind):
    env = KINDS[kind]()
    assert dealt(env, 2**100) == dealt(env, 2**100) != dealt(env, 2**101)
    assert env.np_random_seed == 2**101
    with pytest.raises(ZodiacError, match="seed must be"):
        env.reset(seed=-1)
    assert env.np_random_seed == 2**101


@each_gymnasium_kind
def test_a_generator_that_is_set_decides_the_games_until_a_seed_is_given(kind):
    def games(env, seed):
        env.np_random = np.random.default_rng(seed)
        return dealt(env), dealt(env)

    env, other = KINDS[kind](), KINDS[kind]()
    seeded = dealt(env, 3), dealt(env)
    assert games(env, 1) == games(other, 1)
    assert len({*games(env, 1), *games(env, 2)}) == 4
    assert (dealt(env, 3), dealt(env)) == seeded


@pytest.mark.parametrize("kind", ["aec", "gym", "sb3"])
@each_way
def test_a_copys_action_space_samples_as_the_originals_does(kind, clone):
    def space_of(env):
        return env.action_space("player_0") if kind == "aec" else env.action_space

    env = KINDS[kind]()
    space_of(env).seed(0)
    spaces = space_of(clone(env)), copy.deepcopy(space_of(env)), space_of(env)
    mask = np.arange(spaces[0].n) % 3 == 0
    assert len({tuple(space.sample(mask) for _ in range(9)) for space in spaces}) == 1
