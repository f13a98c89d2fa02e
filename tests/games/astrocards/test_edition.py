import pickle
from collections import Counter
from dataclasses import replace

import pytest

from zodiac_env.games.astrocards.edition import CORNERS, Card, Edition, load_edition
from zodiac_env.games.astrocards.edition.validity import doubts
from zodiac_env.support.errors import OptionError, ParseError

STANDARD = load_edition()


def groups(edition):
    return Counter(cards[0].group for cards in edition.sets.values())


def test_the_standard_edition_has_104_different_objects_in_canonical_order():
    assert " ".join(STANDARD.sets) == (
        "Ari Tau Gem Cnc Leo Vir Lib Sco Sgr Cap Aqr Psc UMi Cas Dra UMa Oct Car Cru Tuc "
        "Ori Mon Aql Ser Cet Oph"
    )
    assert [card.id for card in STANDARD.cards] == [
        f"{short}{number}" for short in STANDARD.sets for number in (1, 2, 3, 4)
    ]
    assert len({card.catalogue_id for card in STANDARD.cards}) == 104
    assert len({card.name for card in STANDARD.cards}) == 104


def test_standard_cards_have_data_and_lie_in_their_constellations():
    assert all(card.kind and None not in (card.ra, card.dec) for card in STANDARD.cards)
    assert doubts(STANDARD.cards) == []
    corners = Counter(card.corner for card in STANDARD.cards)
    assert all(corners[corner] >= 15 for corner in CORNERS)


def test_taurus_is_the_set_of_the_rules_example():
    taurus = STANDARD.sets["Tau"]
    assert [card.name for card in taurus] == ["Pleiades", "Hyades", "Crab Nebula", "Aldebaran"]
    values = {"white": 5, "blue": 10, "red": 20, "yellow": 25}
    assert sum(values[card.corner] for card in taurus) == 65
    assert taurus[0].constellation_name == "Taurus"


def test_ophiuchus_takes_the_place_of_the_last_equatorial_set():
    plain, extended = STANDARD.in_play(False), STANDARD.in_play(True)
    assert plain.cards == STANDARD.cards[:100]
    assert extended.cards == STANDARD.cards[:96] + STANDARD.sets["Oph"]
    assert groups(plain) == {"ecliptic": 12, "northern": 4, "southern": 4, "equatorial": 5}
    assert groups(extended) == {"ecliptic": 13, "northern": 4, "southern": 4, "equatorial": 4}
    assert plain.in_play(False) is plain
    assert extended.in_play(True) is extended
    assert Edition.from_csv(extended.to_csv()) == extended


def test_an_edition_says_when_it_cannot_be_played_that_way():
    with pytest.raises(OptionError, match="has no Ophiuchus"):
        STANDARD.in_play(False).in_play(True)
    with pytest.raises(OptionError, match="pass ophiuchus=True"):
        STANDARD.in_play(True).in_play(False)


def test_only_the_order_of_the_equatorial_sets_matters():
    backwards = Edition("backwards", STANDARD.cards[::-1])
    assert backwards.cards[:80] == STANDARD.cards[:80]
    assert list(backwards.sets)[20:] == ["Cet", "Ser", "Aql", "Mon", "Ori", "Oph"]


def test_editions_hash_and_pickle():
    copy = pickle.loads(pickle.dumps(STANDARD))
    assert copy.name == "standard"
    assert {STANDARD, copy, Edition("renamed", list(STANDARD.cards))} == {STANDARD}


def test_load_edition_takes_a_name_a_path_or_an_object(tmp_path):
    small = STANDARD.in_play(True)
    small.save(tmp_path / "small.csv")
    with pytest.raises(OptionError, match="overwrite=True"):
        STANDARD.save(tmp_path / "small.csv")
    assert load_edition("standard") is load_edition(None) is STANDARD
    assert load_edition(small) is small
    assert load_edition(tmp_path / "small.csv") == load_edition(f"{tmp_path}/small.csv") == small
    with pytest.raises(ParseError, match=r"absent\.csv"):
        load_edition(tmp_path / "absent.csv")
    with pytest.raises(OptionError, match="edition must be"):
        load_edition(3)


def test_an_edition_is_checked_on_construction():
    with pytest.raises(OptionError, match="missing permanent constellation: Aries"):
        Edition("short", STANDARD.cards[4:])
    with pytest.raises(OptionError, match="must be Card objects"):
        Edition("ids", ["Tau1"])


def test_a_card_is_respelt_as_the_rules_spell_it():
    card = Card("SCO 1", " Shaula ", "scorpio", "Ecliptic", "YELLOW", kind="Star")
    assert card == Card("Sco1", "Shaula", "Sco", "ecliptic", "yellow", kind="star")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dec": float("nan")}, "dec must be from -90 to 90"),
        ({"ra": 10**400}, "ra must be from 0 to 360"),
        ({"magnitude": "3"}, "magnitude must be a number"),
        ({"name": " "}, "needs a name"),
        ({"name": "\x1b[2J"}, "cannot be printed"),
        ({"name": "x" * 101}, "longer than 100"),
        ({"kind": None}, "kind must be text"),
    ],
)
def test_a_bad_field_is_refused(change, message):
    with pytest.raises(OptionError, match=message):
        replace(STANDARD.cards[0], **change)


def test_doubtful_astronomy_is_reported():
    pleiades = STANDARD.sets["Tau"][0]
    (misplaced,) = doubts([replace(pleiades, ra=pleiades.ra / 15)])
    assert "lies outside Taurus" in misplaced
    (miscoloured,) = doubts([replace(pleiades, corner="red")])
    assert "is blue" in miscoloured
    assert doubts([replace(pleiades, ra=None, kind="comet")]) == []
