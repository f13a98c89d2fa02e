"""Games from the user's own positions."""

import json
import pickle
from pathlib import Path

import minari
import numpy as np
import pytest

import zodiac_env
from tests.games.contracts import BACKENDS, assert_positions_round_trip, games_in_progress
from tests.training.small import run
from zodiac_env import ZodiacError, evaluate, load_record, make_batch
from zodiac_env.core.batch import Batch, started
from zodiac_env.core.starts import read_starts
from zodiac_env.registry import make_game
from zodiac_env.training import resume

# Seat 0 wins at once by placing on jupiter, and in the second one seat 1 does.
WINS = [
    "signs=leo,virgo rings=0,0,0 movers=saturn/libra stars=aries,venus,sun0/-",
    "signs=pisces,taurus rings=0,0,0 movers=libra/saturn stars=-/aries,venus,sun0 seat=1",
]


def positions_of(batch):
    return [batch.position(index) for index in range(len(batch))]


def test_each_start_is_played_from_both_sides():
    rows = evaluate("clash", "greedy", starts=WINS).rows
    assert [(row["sign"], row["result"], row["steps"]) for row in rows] == [
        ("leo", "win", 1),
        ("virgo", "loss", 1),
        ("pisces", "loss", 1),
        ("taurus", "win", 1),
    ]


def test_more_games_go_round_again_and_fewer_are_reported(capsys):
    rows = evaluate("clash", "greedy", games=6, starts=iter(WINS)).rows
    assert [row["signs"][0] for row in rows[::2]] == ["leo", "pisces", "leo"]
    evaluate("clash", "greedy", games=2, starts=WINS).show()
    assert "Only the first 1 of the 2 given starts" in capsys.readouterr().out


def test_an_option_that_the_starts_overrule_is_pointed_out():
    given = {"presets": "leo-pisces", "starts": f"{WINS[0]} turns_left=9"}
    found = zodiac_env.balance("clash", "greedy", vary={"max_turns": [5, 50]}, **given)
    assert found.warnings[0].startswith("max_turns=50 changed none of these games. What a start")


def test_signs_replace_the_positions_own():
    rows = evaluate("clash", "greedy", starts=WINS[0], signs=("aries", "libra"), sign="libra").rows
    assert [row["signs"] for row in rows] == [["libra", "aries"], ["aries", "libra"]]


@pytest.mark.slow
@pytest.mark.parametrize("signs", [("gemini", "libra"), ("leo", "leo")])
def test_a_position_with_other_signs_is_still_a_position(signs):
    batch = games_in_progress("clash", 120, 90, signs=signs, protect_spawns=True)
    game = make_game("clash", {"signs": ("virgo", "aries"), "protect_spawns": True})
    states = read_starts(game, positions_of(batch))
    assert np.array_equal(states["stars"], batch.raw["stars"])
    assert_positions_round_trip(Batch(game, states, "numba", 1), steps=2)


@pytest.mark.slow
def test_astrocards_starts_go_on_to_later_rounds(tmp_path):
    options = {"players": 3, "rounds": 2}
    starts = positions_of(games_in_progress("astrocards", 2, 30, **options))
    result = evaluate("astrocards", "greedy", starts=starts, save_games=tmp_path, **options)
    records = [load_record(file).entries for file in sorted(tmp_path.rglob("*.txt"))]
    assert result.games == 6 and [own[0].text for own in records] == np.repeat(starts, 3).tolist()
    deals = [[entry.text.split()[0] for entry in own if entry.seat is None][1] for own in records]
    assert len(set(deals[:3])) == 1 and deals[0] != deals[3]


@pytest.mark.slow
def test_a_file_as_people_save_it_serves_every_command(zodiac):
    lines = ["# my openings", f'"{WINS[0].upper()}",,', "", f"position: {WINS[1]}  "]
    Path("my starts.txt").write_text("\r\n".join(lines), encoding="utf-16")
    given = ("--starts", "my starts.txt", "--json")
    report = json.loads(zodiac("evaluate", "clash", "greedy", *given)[1].out)
    assert report["rows"] == evaluate("clash", "greedy", starts=WINS).rows

    report = json.loads(zodiac("balance", "--agent", "greedy", *given)[1].out)
    assert (report["games_per_matchup"], report["starts"], report["turns"]["max"]) == (4, 2, 1)
    assert report["first_player"]["score"] == 1 and np.equal(report["matrix"], 0.5).all()

    assert (
        zodiac("dataset", "clash", "--agent=greedy", "--against=search:2", "--out=d", *given)[0]
        == 0
    )
    about = minari.MinariDataset("d/data").storage.get_episode_metadata(range(4))
    assert [(row["sign"], row["agent"]) for row in about] == [
        ("leo", "greedy"),
        ("leo", "search:2"),
        ("taurus", "search:2"),
        ("taurus", "greedy"),
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"starts": []}, "no position"),
        ({"starts": 3}, "positions or a file of them, not 3"),
        ({"starts": [WINS[0], None]}, r"starts\[1\]: a position must be a line of text"),
        ({"starts": "nowhere.txt"}, "cannot read starts nowhere.txt"),
        ({"starts": "bad.txt"}, "bad.txt, line 3: bad position: rings is missing"),
        ({"starts": WINS, "players": 4}, "it has 2 signs, but the game has 4 players"),
        ({"starts": WINS, "sign": "leo"}, "set every seat's with signs"),
    ],
)
def test_bad_starts_are_named(given, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bad.txt").write_text(f"{WINS[0]}\n\nsigns=leo,virgo\n")
    with pytest.raises(ZodiacError, match=message):
        evaluate("clash", "greedy", **given)


def test_other_starts_do_not_resume_a_checkpoint(tmp_path, monkeypatch):
    def stop(observations, masks):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate("clash", stop, starts=WINS, checkpoint=tmp_path / "a")
    with pytest.raises(ZodiacError, match="nothing to resume"):
        evaluate("clash", stop, starts=WINS[::-1], checkpoint=tmp_path / "a", resume=True)
    with pytest.raises(KeyboardInterrupt):
        evaluate("clash", stop, starts=WINS, checkpoint=tmp_path / "a", resume=True)


def test_a_batch_draws_its_starts_alike_on_both_back_ends_and_after_pickling():
    seen = []
    for backend in BACKENDS:
        batch = pickle.loads(pickle.dumps(make_batch("clash", 40, 0, backend, starts=WINS)))
        seen.append(positions_of(batch))
        batch.reset()
        seen.append(positions_of(batch))
    assert seen[:2] == seen[2:] and seen[0] != seen[1]
    assert {text.split(" stars")[0] for text in seen[1]} == {w.split(" stars")[0] for w in WINS}
    batch.reset(options={"rings": (1, 0, 0)})
    assert not batch.raw["stars"].any()


@pytest.mark.slow
def test_a_learner_takes_either_side_of_a_start_or_its_own_signs():
    def seats(**options):
        env = zodiac_env.make_sb3_env("clash", 40, 0, opponent="random", starts=WINS, **options)
        env.reset()
        return set(zip(env.seats.batch.signs[:, 0].tolist(), env.seats.seat.tolist(), strict=True))

    assert seats() == {(4, 0), (4, 1), (11, 0), (11, 1)}
    assert seats(sign="taurus") == {(11, 1)}
    with pytest.raises(ZodiacError, match="none of the starts has a seat for libra"):
        seats(sign="libra")


@pytest.mark.slow
@pytest.mark.parametrize("method", ["search", "ppo"])
def test_training_plays_from_them_and_resumes_without_their_file(method, tmp_path, monkeypatch):
    def noted(starts, chosen, keys):
        drawn.update(chosen.tolist())
        return started(starts, chosen, keys)

    drawn, file = set(), tmp_path / "starts.txt"
    monkeypatch.setattr("zodiac_env.core.batch.started", noted)
    file.write_text("\n".join(WINS))
    run(tmp_path / "run", method=method, starts=file, probes=[])
    assert drawn == {0, 1}
    file.unlink(), drawn.clear()
    resume(tmp_path / "run", steps=768, quiet=True)
    assert drawn == {0, 1}
