"""The Gymnasium environment of one seat."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tests.games.contracts import BACKENDS
from zodiac_env import IllegalActionError, ZodiacError, load_agent

CLASH, ASTROCARDS = "zodiac/Clash-v0", "zodiac/Astrocards-v0"
each_game = pytest.mark.parametrize("name", [CLASH, ASTROCARDS])


def play_out(env, agent=None):
    """To the end, by the agent or by the lowest legal ids. Returns what each step gave."""
    steps, over = [], False
    while not over:
        action = agent.act(env) if agent else env.unwrapped.action_masks().argmax()
        observation, reward, terminated, truncated, info = env.step(action)
        steps.append((observation.tolist(), reward, terminated, truncated, info["forfeit"]))
        over = terminated or truncated
    return steps


@pytest.mark.filterwarnings("error", "ignore:an illegal action forfeited")
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        (CLASH, {"sign": "leo"}),
        (CLASH, {"players": 4, "strategic": True, "opponent": "random"}),
        (ASTROCARDS, {"players": 2, "opponent": "random", "reward": "score"}),
        (ASTROCARDS, {"sign": "leo"}),
        (ASTROCARDS, {"players": 6}),
    ],
    ids=["clash", "teams", "two", "four", "six"],
)
def test_gymnasiums_check_env(name, options, backend):
    check_env(gymnasium.make(name, backend=backend, **options).unwrapped, skip_render_check=True)


@pytest.mark.filterwarnings("error::UserWarning", "ignore:an illegal action forfeited")
@each_game
def test_check_env_with_every_render_mode(name, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gymnasium.make(name).unwrapped)


@each_game
def test_observations_are_floats_of_about_unit_scale_with_the_mask_beside_them(name):
    env = gymnasium.make(name)
    observation, info = env.reset(seed=0)
    assert observation.dtype == np.float32
    assert np.abs(observation).max() < 3
    assert np.array_equal(info["action_mask"], env.get_wrapper_attr("action_masks")())
    assert info["action_mask"].dtype == np.int8  # the only type that Discrete.sample takes


@each_game
def test_an_illegal_action_forfeits_with_a_warning(name):
    env = gymnasium.make(name)
    _, info = env.reset(seed=0)
    legal, illegal = info["action_mask"].argmax(), info["action_mask"].argmin()
    with pytest.warns(UserWarning, match="on_illegal='raise'"):
        _, *result, info = env.step(illegal)
    assert result == [-1, True, False]
    assert info["forfeit"]
    assert not info["action_mask"].any()
    assert env.step(legal)[1:3] == (0, True)

    _, info = env.reset()
    assert not info["forfeit"]
    assert not env.step(info["action_mask"].argmax())[2]


@each_game
@pytest.mark.parametrize("on_illegal", ["forfeit", "raise"])
def test_an_action_that_raises_changes_nothing(name, on_illegal):
    env = gymnasium.make(name, on_illegal=on_illegal).unwrapped
    _, info = env.reset(seed=0)
    twin = copy.deepcopy(env)
    masked_out = [info["action_mask"].argmin()] * (on_illegal == "raise")
    for action in [-1, 320, 2**70, 1.0, None, *masked_out]:
        with pytest.raises(IllegalActionError):
            env.step(action)
    assert play_out(env) == play_out(twin)


def test_the_loser_sees_minus_1_although_the_game_ends_on_the_opponents_turn():
    env = gymnasium.make(CLASH, sign="cancer", opponent="greedy")
    env.reset(seed=0)
    *before, last = (step[1:4] for step in play_out(env, load_agent("random")))
    assert set(before) == {(0, False, False)}
    assert last == (-1, True, False)


def test_the_turn_limit_truncates():
    env = gymnasium.make(CLASH, max_turns=2)
    env.reset(seed=0)
    assert play_out(env)[-1][1:4] == (0, False, True)


@each_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_mid_turn_plays_on_the_same_and_so_does_its_next_game(name, clone):
    env = gymnasium.make(name, render_mode="ansi")
    _, info = env.reset(seed=1)
    env.step(info["action_mask"].argmax())
    twin = clone(env)
    assert twin.unwrapped.batch is not env.unwrapped.batch
    for _ in range(2):
        assert play_out(twin) == play_out(env)
        assert twin.unwrapped.batch.position() == env.unwrapped.batch.position()
        env.reset()
        twin.reset()


def test_reset_honours_the_seed_and_the_options_together():
    env = gymnasium.make(CLASH, sign="leo", opponent_signs=["virgo"], seat=0)
    env.reset(seed=4, options={"rings": (1, 2, 3)})
    assert env.unwrapped.batch.position().startswith("signs=leo,virgo rings=1,2,3")
    first = play_out(env)
    env.reset(seed=4, options={"rings": (1, 2, 3)})
    assert play_out(env) == first


def test_from_a_position_the_learner_takes_the_seat_of_its_sign():
    env = gymnasium.make(CLASH, sign="leo")
    start = "signs=virgo,leo rings=0,0,0 movers=leo/sun1 stars=-/aries,jupiter,venus seat=1"
    for seed in range(4):
        assert env.reset(seed=seed, options={"position": start})[1]["seat"] == 1
        action = env.unwrapped.string_to_action("place sun0")
        assert env.unwrapped.action_to_string(action) == "place sun0"
        assert env.step(action)[1:3] == (1, True)


def test_the_render_and_info_show_no_other_hand():
    env = gymnasium.make(ASTROCARDS, players=3, seat=1, render_mode="ansi")

    def given(*hands):
        hands = "/".join(f"{cards},ecliptic" for cards in hands)
        observation, info = env.reset(options={"position": f"hands={hands} seat=1"})
        return env.render(), observation.tolist(), info.pop("action_mask").tolist(), info

    assert given("Tau1", "Leo1", "Vir1") == given("Vir1", "Leo1", "Tau1")
    assert given("Tau1", "Leo1", "Vir1")[0] != given("Leo1", "Tau1", "Vir1")[0]


def test_the_render_follows_the_opponents_reply():
    env = gymnasium.make(
        CLASH, opponent=lambda _, masks: np.full(len(masks), 62), render_mode="ansi"
    )
    env.reset(seed=0)
    for _ in range(2):
        env.step(env.unwrapped.string_to_action("spin inner"))
    assert "spin sun" in env.render()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oponent": "random"}, "Did you mean 'opponent'"),
        ({"opponent": "gredy"}, "greedy"),
        ({"sign": "lio"}, "Did you mean 'leo'"),
        ({"on_illegal": "ignore"}, "Allowed: forfeit, raise"),
        ({"seat": 2}, "seat must be"),
        ({"num_envs": 2}, "make_vec"),
        ({"render_mode": "ansi", "backend": "jax"}, "Allowed: numba, numpy"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(ZodiacError, match=message):
        gymnasium.make(CLASH, **options)


def test_nothing_is_played_before_reset():
    with pytest.raises(ZodiacError, match=r"call reset\(\) before step"):
        gymnasium.make(CLASH).unwrapped.step(60)


def test_an_unknown_keyword_is_the_error_that_torchrl_probes_for():
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as raised:
        gymnasium.make("zodiac/Clash-v0", frameskip=1)
    assert isinstance(raised.value, ZodiacError)
