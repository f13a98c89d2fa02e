import base64
import pickle

import pytest
from PIL import Image

from zodiac_env import make_batch, rendering
from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.games.astrocards.following import following_edition
from zodiac_env.rendering.scene import pictured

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


@pytest.mark.parametrize("kind", ["png", "jpeg"])
@pytest.mark.parametrize("kept", [12, -30])
def test_a_damaged_picture_is_refused_by_name(tmp_path, kind, kept):
    file, picture = edition_with(tmp_path / "deck", f"b.{kind}"), tmp_path / "deck" / f"b.{kind}"
    Image.effect_noise((32, 32), 50).save(picture)
    assert load_edition(file).pictures
    picture.write_bytes(picture.read_bytes()[:kept])
    with pytest.warns(UserWarning, match=f"Tau4 .*'b.{kind}' is damaged"):
        assert not load_edition(file).pictures


def test_a_card_keeps_its_picture_for_as_long_as_it_shows_its_object(tmp_path):
    file, game = edition_with(tmp_path / "deck", "art/a.png"), make_batch("astrocards", 1).game
    file.write_text(file.read_text("utf-8").replace("Aldebaran", "The Follower"), "utf-8")
    assert [*pictured(game, file).edition.pictures] == ["Tau4"] and not game.edition.pictures
    assert [*following_edition(0, file, max_changes=0).pictures] == ["Tau4"]
    assert not following_edition(0, file).pictures
