"""Stock Stable-Baselines3 on the native VecEnv and on the Gymnasium environment."""

import pickle
import sys

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    SubprocVecEnv,
    VecMonitor,
    VecNormalize,
    VecVideoRecorder,
)

from zodiac_env import IllegalActionError, ZodiacError, load_agent, make_sb3_env
from zodiac_env.envs.seats import Seats
from zodiac_env.training import TrainConfig
from zodiac_env.training.ppo.sparring import SparringEnv

GAMES = {"clash": {"max_turns": 10}, "astrocards": {"players": 6}}
each_game = pytest.mark.parametrize("game", GAMES)


def gymnasium_env(game):
    """It raises at an illegal action, so a lost mask fails the test."""
    name = f"zodiac_env:zodiac/{game.title()}-v0"
    return gymnasium.make(name, on_illegal="raise", **GAMES[game])


def train_and_evaluate(env):
    model = MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=32, n_epochs=1, seed=0)
    model.learn(64)
    returns, _ = evaluate_policy(model, model.get_env(), 4, return_episode_rewards=True)
    assert len(returns) == 4
    assert all(-1 <= total <= 1 for total in returns)


@each_game
def test_maskable_ppo_on_the_native_env(game):
    train_and_evaluate(VecMonitor(make_sb3_env(game, 4, **GAMES[game])))


@each_game
def test_maskable_ppo_on_the_gymnasium_env(game):
    train_and_evaluate(gymnasium_env(game))


@pytest.mark.slow
@each_game
def test_maskable_ppo_under_subproc_vec_env(game):
    # Forking saves loading torch twice more. The example of this uses fresh processes.
    env = VecMonitor(SubprocVecEnv([lambda: gymnasium_env(game)] * 2, start_method="fork"))
    try:
        train_and_evaluate(env)
    finally:
        env.close()


@pytest.mark.filterwarnings("ignore:an illegal action forfeited")
@each_game
def test_stable_baselines3s_check_env(game):
    check_env(gymnasium.make(f"zodiac/{game.title()}-v0"))


def test_masks_and_opponents_reach_through_wrappers():
    native = make_sb3_env("clash", 3)
    env = VecNormalize(VecMonitor(native))
    env.reset()
    assert is_masking_supported(env)
    assert not env.has_attr("no_such_thing")
    assert np.array_equal(get_action_masks(env), native.action_masks())
    assert np.array_equal(env.env_method("action_masks", indices=[2]), native.action_masks()[2:])
    env.set_opponent("random")
    assert native.seats.opponents[-1].name == "random"


def test_seeds_and_options_are_used_by_the_next_reset_only():
    env = make_sb3_env("clash", 8, seed=5, signs=("leo", "virgo"), seat=0)
    first = env.reset()
    assert not np.array_equal(env.reset(), first)
    env.seed(5)
    assert np.array_equal(env.reset(), first)

    env.set_options({"rings": (1, 2, 3)})
    env.reset()
    assert all("rings=1,2,3" in env.seats.batch.position(index) for index in range(8))
    env.reset()
    assert not all("rings=1,2,3" in env.seats.batch.position(index) for index in range(8))


def test_a_finished_game_leaves_its_last_observation_and_says_if_it_met_the_turn_limit():
    env = make_sb3_env("clash", 32, seed=0, max_turns=14)
    twin = gymnasium.make_vec("zodiac/Clash-v0", 32, max_turns=14, autoreset_mode="SameStep")
    assert np.array_equal(env.reset(), twin.reset(seed=0)[0])
    endings, kept = set(), []
    for _ in range(30):
        actions = env.seats.batch.random_actions()
        observations, rewards, done, infos = env.step(actions)
        expected, paid, terminated, truncated, final = twin.step(actions)
        kept.append(((observations, rewards, done), (expected, paid, terminated | truncated)))
        assert ["terminal_observation" in info for info in infos] == done.tolist()
        for game in np.flatnonzero(done):
            assert np.array_equal(infos[game]["terminal_observation"], final["final_obs"][game])
            assert infos[game]["TimeLimit.truncated"] is False  # or SB3 would add a value
            endings.add((infos[game]["turn_limit"], rewards[game]))
        assert env.action_masks().any(axis=1).all()
    assert endings == {(True, 0), (False, -1)}
    for returned, expected in kept:  # compared last, so that any array that was reused differs
        np.testing.assert_equal(returned, expected)


def test_our_trainer_is_given_the_turn_limit_as_an_end_that_sb3_adds_no_value_to():
    config = TrainConfig(method="ppo", options={"max_turns": 2}, truncation_reward=-0.25)
    env = SparringEnv(Seats(config.make_game(), 4, opponent="random"), config)
    env.reset()
    for _ in range(2):
        _, rewards, done, infos = env.step(env.seats.batch.random_actions())
    assert done.all() and (rewards == -0.25).all()
    assert not any(info.get("TimeLimit.truncated") for info in infos)


def test_an_illegal_action_raises():
    env = make_sb3_env("astrocards", 2, seed=0)
    env.reset()
    with pytest.raises(IllegalActionError):
        env.step(env.action_masks().argmin(axis=1))


def faced(env):
    env.reset()
    return [env.seats.opponents[index].name for index in env.seats.facing]


def test_indices_choose_the_games_that_get_an_opponent():
    env = make_sb3_env("clash", 4, seed=0)
    assert VecMonitor(env).env_method("set_opponent", "random", indices=[0]) == [None]
    assert faced(env) == ["random", "greedy", "greedy", "greedy"]
    env.env_method("set_opponent", ["search:1", "search:2", "random"], [1, 1, 0], indices=-1)
    drawn = [set(names) for names in zip(*(faced(env) for _ in range(20)), strict=True)]
    assert drawn == [{"random"}, {"greedy"}, {"greedy"}, {"search:1", "search:2"}]
    for _ in range(20):
        env.set_opponent("random", indices=np.array([1, 3]))
    assert faced(env) == ["random", "random", "greedy", "random"]
    assert len(env.seats.opponents) < 8  # those that no game can draw are let go
    env.env_method("set_opponent", "greedy")
    assert faced(env) == ["greedy"] * 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env: env.env_method("reset", indices=[0]), "reset is shared by all 2 games"),
        (lambda env: env.set_attr("note", 1, indices=1), "note is shared by all 2 games"),
        (lambda env: env.env_method("set_opponent", "random", indices=[2]), "from -2 to 1"),
        (lambda env: env.get_attr("render_mode", [0.5]), "whole number"),
        (lambda env: env.get_images(), "render_mode='rgb_array'"),
    ],
)
def test_what_cannot_be_honoured_is_refused(call, message):
    with pytest.raises(ZodiacError, match=message):
        call(make_sb3_env("clash", 2))


def test_it_renders_the_learners_view_of_each_game():
    env = make_sb3_env("astrocards", 3, seed=0, render_mode="ansi")
    twin = gymnasium.make_vec("zodiac/Astrocards-v0", 3, render_mode="ansi")
    env.reset(), twin.reset(seed=0)
    assert env.render() == "\n\n".join(twin.render())
    assert env.env_method("render", indices=[2]) == [twin.render()[2]]


@pytest.mark.slow
def test_the_video_recorder_records(tmp_path):
    native = make_sb3_env("clash", 2, seed=0, render_mode="rgb_array")
    env = VecVideoRecorder(native, str(tmp_path), lambda step: step == 0, video_length=1)
    env.reset()
    assert np.array_equal(env.render(), np.vstack(native.get_images()))
    env.step(native.seats.batch.random_actions())
    env.close()
    [video] = tmp_path.glob("*.mp4")
    assert video.stat().st_size > 1000
    assert env.frames_per_sec == 4


@pytest.mark.parametrize("native", [True, False])
def test_a_saved_model_loads_without_this_package(native, tmp_path, monkeypatch):
    env = VecNormalize(make_sb3_env("clash", 2)) if native else gymnasium_env("clash")
    model = MaskablePPO("MlpPolicy", env, n_steps=8, batch_size=8, n_epochs=1).learn(8)
    model.save(tmp_path / "model.zip")
    statistics = pickle.dumps(model.get_vec_normalize_env())
    for name in [name for name in sys.modules if name.startswith("zodiac_env")]:
        monkeypatch.setitem(sys.modules, name, None)  # importing it now fails
    assert type(MaskablePPO.load(tmp_path / "model.zip").action_space) is gymnasium.spaces.Discrete
    pickle.loads(statistics)


def test_a_trained_model_can_be_sent_to_workers_as_their_opponent():
    native = VecNormalize(make_sb3_env("clash", 2))
    model = MaskablePPO("MlpPolicy", native, n_steps=8, batch_size=8, n_epochs=1).learn(8)
    agent, local = load_agent(model), DummyVecEnv([lambda: gymnasium_env("clash")])
    workers = SubprocVecEnv([lambda: gymnasium_env("clash")], start_method="fork")
    try:
        seen = []
        for env in (workers, local):
            env.env_method("set_opponent", agent)
            env.seed(0)
            env.reset()
            seen.append([env.step(get_action_masks(env).argmax(axis=1))[0] for _ in range(6)])
    finally:
        workers.close()
    np.testing.assert_equal(*seen)
    assert model.learn(8).policy.optimizer is not None
