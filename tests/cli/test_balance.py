import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent.parent / "samples/balance-v1.json"


@pytest.mark.slow
def test_the_whole_report(zodiac):
    files = ["--csv", "signs.csv", "--html", "signs.html", "--plot", "signs.png"]
    status, output = zodiac("balance", "--agent", "greedy", "--games", 2, "--max-turns", 20, *files)
    assert status == 0
    for part in ("The row's score", "best mix", "leo-pisces", "The first player", "median"):
        assert part in output.out
    assert len(Path("signs.csv").read_text().splitlines()) == 1 + 144 + 13
    assert Path("signs.html").read_text(encoding="utf-8").count("<svg") == 4
    assert Path("signs.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_astrocards_has_a_matrix_too(zodiac):
    report = json.loads(
        zodiac("balance", "astrocards", "--agent=random", "--games=2", "--json")[1].out
    )
    assert report.keys() >= json.loads(SAMPLE.read_text()).keys()
    assert len(report["matrix"]) == 12 and report["presets"] == {}
    assert sum(report["equilibrium"].values()) == pytest.approx(1)


def test_presets_alone_even_if_no_game_finishes(zodiac):
    command = ["balance", "--agent", "random", "--games", 4, "--max-turns", 1]
    report = json.loads(zodiac(*command, "--preset", "Leo-Pisces", "--json")[1].out)
    assert "matrix" not in report and report["turns"] is None
    assert [(p["signs"], p["truncations"]) for p in report["presets"].values()] == [
        (["leo", "pisces"], 4)
    ]
    shown = zodiac(*command, "--preset", "all", "--opening", 2)[1].out
    assert "52 games" in shown and "2 random actions" in shown


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--preset leo-pices", "Did you mean 'leo-pisces'"),
        ("astrocards --preset all", "astrocards has no presets"),
        ("--plot map.txt", "ends in .png"),
        ("--option players=4", "balance sets players itself"),
    ],
)
def test_bad_input_is_one_line(zodiac, typed, message):
    assert message in zodiac("balance", *typed.split())[0]
