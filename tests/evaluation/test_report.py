import csv
from html.parser import HTMLParser

import pytest

from zodiac_env import ZodiacError, evaluate

NAMES = ["<script>alert(1)</script>", "=SUM(A1) [red]$\\x$ 星\x1b"]
PRINTED = [NAMES[0], NAMES[1].replace("\x1b", "?")]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], set()
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key.endswith(("src", "href"))]

    def handle_data(self, data):
        self.texts.add((self.lasttag, data))


@pytest.fixture(scope="module")
def result():
    return evaluate("astrocards", dict(zip(NAMES, ["greedy", "heuristic"], strict=True)), games=8)


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
def test_the_html_report_stands_alone_and_names_stay_text(result, tmp_path):
    result.save_html(tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert {"svg", "table"} <= page.tags and not {"script", "link"} & page.tags
    assert all(link.startswith("#") for link in page.links)
    assert all({("td", name), ("text", name)} <= page.texts for name in PRINTED)
    assert ("h2", "By seat") in page.texts


def test_the_terminal_shows_names_as_typed(result, capsys):
    result.show()
    shown = capsys.readouterr().out
    assert all(name in shown for name in PRINTED) and "By seat" not in shown
    result.show(details=True)
    assert "By seat" in capsys.readouterr().out


def test_the_csv_has_a_row_a_game_and_no_formula(result, tmp_path):
    result.save_csv(tmp_path / "games.csv")
    with (tmp_path / "games.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["agent"] for row in rows} == {PRINTED[0], "'" + PRINTED[1], "random"}
    assert [(row["result"], float(row["points_3"])) for row in rows] == [
        (row["result"], row["points"][3]) for row in result.rows
    ]


@pytest.mark.parametrize("save", ["save_csv", "save_html"])
def test_a_file_is_not_replaced_unasked(result, tmp_path, save):
    (tmp_path / "mine").write_text("notes")
    with pytest.raises(ZodiacError, match="exists"):
        getattr(result, save)(tmp_path / "mine")
    assert (tmp_path / "mine").read_text() == "notes"
