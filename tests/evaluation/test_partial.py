"""Games that were finished outlive whatever stops the rest."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import zodiac_env
from zodiac_env.evaluation import playing, scheduling, tournament
from zodiac_env.evaluation.playing import Fixture
from zodiac_env.registry import make_game

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def tasks(monkeypatch):
    """Those that began. Ctrl-C stops the third, and a script's have one pair each."""
    calls, real = [], scheduling.play_tasks

    def play(bundle):
        calls.extend(bundle)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(bundle)

    monkeypatch.setattr(scheduling, "play_tasks", play)
    monkeypatch.setattr(scheduling, "TASK_SECONDS", 0)
    return calls


def test_an_evaluation_keeps_its_first_pairs(zodiac, tasks):
    status, output = zodiac("evaluate", "clash", "greedy", "--games=4e4", "--json", "--csv=a.csv")
    report = json.loads(output.out)
    assert (status, report["partial"], report["games"]) == (130, True, 4)
    assert report["rows"] == zodiac_env.evaluate("clash", "greedy", games=4).rows
    assert Path("a.csv").read_bytes().startswith(b"\xef\xbb\xbfagent,")
    assert "partial" in Path("a.csv").read_text().splitlines()[0] and "--resume" in output.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "games"), [("greedy", 8), (SAMPLES / "run-v1", 110)], ids=["script", "policy"]
)
def test_resume_plays_only_what_is_missing(zodiac, tasks, agent, games):
    command = ["evaluate", "clash", agent, f"--games={games}", "--sign=leo", "--max-turns=9"]
    command += ["--against=random", "--workers=1", "--json"]
    files = ["--csv=a.csv", "--save-games=games"]
    assert zodiac(*command, *files)[0] == 130
    assert "nothing to resume" in zodiac(*command, *files, "--resume", "--seed=1")[0]
    status, resumed = zodiac(*command, *files, "--resume")
    assert status == 0 and sum(len(task.numbers) for task in tasks[:2] + tasks[3:]) == 2 * games
    assert resumed.out == zodiac(*command, "--csv=b.csv")[1].out
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()
    assert len(list(Path("games").rglob("*.txt"))) == games and not list(Path().glob("*.resume"))
    assert "nothing to resume" in zodiac(*command, *files, "--resume")[0]


def test_an_agent_that_changed_is_not_resumed(zodiac, tasks):
    shutil.copytree(SAMPLES / "run-v1", "run")
    command = ["evaluate", "clash", "run+temperature=1", "--workers=1", "--max-turns=4"]
    assert zodiac(*command)[0] == 130
    shutil.copy("run/pool/leo@512.npz", "run/pool/leo@1024.npz")
    assert "nothing to resume" in zodiac(*command, "--resume")[0]


def test_a_checkpoint_is_there_before_any_stop(tmp_path, monkeypatch):
    monkeypatch.setattr(tournament, "SAVE_SECONDS", -1)
    seen = []

    def agent(observations, masks):
        seen.extend(tmp_path.glob("a.*.resume"))
        return masks.argmax(axis=1)

    zodiac_env.evaluate("clash", agent, games=60, max_turns=4, checkpoint=tmp_path / "a")
    assert seen and not any(tmp_path.iterdir())


def test_a_checkpoint_that_cannot_be_written_stops_no_game(tmp_path, monkeypatch):
    monkeypatch.setattr(tournament, "SAVE_SECONDS", -1)
    (tmp_path / "file").touch()
    assert (
        zodiac_env.evaluate("clash", "greedy", games=6, checkpoint=tmp_path / "file/a").games == 6
    )


@pytest.mark.parametrize("stem", ["evaluation-v1", "evaluation-v2"])
def test_the_sample_checkpoint_resumes(zodiac, stem):
    shutil.copy(next(SAMPLES.glob(f"{stem}.*.resume")), ".")
    result = zodiac_env.evaluate("clash", "greedy", games=6, checkpoint=stem, resume=True)
    assert result.rows == zodiac_env.evaluate("clash", "greedy", games=6).rows


@pytest.mark.parametrize(("agent", "games"), [("champion:0", 1000), ("champion:8", 50)])
def test_only_a_search_keeps_to_small_tasks(agent, games):
    player = zodiac_env.load_agent(agent)
    fixture = Fixture(make_game("clash", {}), player, player, zodiac_env.SIGNS, 40_000, 4, 0)
    assert [scheduling._task_size(fixture, first, 0) for first in (0, 8000)] == [50, games]


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        {"max_turns": 6, "presets": "all", "vary": {"head_start": [0, (3, 0)]}},
        {"max_turns": 6, "presets": ["leo-pisces", "aries-scorpio"], "games": 52},
    ],
)
def test_matchups_that_share_a_batch_are_played_as_they_are_alone(given, monkeypatch):
    def found():
        sizes.clear()
        return zodiac_env.balance("clash", "champion:4", **{"games": 2} | given, workers=1)

    def play(matches):
        sizes.append(len(matches))
        return playing.play(matches)

    sizes = []
    monkeypatch.setattr(scheduling, "play", play)
    together = found()
    assert min(sizes) > 1
    monkeypatch.setattr(scheduling, "BUNDLE", 0)
    assert together.to_dict() == found().to_dict() and max(sizes) == 1


def test_a_balance_study_keeps_its_first_matchups(zodiac, tasks):
    status, output = zodiac("balance", "--agent=greedy", "--games=10", "--html=a.html")
    assert status == 130 and "partial" in output.out and "best mix" not in output.out
    assert "partial" in Path("a.html").read_text()


def test_a_comparison_of_rules_keeps_what_every_set_played(zodiac, tasks):
    status, output = zodiac("balance", "--agent=greedy", "--vary=max_turns=4,6", "--json")
    report = json.loads(output.out)
    assert (status, report["partial"]) == (130, True)
    assert list(report["changes"][0]["presets"]) == ["aries-aries"]


def test_a_task_that_finished_early_does_not_count_before_its_turn(monkeypatch):
    def out_of_order(tasks, games, work):
        first, _, third = itertools.islice(tasks, 3)
        yield from scheduling.play_tasks([first, third])
        raise KeyboardInterrupt

    monkeypatch.setattr(scheduling, "_run", out_of_order)
    with pytest.raises(KeyboardInterrupt) as stop:
        zodiac_env.evaluate("clash", "greedy")
    assert {row["pair"] for row in stop.value.partial.rows} == {0}


@pytest.mark.slow
def test_a_closed_pipe_does_not_cost_the_files(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from zodiac_env.cli.main import main; main()", "evaluate"]
    arguments = ["clash", "greedy", "--games", "4", "--csv", tmp_path / "a.csv"]
    subprocess.run([*command, *arguments], stdout=writer, stderr=writer, check=False)
    os.close(writer)
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 5
