import copy
import io
import pickle
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.wrappers import RecordVideo
from pettingzoo.test import render_test
from PIL import Image

from zodiac_env import astrocards_v0, clash_v0
from zodiac_env.rendering.window import Window
from zodiac_env.support.errors import OptionError

both_games = pytest.mark.parametrize("module", [clash_v0, astrocards_v0], ids=["clash", "astro"])


def started(module, mode):
    env = module.env(render_mode=mode, backend="numpy")
    env.reset(seed=0)
    return env


def step(env):
    action = env.batch.random_actions()[0]
    words = env.action_to_string(action)
    env.step(action)
    return words


@pytest.mark.slow
@both_games
def test_pettingzoos_render_test(module):
    render_test(partial(module.env, backend="numpy", players=2))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["zodiac/Clash-v0", "zodiac/Astrocards-v0"])
def test_gymnasium_records_a_video(name, tmp_path):
    moviepy = pytest.importorskip("moviepy")
    made = gymnasium.make(name, render_mode="rgb_array", opponent="random", backend="numpy")
    env = RecordVideo(made, str(tmp_path / "videos"), episode_trigger=lambda episode: True)
    _, info = env.reset(seed=0)
    for _ in range(2):
        *_, info = env.step(int(info["action_mask"].argmax()))
    last = made.render()
    env.close()
    with moviepy.VideoFileClip(str(next(tmp_path.glob("videos/*.mp4")))) as video:
        assert video.n_frames == 3
        assert np.abs(video.get_frame(2 / video.fps) - last.astype(int)).mean() < 6


def test_a_learner_sees_only_its_own_hand():
    env = gymnasium.make(
        "zodiac/Astrocards-v0", render_mode="ansi", seat=2, opponent="random", backend="numpy"
    )
    env.reset(seed=0)
    lines = env.render().splitlines()
    assert [line for line in lines if line.startswith("Hand of")] == ["Hand of player_2:"]
    assert any(line.startswith("Last action, player_1: open") for line in lines)


@pytest.mark.parametrize("mode", ["rgb", "Human", 3])
def test_an_unknown_mode_is_refused(mode):
    hint = {"rgb": "Did you mean 'rgb_array'", "Human": "Did you mean 'human'", 3: "Allowed: human"}
    with pytest.raises(OptionError, match=hint[mode]):
        clash_v0.env(render_mode=mode, backend="numpy")


@both_games
def test_the_last_action_shows_only_while_it_is_the_last(module):
    env = started(module, "ansi")
    assert step(env) in env.render()
    env.batch.step(env.batch.random_actions())
    assert "Last action" not in env.render()
    step(env)
    assert "Last action" not in env.render()
    assert step(env) in env.render()
    env.reset()
    assert "Last action" not in env.render()


def on_screen(env):
    surface = env._viewer._window._window.get_surface()
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def test_human_mode_draws_by_itself_and_survives_copying():
    env, pictured = started(clash_v0, "human"), started(clash_v0, "rgb_array")
    assert np.array_equal(on_screen(env), pictured.render())
    step(env), step(pictured)
    assert np.array_equal(on_screen(env), pictured.render())
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert twin.render() is None
        assert np.array_equal(on_screen(twin), pictured.render())
        twin.close()
    env.close()


def test_human_mode_animates_on_a_screen(monkeypatch):
    env, shown = started(clash_v0, "human"), []
    monkeypatch.setattr(Window, "visible", True)
    monkeypatch.setattr(Window, "show", lambda window, picture: shown.append(picture))
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    env.step(env.string_to_action("spin sun"))
    assert len({picture.tobytes() for picture in shown}) > 5
    env.close()


def test_a_game_goes_on_after_its_window_is_closed():
    env = started(clash_v0, "human")
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    step(env), step(env)
    assert env._viewer._window.closed
    assert len(env.record().actions) == 2


@both_games
def test_a_notebook_shows_an_env_without_a_render_mode(module):
    assert module.env(backend="numpy")._repr_png_() is None
    png = Image.open(io.BytesIO(started(module, None)._repr_png_()))
    assert np.array_equal(png, started(module, "rgb_array").render())


@pytest.mark.slow
def test_text_needs_no_extra_and_pictures_name_theirs():
    script = """
import sys
sys.modules.update(PIL=None, pygame=None, matplotlib=None)
from zodiac_env import astrocards_v0, clash_v0
for module in (clash_v0, astrocards_v0):
    env = module.env(render_mode="ansi", backend="numpy")
    env.reset()
    print(env.render().split(":")[0], env._repr_png_())
module.env(render_mode="rgb_array")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "Zodiac Clash None\nAstrocards None\n"
    assert 'pip install ".[render]"' in run.stderr.splitlines()[-1]
