"""Games that were finished outlive whatever stops the rest."""

import json
import os
import subprocess
import sys

import pytest

import zodiac_env
from zodiac_env.evaluation import playing


@pytest.fixture
def ctrl_c_in_third_task(monkeypatch):
    calls, real = [], playing.play_task

    def play(task):
        calls.append(task)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return real(task)

    monkeypatch.setattr(playing, "play_task", play)


def test_an_evaluation_keeps_its_first_pairs(zodiac, tmp_path, ctrl_c_in_third_task):
    status, output = zodiac("evaluate", "clash", "greedy", "--workers=1", "--json", "--csv=a.csv")
    report = json.loads(output.out)
    assert (status, report["partial"], report["games"]) == (130, True, 100)
    whole = zodiac_env.evaluate("clash", "greedy", workers=1)
    assert report["rows"] == whole.rows[:100] and not whole.partial
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfagent,")
    assert "partial" in (tmp_path / "a.csv").read_text().splitlines()[0]


def test_a_balance_study_keeps_its_first_matchups(zodiac, tmp_path, ctrl_c_in_third_task):
    status, output = zodiac(
        "balance", "--agent=greedy", "--games=10", "--workers=1", "--html=a.html"
    )
    assert status == 130 and "partial" in output.out and "Best mix" not in output.out
    assert "partial" in (tmp_path / "a.html").read_text()


def test_a_task_that_finished_early_does_not_count_before_its_turn(monkeypatch):
    def out_of_order(tasks, work):
        for index in (0, 2):
            yield index, playing.play_task(tasks[index])
        raise KeyboardInterrupt

    monkeypatch.setattr(playing, "_finished", out_of_order)
    with pytest.raises(KeyboardInterrupt) as stop:
        zodiac_env.evaluate("clash", "greedy")
    assert {row["pair"] for row in stop.value.partial.rows} == set(range(25))


def test_a_closed_pipe_does_not_cost_the_files(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from zodiac_env.cli.main import main; main()", "evaluate"]
    arguments = ["clash", "greedy", "--games", "4", "--csv", tmp_path / "a.csv"]
    subprocess.run([*command, *arguments], stdout=writer, stderr=writer, check=False)
    os.close(writer)
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 5
