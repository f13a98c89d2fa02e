import hashlib

import pytest

from zodiac_env.games.astrocards.edition import Edition, load_edition
from zodiac_env.games.astrocards.edition.validity import PERMANENT, doubts
from zodiac_env.games.astrocards.following import following_edition
from zodiac_env.support.errors import OptionError

STANDARD = load_edition()


def objects(edition):
    return {card.catalogue_id for card in edition.cards}


def test_every_edition_of_a_long_series_changes_all_that_may_change():
    previous = STANDARD
    for seed in range(12):
        edition = following_edition(seed, previous)
        assert set(edition.sets) & set(previous.sets) == {*PERMANENT, "Oph"}
        assert len(objects(edition) - objects(previous)) == 104
        assert doubts(edition.cards) == []
        previous = edition


@pytest.mark.parametrize("changes", range(5))
def test_max_changes_leaves_the_other_cards_as_they_were(changes):
    edition = following_edition(5, max_changes=changes, keep_constellations=True)
    assert list(edition.sets) == list(STANDARD.sets)
    for short, cards in edition.sets.items():
        assert len(set(cards) - set(STANDARD.sets[short])) == changes


def test_a_seed_always_gives_the_same_edition():
    text = following_edition(7, max_changes=3).to_csv()
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "c4a075ee81f0c731"
    assert len({following_edition(seed) for seed in range(5)}) == 5


@pytest.mark.parametrize("ophiuchus", [False, True])
def test_an_edition_of_100_is_followed_by_one_like_it(ophiuchus):
    edition = following_edition(1, STANDARD.in_play(ophiuchus), name="next")
    assert edition.in_play(ophiuchus) is edition
    assert edition.name == "next"


def test_a_constellation_outside_the_catalogue_can_only_be_replaced():
    custom = Edition.from_csv(STANDARD.to_csv().replace("Cet", "Eri"))
    assert "Eri" not in following_edition(1, custom).sets
    with pytest.raises(OptionError, match="too few other objects in Eridanus"):
        following_edition(1, custom, keep_constellations=True)


@pytest.mark.parametrize("bad", [{"seed": -1}, {"seed": 1.5}, {"seed": 1, "max_changes": 5}])
def test_bad_options_are_refused(bad):
    with pytest.raises(OptionError, match=list(bad)[-1]):
        following_edition(**bad)
