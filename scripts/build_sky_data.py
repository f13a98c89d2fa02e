"""Build Astrocards' sky data and its standard edition from OpenNGC and d3-celestial.

    pip install pyongc==1.2.2
    npm pack d3-celestial@0.7.35
    python scripts/build_sky_data.py d3-celestial-0.7.35.tgz

Names, kinds, positions and magnitudes come from the catalogues; this file only chooses among them.
"""

import argparse
import csv
import io
import json
import math
import re
import sqlite3
import tarfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import Any

from zodiac_env.games.astrocards.edition import Edition, sky
from zodiac_env.games.astrocards.edition.catalogue import SkyObject, choose, natural_group
from zodiac_env.games.astrocards.edition.validity import OPHIUCHUS, PERMANENT, SET_SIZE
from zodiac_env.support.files import write_text

VARIABLE_SETS = ("Cas", "Dra", "UMa", "Car", "Cru", "Tuc", "Ori", "Mon", "Aql", "Ser", "Cet")
# Cards that the standard edition has whatever their fame, by their names in the catalogues.
FAVOURITES = {
    "Tau": ("Pleiades", "Hyades", "Crab Nebula", "Aldebaran"),
    "Ori": ("Orion Nebula", "Horsehead Nebula", "Betelgeuse", "Rigel"),
    "Gem": ("Pollux", "Castor"),
    "Sgr": ("Lagoon Nebula", "Trifid Nebula", "Messier 22"),
    "UMi": ("Polaris",),
    "Oct": ("Polaris Australis",),
    "Cet": ("Mira",),
}
CANDIDATES_IN_CONSTELLATION = 24
KINDS = {
    "G": "galaxy",
    "GPair": "galaxy group",
    "GTrpl": "galaxy group",
    "GGroup": "galaxy group",
    "OCl": "open cluster",
    "GCl": "globular cluster",
    "Cl+N": "nebula",
    "Neb": "nebula",
    "HII": "emission nebula",
    "EmN": "emission nebula",
    "RfN": "reflection nebula",
    "DrkN": "dark nebula",
    "PN": "planetary nebula",
    "SNR": "supernova remnant",
}
# OpenNGC gives IC 434 a name that d3-celestial gives NGC 2024, and NGC 4990 that of NGC 4490.
DISPUTED_NAMES = ("IC 434", "NGC 4990")
LOOKS = ("catalogue_id", "size", "squash", "angle", "morphology", "colour_index")
SAME_PLACE_DEGREES = 0.02  # closer objects of a colour are parts of one, or one listed twice


class Celestial:
    """The d3-celestial package, read from its npm archive."""

    def __init__(self, archive: Path) -> None:
        self.archive = archive

    def text(self, name: str) -> str:
        with tarfile.open(self.archive) as package:
            file = package.extractfile(f"package/{name}")
            assert file is not None
            return file.read().decode()

    def table(self, name: str) -> Any:
        table = json.loads(self.text(f"data/{name}.json"))
        return table.get("features", table)


def build_constellations(celestial: Celestial) -> dict[str, dict[str, Any]]:
    # Serpens comes in two parts, Caput and Cauda, which are joined here.
    found: dict[str, dict[str, Any]] = {}
    for feature in celestial.table("constellations"):
        name = feature["properties"]["name"].removesuffix(" Caput").removesuffix(" Cauda")
        found[feature["id"]] = {"name": name, "figure": [], "boundary": []}
    for part, table in (("figure", "constellations.lines"), ("boundary", "constellations.bounds")):
        for feature in celestial.table(table):
            for line in feature["geometry"]["coordinates"]:
                found[feature["id"]][part].append([[round(x % 360, 4), y] for x, y in line])
    return found


def stars(celestial: Celestial) -> Iterator[SkyObject]:
    names = celestial.table("starnames")
    for feature in celestial.table("stars.8"):
        entry, magnitude = names.get(str(feature["id"]), {}), float(feature["properties"]["mag"])
        name = entry.get("name") or bayer_name(entry)
        if name and entry.get("c"):
            ra, dec = feature["geometry"]["coordinates"]
            fame = round(62 - 9 * magnitude) + (12 if entry["name"] else 0)
            number = f"HIP {feature['id']}"
            yield SkyObject(entry["c"], name, number, "star", ra % 360, dec, magnitude, fame)


def bayer_name(entry: dict[str, str]) -> str:
    """A name such as Gamma2 Oct, or nothing for a star without a Greek letter."""
    match = re.fullmatch(r"([\u03b1-\u03c9])(\d?)", entry.get("bayer", ""))
    if not match:
        return ""
    letter = unicodedata.name(match[1]).split()[-1].title().replace("Lamda", "Lambda")
    return f"{letter}{match[2]} {entry.get('c')}"


def ngc_rows(database: Path) -> Iterator[tuple[str, str, sqlite3.Row]]:
    """Each object's designation, its catalogue id (Messier's if it has one), and its entry."""
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        rows = connection.execute("SELECT * FROM objects ORDER BY name").fetchall()
    for row in rows:
        designation = re.fullmatch(r"([A-Za-z]+)0*(\d[\d-]*)", row["name"])
        if row["type"] in KINDS and designation:
            listed = f"{designation[1]} {designation[2]}"
            yield listed, f"M {int(row['messier'])}" if row["messier"] else listed, row


def looks(celestial: Celestial, database: Path) -> Iterator[tuple[Any, ...]]:
    """What a card's drawing of an object goes by, as rows of `LOOKS`."""
    for star in celestial.table("stars.8"):
        yield f"HIP {star['id']}", None, None, None, None, star["properties"]["bv"]
    for _, number, row in ngc_rows(database):
        squash = round(row["minax"] / row["majax"], 2) if row["minax"] and row["majax"] else None
        yield number, row["majax"] or None, squash, row["pa"], row["hubble"], None


def write_table(name: str, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows([header, *rows])
    write_text(sky.DATA / name, table.getvalue())


def deep_sky_objects(celestial: Celestial, database: Path) -> Iterator[SkyObject]:
    other_names = {key: entry["name"] for key, entry in celestial.table("dsonames").items()}
    other_magnitudes = {
        it["id"]: float(it["properties"]["mag"]) for it in celestial.table("dsos.6")
    }
    for listed, number, row in ngc_rows(database):
        name = common_name(row["commonnames"], other_names.get(listed, ""))
        name = "" if listed in DISPUTED_NAMES else name
        magnitudes = (row["vmag"], other_magnitudes.get(listed), row["bmag"])
        magnitude = next((it for it in magnitudes if it is not None and it < 30), None)
        kind = KINDS[row["type"]]
        if kind == "dark nebula":
            magnitude = None  # it gives no light: the listed number is not a brightness
        if magnitude is None and not name:
            continue
        if row["type"] == "Cl+N" and "Nebula" not in name:
            kind = "open cluster"
        caldwell = re.search(r"(^|,)C ?\d{3}(,|$)", f"{row['name']},{row['identifiers']}")
        fame = round(48 - 3 * (12 if magnitude is None else magnitude))
        fame += 30 * bool(row["messier"]) + 20 * bool(caldwell)
        fame += 25 if name else 8 * (listed in other_names)
        yield SkyObject(
            "Ser" if row["const"] in ("Se1", "Se2") else row["const"],
            name or re.sub("^M ", "Messier ", number),
            number,
            kind,
            math.degrees(row["ra"]),
            math.degrees(row["dec"]),
            magnitude,
            fame,
        )


def common_name(listed: str | None, second_opinion: str) -> str:
    """The OpenNGC name that d3-celestial also uses, or else OpenNGC's first."""
    names = [name.removeprefix("the ") for name in (listed or "").split(",") if name]
    if not names:
        return ""
    agreed = second_opinion.lower() in (name.lower() for name in names)
    abbreviated = names[0][0].islower()  # such as "tet Car Cluster"
    if second_opinion and second_opinion.isascii() and (agreed or abbreviated):
        return second_opinion
    return names[0][0].upper() + names[0][1:]


def candidates(short: str, objects: list[SkyObject]) -> list[SkyObject]:
    """A constellation's best objects. Its catalogue and the IAU boundary must both put it there."""
    distinct: list[SkyObject] = []
    for it in sorted(objects, key=lambda it: (-it.fame, it.catalogue_id)):
        if it.constellation != short or any(same_object(it, other) for other in distinct):
            continue
        it = it._replace(ra=round(it.ra, 4), dec=round(it.dec, 4))
        if sky.contains(short, it.ra, it.dec):
            distinct.append(it)
        else:
            print(
                f"left out: {it.catalogue_id} is listed in {short}, but lies outside its boundary"
            )
    wanted = favourites(short, distinct)
    others = [it for it in distinct if it not in wanted]
    return wanted + choose(others, CANDIDATES_IN_CONSTELLATION - len(wanted), luck=evenness)


def evenness(it: SkyObject) -> int:
    """Counts fame twice more, so that obscure objects are not listed for their colour alone."""
    return 2 * it.fame


def same_object(one: SkyObject, other: SkyObject) -> bool:
    if one.name == other.name or one.catalogue_id == other.catalogue_id:
        return True
    north = abs(one.dec - other.dec)
    if one.corner != other.corner or north > SAME_PLACE_DEGREES:
        return False
    return abs(one.ra - other.ra) * math.cos(math.radians(one.dec)) < SAME_PLACE_DEGREES


def favourites(short: str, objects: list[SkyObject]) -> list[SkyObject]:
    by_name = {it.name: it for it in objects}
    return [by_name[name] for name in FAVOURITES.get(short, ())]


def standard_edition(objects: dict[str, list[SkyObject]]) -> Edition:
    cards = []
    for short in (*PERMANENT, *VARIABLE_SETS, OPHIUCHUS):
        chosen = favourites(short, objects[short])
        others = [it for it in objects[short] if it not in chosen]
        chosen += choose(others, SET_SIZE - len(chosen), [it.corner for it in chosen])
        group = natural_group(short) or ""
        cards += [it.card(number, group) for number, it in enumerate(chosen, start=1)]
    return Edition("standard", tuple(cards))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild zodiac_env/games/astrocards/data.")
    parser.add_argument("archive", type=Path, help="the file that `npm pack d3-celestial` writes")
    celestial = Celestial(parser.parse_args().archive)
    pyongc = {file.name: Path(file.locate()) for file in metadata.files("pyongc") or ()}

    entries = [
        f"{json.dumps(short)}:{json.dumps(entry, separators=(',', ':'))}"
        for short, entry in build_constellations(celestial).items()
    ]
    # Written first: `sky` reads this file for everything below.
    write_text(sky.DATA / "constellations.json", "{\n" + ",\n".join(entries) + "\n}\n")

    everything = [*stars(celestial), *deep_sky_objects(celestial, pyongc["ongc.db"])]
    playable = filter(natural_group, sky.abbreviations())
    objects = {short: candidates(short, everything) for short in playable}
    chosen = [it for listed in objects.values() for it in listed]
    write_table("objects.csv", SkyObject._fields, chosen)
    ids = {it.catalogue_id for it in chosen}
    rows = (row for row in looks(celestial, pyongc["ongc.db"]) if row[0] in ids)
    write_table("looks.csv", LOOKS, rows)
    standard_edition(objects).save(sky.DATA / "standard.csv", overwrite=True)

    write_text(sky.DATA / "LICENSE-OpenNGC.txt", pyongc["CC-BY-SA-4.0.txt"].read_text("utf-8"))
    write_text(sky.DATA / "LICENSE-d3-celestial.txt", celestial.text("LICENSE").replace("\r", ""))


if __name__ == "__main__":
    main()
