import base64
import pickle

import pytest
from PIL import Image

from zodiac_env import make_batch, rendering
from zodiac_env.games.astrocards.edition import load_edition

MAGENTA = (255, 0, 255)


def edition_with(folder, image):
    header, *rows = load_edition().to_csv().splitlines()
    lines = [f"{header},Image", *(row + f",{image}" * row.startswith("Tau4") for row in rows)]
    (folder / "art").mkdir(parents=True)
    for file in (folder / "art" / "a.png", folder.parent / "outside.png"):
        Image.new("RGB", (8, 8), MAGENTA).save(file)
    (folder / "mine.csv").write_text("\n".join(lines), "utf-8")
    return folder / "mine.csv"


@pytest.mark.slow
def test_a_cards_own_picture_is_drawn_and_goes_where_the_edition_is_saved(tmp_path):
    edition = load_edition(edition_with(tmp_path / "deck", "art\\a.png"))
    edition.save(tmp_path / "copy" / "mine.csv")
    batch = make_batch("astrocards", 1, seed=0, edition=tmp_path / "copy" / "mine.csv")
    seat = next(seat for seat in range(4) if "Tau4" in batch.position().split("/")[seat])
    scene = rendering.scene_of(batch, seat=seat)
    assert (rendering.picture(scene) == MAGENTA).all(axis=2).sum() > 500
    assert base64.b64encode(edition.pictures["Tau4"].content).decode() in rendering.svg(scene)
    assert (
        pickle.loads(pickle.dumps(batch)).game.options == make_batch("astrocards", 1).game.options
    )


@pytest.mark.parametrize(
    ("image", "said"),
    [("../outside.png", "outside"), ("mine.csv", "not a PNG or JPEG"), ("absent.png", "No such")],
)
def test_a_picture_that_cannot_be_used_only_warns(tmp_path, image, said):
    with pytest.warns(UserWarning, match=f"Tau4 .*{said}"):
        edition = load_edition(edition_with(tmp_path / "deck", image))
    assert edition == load_edition() and not edition.pictures
