import contextlib
import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env.games.astrocards.edition import Card, Edition, load_edition
from zodiac_env.support.errors import OptionError, ParseError

STANDARD = load_edition()
CLEAN = STANDARD.to_csv()
TABLE = list(csv.reader(io.StringIO(CLEAN)))
SAMPLE = Path(__file__).parents[2] / "samples" / "edition-v1.csv"
QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_cell(row, column, value):
    rows = [list(cells) for cells in TABLE]
    rows[row - 1][TABLE[0].index(column)] = value
    return written(rows)


def without(*constellations):
    return written(row for row in TABLE if row[2] not in constellations)


def with_first_card(**change):
    return Edition("=mine", (replace(STANDARD.cards[0], **change), *STANDARD.cards[1:]))


DECIMAL_COMMAS = [[re.sub(r"(\d)\.(\d)", r"\1,\2", cell) for cell in row] for row in TABLE]
SAVED_FORMS = {
    "bom and crlf": written(TABLE).encode("utf-8-sig"),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "semicolons and decimal commas": written(DECIMAL_COMMAS, delimiter=";").encode(),
    "quoted decimal commas": written(DECIMAL_COMMAS, quoting=csv.QUOTE_ALL).encode(),
    "unicode text with tabs": written(TABLE, delimiter="\t").encode("utf-16"),
    "title in windows-1252": f"Édition; name, id\n,,,\n{CLEAN}".encode("cp1252"),
    "separator hint": f"sep=;\n{written(TABLE, delimiter=';')}".encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n").encode(),
    "comment": f"{CLEAN}# spare cards, for later\n".encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "minus signs": CLEAN.replace(",-", ",−").encode(),
    "columns moved and added": written(["", *row[::-1], "notes"] for row in TABLE).encode(),
    "no name or version": written(row[:-2] for row in TABLE).encode(),
    "rows moved": written([TABLE[0], *TABLE[81:], *TABLE[80:0:-1]]).encode(),
    "upper case": written(
        [cell if at in (1, 5) and row[0] != "id" else cell.upper() for at, cell in enumerate(row)]
        for row in TABLE
    ).encode(),
    "full names": CLEAN.replace(",Tau,", ",taurus,").replace("catalogue_", "Catalog ").encode(),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_gives_the_same_deck(form, tmp_path):
    (tmp_path / "deck.csv").write_bytes(SAVED_FORMS[form])
    assert load_edition(tmp_path / "deck.csv").cards == STANDARD.cards


FIFTH_CARD = "Tau5,Elnath,Tau,ecliptic,yellow\n"
BROKEN = {
    "missing permanent constellation: Leo": without("Leo"),
    "missing permanent constellation: Ursa Minor, Octans": without("UMi", "Oct"),
    "rows 18, 19, 20, 21: missing permanent constellation: Leo": CLEAN.replace("Leo", "Lyr"),
    "rows 6, 7, 8, 9, 106: Taurus has 5 cards, but a set has 4": CLEAN + FIFTH_CARD,
    "rows 8, 9, 10, 11, 108: Taurus has 5": f"My deck\n\n{CLEAN}{FIFTH_CARD}",
    "rows 2, 3, 4: Aries has 3 cards": written(TABLE[:1] + TABLE[2:]),
    "rows 50-61: the northern group has 3 sets (UMi, Cas, UMa), but an edition has 4": without(
        "Dra"
    ),
    "the equatorial group has 4 sets": without("Ori", "Oph"),
    "the equatorial group has 3 sets": without("Ori", "Mon"),
    "row 6: Taurus belongs in the ecliptic group, not the northern": with_cell(
        6, "group", "northern"
    ),
    "row 82: Orion belongs in the equatorial group": with_cell(82, "group", "southern"),
    "Sculptor fits no group": CLEAN.replace("Cet", "Scl"),
    "the cards of Hercules must all be in one group": with_cell(98, "group", "northern").replace(
        "Cet", "Her"
    ),
    "Taurus needs the ids Tau1 to Tau4, not Tau2, Tau2": with_cell(6, "id", "Tau2"),
    "row 6: a card of Taurus has an id from Tau1 to Tau4, not 'Gem1'": with_cell(6, "id", "Gem1"),
    "row 6: unknown constellation 'Tauros'. Did you mean 'Taurus'?": with_cell(
        6, "constellation", "Tauros"
    ),
    "row 7: unknown corner 'bleu'. Did you mean 'blue'?": with_cell(7, "corner", "bleu"),
    "row 7: a card needs its name": with_cell(7, "name", ""),
    "rows 6, 7: Tau1 and Tau2 both show m45": with_cell(7, "catalogue_id", "m45"),
    "row 6: ra must be a decimal number of degrees": with_cell(6, "ra", "03:47:28"),
    "row 6: dec must be from -90 to 90": with_cell(6, "dec", "241053"),
    "row 2: the format is '2', but": with_cell(2, "format", "2"),
    "row 2: 15 cells under 12 headings": "\n".join(map(",".join, DECIMAL_COMMAS)),
    "row 1: unknown column 'magnitdue'. Did you mean": with_cell(1, "magnitude", "magnitdue"),
    "row 1: the column 'name' appears twice": with_cell(1, "kind", "Name"),
    "row 1: the header has no column 'corner'": with_cell(1, "corner", ""),
    "row 2: this is not CSV": with_cell(2, "name", "x" * 200_000),
    "over 1,000 cards": CLEAN * 10,
    "no cards under the header": written(TABLE[:1]),
    "no header row": written(TABLE[1:]),
}


@pytest.mark.parametrize("message", BROKEN)
def test_a_broken_file_names_the_row_and_the_rule(message):
    with pytest.raises(ParseError, match=re.escape(message)):
        Edition.from_csv(BROKEN[message])


def test_only_five_columns_are_needed():
    card = Edition.from_csv(written(row[:5] for row in TABLE)).sets["Tau"][0]
    assert card == Card("Tau1", "Pleiades", "Tau", "ecliptic", "blue")


def test_the_sample_of_format_1_still_reads_and_writes():
    edition = load_edition(SAMPLE)
    assert (edition.name, len(edition.cards)) == ("sample", 104)
    assert edition.sets["Tau"][3] == Card(
        "Tau4",
        "Aldebaran",
        "Tau",
        "ecliptic",
        "yellow",
        "HIP 21421",
        "star",
        68.9802,
        16.5093,
        0.87,
    )
    assert edition.to_csv() == SAMPLE.read_text()


@pytest.mark.parametrize("name", ["=1+1", "-5", "@x", "'=1", "'tis", 'a,"b";c', "#1", "η Boötis"])
def test_names_stay_text_and_come_back(name, tmp_path):
    with_first_card(name=name).save(tmp_path / "deck.csv")
    loaded = load_edition(tmp_path / "deck.csv")
    assert (loaded.name, loaded.cards[0].name) == ("=mine", name)
    row = list(csv.reader(io.StringIO(loaded.to_csv())))[1]
    assert not any(cell.startswith(("=", "-", "@")) for cell in row)


@QUICK
@given(st.text(max_size=8), st.none() | st.floats(-30, 40))
def test_any_card_that_can_be_made_comes_back(text, magnitude):
    with contextlib.suppress(OptionError):
        edition = with_first_card(name=text, kind=text, magnitude=magnitude)
        assert Edition.from_csv(edition.to_csv()) == edition


@QUICK
@given(st.integers(0, 400), st.integers(0, 30), st.text(max_size=8) | st.text(',;"\n\r\0-.1e#'))
def test_any_edit_gives_an_edition_or_our_own_error(start, length, text):
    with contextlib.suppress(ParseError):
        edition = Edition.from_csv(CLEAN[:start] + text + CLEAN[start + length :])
        assert len(edition.cards) == 104


@pytest.mark.parametrize(
    "form",
    ["{}-Oct", "0{}-Oct", "Oct-0{}", "0{}. Okt", "0{}-oct.", "10/{}/2026", "0{}/10/2026",
     "2026-10-0{}", "01.10.200{}", "2026-10-0{} 00:00:00"],
)  # fmt: skip
def test_ids_that_a_spreadsheet_took_for_dates_are_read(form):
    saved = re.sub(r"\bOct([1-4])\b", lambda found: form.format(found[1]), CLEAN)
    assert saved != CLEAN and Edition.from_csv(saved) == STANDARD
