import random

import pytest

from zodiac_env.games.astrocards.edition import load_edition, sky
from zodiac_env.games.astrocards.edition.catalogue import catalogue
from zodiac_env.support.errors import OptionError


def test_all_88_constellations_have_a_name_and_a_figure():
    assert len({sky.constellation_name(short) for short in sky.abbreviations()}) == 88
    for short in sky.abbreviations():
        lines = sky.figure(short)
        assert lines and all(len(line) >= 2 for line in lines)
        assert all(0 <= ra < 360 and -90 <= dec <= 90 for line in lines for ra, dec in line)
    assert sky.constellation_name("Ser") == "Serpens"
    with pytest.raises(OptionError, match="Did you mean 'Orion'"):
        sky.figure("Orian")


def test_a_figure_joins_the_stars_on_the_cards():
    points = {point for line in sky.figure("Ori") for point in line}
    stars = [card for card in load_edition().sets["Ori"] if card.kind == "star"]
    assert len(stars) == 2
    assert all((star.ra, star.dec) in points for star in stars)


def test_the_boundaries_cover_the_sky_exactly_once():
    generator = random.Random(0)
    positions = [(generator.uniform(0, 360), generator.uniform(-90, 90)) for _ in range(150)]
    for ra, dec in [*positions, (0, 90), (0, -90), (360, 0)]:
        assert sum(sky.contains(short, ra, dec) for short in sky.abbreviations()) == 1


def test_every_candidate_is_listed_once_and_lies_in_its_constellation():
    objects = [it for listed in catalogue().values() for it in listed]
    assert len({it.catalogue_id for it in objects}) == len(objects) > 1000
    assert all(sky.contains(it.constellation, it.ra, it.dec) for it in objects)


def test_the_data_is_small_and_carries_its_licences():
    sizes = {file.name: file.stat().st_size for file in sky.DATA.iterdir()}
    assert sum(sizes.values()) < 400_000
    assert {"README.md", "LICENSE-OpenNGC.txt", "LICENSE-d3-celestial.txt"} <= set(sizes)
