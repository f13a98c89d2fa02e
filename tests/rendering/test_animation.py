import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.rendering.scenes import scene_after
from zodiac_env import rendering
from zodiac_env.support.errors import OptionError

BLACK = np.zeros((40, 80, 3), np.uint8)


def read(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [
            (np.array(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]


def test_a_gif_gives_back_its_pictures_and_durations(tmp_path):
    first, second = BLACK.copy(), BLACK.copy()
    first[5:9, 10:30], second[20:, 70:] = (255, 0, 0), (0, 255, 255)
    pictures, durations = [BLACK, first, first, second], [40, 700, 100, 2000]
    rendering.save_gif(iter(pictures), iter(durations), tmp_path / "game.gif")
    found, times = zip(*read(tmp_path / "game.gif"), strict=True)
    assert np.array_equal(found, pictures)
    assert list(times) == durations


def test_a_scaled_gif_keeps_the_colours_of_a_game(tmp_path):
    pictures = [rendering.picture(scene_after("clash", None, *[None] * n)) for n in (0, 6)]
    rendering.save_gif(pictures, [40, 40], tmp_path / "game.gif", width=512)
    last = read(tmp_path / "game.gif")[-1][0]
    assert last.shape == (360, 512, 3)
    expected = np.array(Image.fromarray(pictures[-1]).reduce(2)).astype(int)
    assert np.abs(last - expected).mean() < 4


@pytest.mark.parametrize(
    ("pictures", "durations", "width", "message"),
    [
        ([], [], None, "at least one picture"),
        ([BLACK, BLACK], [40], None, "duration"),
        ([BLACK], 40, None, "one for each picture"),
        ([BLACK], [0], None, "duration"),
        ([BLACK, BLACK[1:]], [40, 40], None, "one size"),
        ([BLACK / 255], [40], None, "uint8"),
        ([BLACK], [40], 0, "width"),
    ],
)
def test_a_refused_gif_leaves_the_old_file(tmp_path, pictures, durations, width, message):
    path = tmp_path / "game.gif"
    path.write_bytes(b"old")
    with pytest.raises(OptionError, match=message):
        rendering.save_gif(pictures, durations, path, width, overwrite=True)
    with pytest.raises(OptionError, match="exists"):
        rendering.save_gif([BLACK], [40], path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
