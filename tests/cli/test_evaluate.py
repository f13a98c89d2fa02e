import json
from pathlib import Path

import pytest

from tests.reports import has_the_keys_of
from zodiac_env import evaluate
from zodiac_env.games.clash.game import Clash

SAMPLES = Path(__file__).parent.parent / "samples"
SAMPLE_RUN = "evaluate clash greedy --against random --games 2 --sign leo"


def test_json_is_what_python_gives(zodiac):
    status, output = zodiac(
        *["evaluate", "astrocards", "greedy", "--against", "random,heuristic", "--json"],
        *["--games", "3e1", "--seed", "4", "--players", "3", "--option", "ophiuchus=true"],
        *["--opening", "2"],
    )
    expected = evaluate(
        "astrocards", "greedy", ["random", "heuristic"], 30, 4, opening=2, players=3, ophiuchus=True
    )
    assert status == 0 and json.loads(output.out) == expected.to_dict()
    assert "60/60" in output.err


def test_the_formats_keep_the_fields_of_their_samples(zodiac):
    _, output = zodiac(*SAMPLE_RUN.split(), "--json", "--csv", "games.csv")
    assert has_the_keys_of("evaluation-v1.json", json.loads(output.out))
    files = (Path("games.csv"), SAMPLES / "evaluation-v1.csv")
    assert len({file.read_text("utf-8-sig").splitlines()[0] for file in files}) == 1


@pytest.mark.slow
def test_the_ladder_is_the_games_own(zodiac, monkeypatch):
    monkeypatch.setattr(Clash, "ladder", ("random", "search:2"))
    _, output = zodiac("evaluate", "clash", "greedy", "--against", "ladder", "--games", 2, "--json")
    assert [m["opponent"] for m in json.loads(output.out)["matches"]] == ["random", "search:2"]


def test_a_users_module_may_print_without_spoiling_json(zodiac, monkeypatch, tmp_path):
    Path("chatty.py").write_text("def act(_, masks):\n print('hm')\n return masks.argmax(1)\n")
    monkeypatch.syspath_prepend(tmp_path)
    _, output = zodiac("evaluate", "clash", "chatty:act", "--games", 2, "--json")
    assert json.loads(output.out)["losses"] == 2 and "hm" in output.err


@pytest.mark.slow
def test_the_table_and_the_files(zodiac):
    Path("games.csv").write_text("mine")
    command = [*SAMPLE_RUN.split(), "--csv", "games.csv", "--html", "a/report.html"]
    assert "games.csv exists" in zodiac(*command)[0]
    assert Path("games.csv").read_text() == "mine" and not Path("a").exists()

    status, output = zodiac(*command, "--force", "--details", "--save-games", "games")
    assert status == 0
    assert all(word in output.out for word in ("reference", "Ratings", "By seat", "distinct"))
    assert len(Path("games.csv").read_text().splitlines()) == 3
    assert "<svg" in Path("a/report.html").read_text(encoding="utf-8")
    assert len(list(Path("games").rglob("*.txt"))) == 2
    assert "reference" not in zodiac(*SAMPLE_RUN.split(), "--no-reference")[1].out


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("clsh greedy", "Did you mean 'clash'"),
        ("clash greedy --games 1.5", "--games must be a whole number"),
        ("clash greedy --rounds 2", "unknown clash option 'rounds'"),
        ("clash greedy --option seed=3", "unknown clash option 'seed'"),
        ("clash greedy --signs leo", "signs needs 2 signs"),
        ("clash greedy --executor rey", "Did you mean 'ray'"),
    ],
)
def test_bad_input_is_one_line(zodiac, typed, message):
    status, output = zodiac("evaluate", *typed.split())
    assert message in status and output.out == ""
