"""The native Gymnasium vector environment."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from zodiac_env import IllegalActionError, ZodiacError
from zodiac_env.envs.gym_vector import SeatVectorEnv

GAMES = {
    "zodiac/Clash-v0": {"max_turns": 14},  # some games are lost, and some truncated
    "zodiac/Astrocards-v0": {"players": 6, "reward": "score", "opponent": "random"},
}
each_game = pytest.mark.parametrize("name", GAMES)


def make(name, count=6, **options):
    return gymnasium.make_vec(name, num_envs=count, **GAMES[name], **options)


def last_legal(masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def episodes(envs, wanted=2, games=None):
    """Each game's first episodes, as a user of the autoreset mode would collect them."""
    mode = envs.metadata["autoreset_mode"]
    observations, infos = envs.reset(seed=0)
    logs = [[[start.tolist()]] for start in observations]
    restarting = np.zeros(envs.num_envs, bool)
    while min(map(len, logs)) <= wanted:
        observations, rewards, terminated, truncated, infos = envs.step(
            last_legal(infos["action_mask"])
        )
        assert observations in envs.observation_space
        over = terminated | truncated
        assert not (over | (rewards != 0))[restarting].any()
        for game in np.flatnonzero(~restarting):
            in_info = mode is AutoresetMode.SAME_STEP and over[game]
            seen = infos["final_obs"][game] if in_info else observations[game]
            logs[game][-1].append((seen.tolist(), rewards[game], terminated[game], truncated[game]))
        begun = restarting if mode is AutoresetMode.NEXT_STEP else over
        if mode is AutoresetMode.NEXT_STEP:
            restarting = over
        elif mode is AutoresetMode.DISABLED and over.any():
            observations, infos = envs.reset(options={"reset_mask": over})
        for game in np.flatnonzero(begun):
            logs[game].append([observations[game].tolist()])
    return [log[:wanted] for log in logs[:games]]


@each_game
def test_it_is_native_and_restarts_in_the_next_step_unless_told(name):
    envs = make(name)
    assert type(envs) is SeatVectorEnv
    assert len(envs.batch) == 6
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


@each_game
def test_every_autoreset_mode_gives_the_same_episodes(name):
    first, *others = (episodes(make(name, autoreset_mode=mode)) for mode in AutoresetMode)
    assert others == [first, first]


@each_game
def test_a_game_depends_on_neither_the_number_of_games_nor_the_back_end(name):
    expected = episodes(make(name, 2))
    assert episodes(make(name, 9), games=2) == expected
    assert episodes(make(name, 2, backend="numpy"), wanted=1) == [log[:1] for log in expected]


@each_game
def test_its_first_game_is_that_of_the_single_environment(name):
    looped = gymnasium.make_vec(name, 1, vectorization_mode="sync", **GAMES[name])
    assert episodes(looped) == episodes(make(name), games=1)


def test_same_step_infos_say_which_games_ended_and_how():
    envs = make("zodiac/Clash-v0", 3, autoreset_mode="SameStep")
    _, infos = envs.reset(seed=0)
    actions = last_legal(infos["action_mask"])
    actions[1] = infos["action_mask"][1].argmin()
    with pytest.warns(UserWarning, match="forfeited"):
        _, rewards, terminated, _, infos = envs.step(actions)
    assert rewards.tolist() == [0, -1, 0]
    for ended in (terminated, infos["_final_obs"], infos["final_info"]["forfeit"]):
        assert ended.tolist() == [False, True, False]
    assert infos["action_mask"].any(axis=1).all()


@pytest.mark.filterwarnings("ignore:an illegal action forfeited")
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_gymnasiums_wrappers_count_unmasked_episodes(mode):
    envs = DictInfoToList(RecordEpisodeStatistics(make("zodiac/Clash-v0", autoreset_mode=mode)))
    envs.reset(seed=0)
    envs.action_space.seed(0)
    infos = [info for _ in range(6) for info in envs.step(envs.action_space.sample())[-1]]
    returns = [info["episode"]["r"] for info in infos if "episode" in info]
    assert len(returns) > 6
    assert set(returns) == {-1}


@pytest.mark.parametrize(("on_illegal", "bad"), [("raise", 283), ("forfeit", -1), ("forfeit", 999)])
def test_an_action_that_raises_changes_no_game(on_illegal, bad):
    envs = make("zodiac/Clash-v0", on_illegal=on_illegal)
    before, infos = envs.reset(seed=0)
    actions = last_legal(infos["action_mask"])
    actions[4] = bad
    with pytest.raises(IllegalActionError, match="game 4"):
        envs.step(actions)
    assert np.array_equal(envs.seats.observations(), before)
    assert np.array_equal(envs.action_masks(), infos["action_mask"])


def test_reset_mask_keeps_the_other_games_and_the_callers_options():
    envs = make("zodiac/Clash-v0", 2, signs=("leo", "virgo"), seat=0, autoreset_mode="Disabled")
    before, _ = envs.reset(seed=0)
    options = {"reset_mask": np.array([False, True]), "rings": (1, 2, 3)}
    after, _ = envs.reset(options=options)
    assert np.array_equal(after[0], before[0])
    assert "rings=1,2,3" in envs.batch.position(1)
    assert "reset_mask" in options
    with pytest.raises(ZodiacError, match="reset_mask must be 2 booleans"):
        envs.reset(options={"reset_mask": [1]})


@each_game
def test_no_returned_array_is_overwritten_and_a_pickle_plays_on_the_same(name):
    def run(envs):
        return [envs.step(last_legal(envs.action_masks())) for _ in range(20)]

    envs = make(name)
    envs.reset(seed=0)
    kept = envs.step(last_legal(envs.action_masks()))
    copied, twin = copy.deepcopy(kept), pickle.loads(pickle.dumps(envs))
    np.testing.assert_equal(run(twin), run(envs))
    np.testing.assert_equal(kept, copied)


@each_game
def test_it_renders_every_game(name):
    envs = make(name, 3, render_mode="ansi")
    envs.reset(seed=0)
    assert len(set(envs.render())) == 3


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [5, 14, -1])
def test_max_episode_steps_truncates_as_gymnasiums_time_limit_does(mode, limit):
    name = "zodiac/Clash-v0"
    looped = make(name, 1, vectorization_mode="sync", max_episode_steps=limit)
    native = episodes(make(name, max_episode_steps=limit, autoreset_mode=mode), wanted=3)
    assert native[:1] == episodes(looped, wanted=3)
    if limit == 5:
        assert {(len(log) - 1, log[-1][3]) for game in native for log in game} == {(5, True)}


@pytest.mark.parametrize("limit", [0, 2.5, "9"])
def test_a_bad_step_limit_is_refused(limit):
    with pytest.raises(ZodiacError, match="max_episode_steps must be"):
        make("zodiac/Clash-v0", max_episode_steps=limit)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_mask_is_all_zero_when_the_step_limit_ends_a_game(mode):
    envs = make("zodiac/Clash-v0", max_episode_steps=2, autoreset_mode=mode)
    envs.reset(seed=0)
    for _ in range(2):
        assert envs.action_masks().any(axis=1).all()
        *_, truncated, infos = envs.step(last_legal(envs.action_masks()))
    assert truncated.all() and not infos.get("final_info", infos)["action_mask"].any()
    assert envs.action_masks().any() == (mode is AutoresetMode.SAME_STEP)
