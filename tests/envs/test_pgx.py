"""The games in JAX are the compiled ones, and keep Pgx's conventions."""

import pickle
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import jax
import numpy as np
import pgx
import pytest
from pgx.experimental import act_randomly, auto_reset

import zodiac_env.pgx
from tests.games.astrocards.table import deal
from zodiac_env import SIGNS, ZodiacError, make_batch, registry
from zodiac_env.games.astrocards.following import following_edition

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
AS_USERS_COMPILE = {"xla_backend_optimization_level": 3, "xla_cpu_use_fusion_emitters": True}
GAMES = 192
# Each costs seconds to compile, so they share the options out.
VARIANTS = {
    "clash": [
        {},
        {"players": 4, "protect_spawns": True, "least_experienced": 3, "max_turns": 60}
        | {"powers": [True, False, True, True], "supplies": [4, 12], "mirror_matches": False}
        | {
            "layout": {"constellation": [*SIGNS[::2], *SIGNS[1::2]]},
            "aries_spares_protected": True,
        },
        {"signs": ["gemini", "gemini"], "strategic": True, "head_start": [1, 3]}
        | {"tiebreak": "stars", "max_turns": 8},
    ],
    "astrocards": [
        {},
        {"players": 2, "rounds": 2, "values": [{"red": -1e6}, {"red": 80, "blue": 0.001}]}
        | {"subtract_leftovers": True, "reward": "score", "first_player": "random"},
        {"signs": SIGNS[3:9], "clockwise": False, "scoring": "brightness", "ophiuchus": True}
        | {"score_openings": True, "edition": following_edition(1), "first_player": 2},
    ],
    "nim": [{}],
}


@pytest.fixture(autouse=True)
def nim(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.setitem(registry.GAMES, "nim", "toy_game:Nim")


def keys(count=GAMES):
    return jax.vmap(jax.random.key)(np.arange(count))


def assert_same(env, state, batch):
    ours = env.to_batch(state).raw
    for name in set(ours.dtype.names) - {"rewards", "draws"}:
        np.testing.assert_array_equal(ours[name], batch.raw[name], name)
    np.testing.assert_array_equal(state.observation, env.game.observation.floats(batch.observe()))
    np.testing.assert_array_equal(
        state.legal_action_mask, batch.action_mask() | batch.done[:, None]
    )
    np.testing.assert_array_equal(state.current_player, batch.seat)
    np.testing.assert_array_equal(state.truncated, batch.truncated)
    np.testing.assert_array_equal(state.terminated, batch.done & ~batch.truncated)
    # Points are divided in float32 here, and in float64 there.
    tolerance = 1e-6 * np.abs(batch.rewards).max() * (env.game.options.get("reward") == "score")
    np.testing.assert_allclose(state.rewards, batch.rewards, rtol=0, atol=tolerance)


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_the_variants_have_every_option(game):
    assert set().union(*VARIANTS[game]) == set(registry.game_class(game).option_names())


def over_games(function, placing):
    """On one device, or on two: sharded by `jit`, or by `shard_map`."""
    mesh, by_game = jax.sharding.Mesh(jax.devices(), ["games"]), jax.P("games")
    mapped = jax.vmap(function)
    if placing == "shard_map":
        mapped = jax.shard_map(mapped, mesh=mesh, in_specs=by_game, out_specs=by_game)
    sharding = None if placing == "one device" else jax.NamedSharding(mesh, by_game)
    return jax.jit(mapped, in_shardings=sharding, out_shardings=sharding)


@pytest.mark.parametrize(
    ("game", "options", "placing"),
    [
        (game, options, placing)
        for game, variants in VARIANTS.items()
        for options, placing in zip(variants, cycle(["one device", "shard_map", "sharded"]))
    ],
)
def test_every_step_is_the_compiled_back_ends(game, options, placing):
    env, batch = zodiac_env.pgx.make(game, **options), make_batch(game, GAMES, **options)
    for seed in range(GAMES):
        batch.put([seed], make_batch(game, 1, seed, **options))
    state, steps = over_games(env.init, placing)(keys()), np.zeros(GAMES)
    step = over_games(env.step, placing)
    assert_an_illegal_action_loses(env, step, state)
    while not batch.done.all():
        assert_same(env, state, batch)
        actions, steps = batch.random_actions(), steps + ~batch.done
        batch.step(actions)
        state = step(state, actions.astype(np.int32))
    assert_same(env, state, batch)
    assert np.array_equal(state._step_count, steps)
    assert len(state.observation.devices()) == (1 if placing == "one device" else 2)


def assert_an_illegal_action_loses(env, step, start):
    mask = np.asarray(start.legal_action_mask)
    legal, actions = mask.argmax(axis=1).astype(np.int32), mask.argmin(axis=1).astype(np.int32)
    actions[mask.all(axis=1)] = -1
    actions[:4] = legal[0] - env.num_actions, env.num_actions, 2**31 - 1, legal[3] + 512
    lost = step(start, actions)
    assert lost.terminated.all() and lost.legal_action_mask.all() and not lost.truncated.any()
    sides, rewards = np.array(env.game.sides), np.asarray(lost.rewards)
    losers = sides[np.asarray(start.current_player), None] == sides
    share = 1 if len(set(sides)) == 2 else 1 / (len(sides) - 1)
    np.testing.assert_allclose(rewards, np.where(losers, -1, share), rtol=1e-6)
    assert env.to_batch(lost).done.all()

    after = step(lost, legal)
    assert not after.rewards.any() and after.terminated.all()
    assert np.array_equal(after._step_count, lost._step_count)
    assert env.to_batch(after).position() == env.to_batch(start).position()


def test_a_game_that_a_wrapper_has_stopped_does_not_move():
    env = zodiac_env.pgx.make("nim")
    start = env.init(jax.random.key(0))
    after = env.step(start.replace(truncated=np.True_), 0)
    assert after.truncated and not after.terminated
    assert env.to_batch(after).position() == env.to_batch(start).position()


def test_games_go_across_and_back_and_every_seat_sees_its_own(tmp_path):
    env, batch = zodiac_env.pgx.make("astrocards"), make_batch("astrocards", GAMES, seed=1)
    for step in range(90):
        batch.step(batch.random_actions(), where=step < np.arange(GAMES))
    state = env.from_batch(batch)
    assert_same(env, state, batch)
    seats = np.arange(GAMES, dtype=np.int32) % 5
    seen = np.asarray(
        jax.jit(jax.vmap(env.observe), compiler_options=AS_USERS_COMPILE)(state, seats)
    )
    expected = env.game.observation.floats(batch.observe(seats % 4))
    np.testing.assert_array_equal(seen, np.where(seats[:, None] < 4, expected, np.nan))

    in_two_rows = jax.tree.map(lambda leaf: np.reshape(leaf, (2, -1, *leaf.shape[1:])), state)
    assert env.to_batch(in_two_rows).raw.tobytes() == batch.raw.tobytes()
    one = jax.tree.map(lambda leaf: np.asarray(leaf)[7], state)
    assert env.to_batch(one).position() == batch.position(7)
    one.save_svg(tmp_path / "game.svg")
    assert "<svg" in (tmp_path / "game.svg").read_text("utf-8")

    copy = pickle.loads(pickle.dumps(state))
    assert jax.tree.structure(copy) == jax.tree.structure(state)
    assert_same(pickle.loads(pickle.dumps(env)), copy, batch)


def test_it_has_pgxs_types_and_needs_no_jit():
    env = zodiac_env.pgx.make("nim")
    state = env.step(env.init(jax.random.PRNGKey(3)), 0)
    assert isinstance(env, pgx.Env) and isinstance(state, pgx.State)
    assert (env.id, state.env_id, env.version) == ("zodiac_nim", "zodiac_nim", "v0")
    public = {
        name: (value.dtype, value.shape) for name, value in vars(state).items() if name[0] != "_"
    }
    assert public == {
        "current_player": (np.int32, ()),
        "observation": (np.float32, env.observation_shape),
        "rewards": (np.float32, (env.num_players,)),
        "terminated": (bool, ()),
        "truncated": (bool, ()),
        "legal_action_mask": (bool, (env.num_actions,)),
    }
    assert np.array_equal(env.observe(state), state.observation)
    assert not np.array_equal(env.observe(state, 0), state.observation)
    assert env.step(state, 2**32).terminated  # and does not wrap round to the legal action 0


@pytest.mark.parametrize("x64", [False, True])
def test_auto_reset_plays_game_after_game_in_a_scan(x64):
    env = zodiac_env.pgx.make("nim")
    step = auto_reset(env.step, env.init)

    def advance(state, key):
        state = step(state, act_randomly(key, state.legal_action_mask[None])[0], key)
        return state, (state.rewards, state.terminated, state.observation)

    def play(key):
        return jax.lax.scan(advance, env.init(key), jax.random.split(key, 100))[1]

    with jax.enable_x64(x64):
        rewards, ended, seen = map(np.asarray, jax.jit(jax.vmap(play))(keys(4)))
    assert (ended.sum(axis=1) > 4).all() and seen.dtype == np.float32
    assert np.array_equal(np.sort(rewards), ended[..., None] * [-1, 1])


def test_it_changes_no_setting_and_needs_no_64_bit_type():
    script = """
import os, re, jax
before = dict(jax.config.values), dict(os.environ)
import zodiac_env.pgx
env = zodiac_env.pgx.make("astrocards")
text = jax.jit(lambda key: env.step(env.init(key), 0)).lower(jax.random.key(0)).as_text()
assert "xi32>" in text and not re.search("tensor<[0-9x]*[uif]+64>", text)
assert (jax.config.values, os.environ) == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_deals_for_later_rounds_are_not_dropped():
    batch = make_batch("astrocards", 1, rounds=2)
    batch.reset(options={"deals": [deal("", "", "", "")] * 2})
    with pytest.raises(ZodiacError, match="deals"):
        zodiac_env.pgx.make("astrocards", rounds=2).from_batch(batch)


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda env, state: zodiac_env.pgx.make("clash", sign="leo"), "signs"),
        (lambda env, state: env.init(0), "not a seed"),
        (lambda env, state: env.init(keys(2)), r"vmap\(env.init"),
        (lambda env, state: env.step(state, 1.0), "one integer"),
        (lambda env, state: env.step(state, [0, 1]), "one integer"),
        (lambda env, state: env.step(jax.vmap(env.init)(keys(2)), 0), r"vmap\(env.step"),
        (lambda env, state: env.observe(state, 2), "player_id"),
        (lambda env, state: zodiac_env.pgx.make("clash").step(state, 0), "same game"),
        (lambda env, state: env.from_batch(make_batch("clash", 1)), "same game"),
    ],
)
def test_misuse_is_named(misuse, words):
    env = zodiac_env.pgx.make("nim")
    with pytest.raises(ZodiacError, match=words):
        misuse(env, env.init(jax.random.key(0)))
