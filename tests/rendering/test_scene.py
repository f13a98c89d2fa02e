import numpy as np
import pytest

from tests.rendering.scenes import scene_after
from zodiac_env import clash_v0, make_batch, rendering
from zodiac_env.registry import GAMES
from zodiac_env.support.errors import OptionError


@pytest.mark.parametrize("game", GAMES)
def test_a_scene_keeps_its_moment(game):
    batch = make_batch(game, 2, 0, "numpy")
    scene = rendering.scene_of(batch, 1)
    words = rendering.text(scene)
    assert words != rendering.text(rendering.scene_of(batch, 0))
    batch.step(batch.random_actions())
    assert rendering.text(scene) == words != rendering.text(rendering.scene_of(batch, 1))
    assert "\x1b" not in words


@pytest.mark.parametrize("game", GAMES)
def test_frames_move_and_end_in_the_still(game):
    scene = scene_after(game, None, None)
    *motion, still = rendering.frames(scene, "a caption")
    assert len({frame.tobytes() for frame in motion}) >= 3
    assert {(frame.shape, frame.dtype.name) for frame in motion} == {(still.shape, "uint8")}
    assert np.array_equal(still, rendering.picture(scene, caption="a caption"))
    assert len(rendering.frames(scene_after(game, None))) == 1


@pytest.mark.parametrize("game", GAMES)
def test_a_caption_shows_and_leaves_no_trace(game):
    scene = scene_after(game, None, seat=0)
    plain = rendering.picture(scene)
    assert not np.array_equal(rendering.picture(scene, "far too long " * 900), plain)
    assert np.array_equal(rendering.picture(scene), plain)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"index": 1}, "index"),
        ({"seat": 2}, "seat must be"),
        ({"action": -1}, "action must be"),
        ({"before": "place leo"}, "earlier scene"),
        ({"names": ["only one"]}, "each of 2 seats"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(OptionError, match=message):
        rendering.scene_of(make_batch("clash", 1, 0, "numpy"), **arguments)


def test_an_env_is_no_batch_and_a_batch_is_no_scene():
    env = clash_v0.env()
    with pytest.raises(OptionError, match=r"env\.unwrapped\.batch"):
        rendering.scene_of(env)
    with pytest.raises(OptionError, match="scene_of"):
        rendering.text(env.batch)
