"""The published figures are the saved results. Nothing is measured here."""

import json
import sys

import pytest

from benchmarks import report, run
from zodiac_env import ZodiacError
from zodiac_env.registry import GAMES

RESULTS = json.loads((run.ROOT / run.RESULTS).read_text())
PAGE = (run.ROOT / run.PAGE).read_text(encoding="utf-8")


def test_the_page_shows_the_saved_results():
    assert report.filled(PAGE, RESULTS) == PAGE


def test_a_row_gives_the_ratio_of_the_medians():
    rates = {"clash": [5e4, 0, 0], "astrocards": [4.9e4, 0, 0], "peer": [1e4, 0, 0]}
    clash, astrocards = report.comparison({"aec": rates}).splitlines()[2:]
    assert clash.endswith("| 10k | 5.00× |") and astrocards.endswith("| 10k | 4.90× |")


@pytest.mark.slow
def test_redrawing_elsewhere_shows_only_what_was_measured_there(tmp_path, monkeypatch):
    names = ["peer", *(f"{game} {backend}" for game in GAMES for backend in report.BACKENDS)]
    sizes = {name: {"1": 1e3, "1000": 1e6} for name in names}
    (tmp_path / run.RESULTS).parent.mkdir()
    (tmp_path / run.RESULTS).write_text(json.dumps({"format": 1, "sizes": sizes}))
    monkeypatch.setattr(sys, "argv", ["run", "--redraw", "--out", str(tmp_path)])
    run.main()
    assert "Not measured yet." in (tmp_path / run.PAGE).read_text(encoding="utf-8")
    assert (tmp_path / run.PLOT).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 2}'])
def test_results_of_another_format_are_refused(tmp_path, text):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(ZodiacError, match="format 1"):
        run.saved_results(tmp_path / "results.json")
