import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from zodiac_env import load_record
from zodiac_env.agents.base import Agent

SAMPLES = Path(__file__).parent.parent / "samples"
CLASH = SAMPLES / "record-v1-clash-layout-truncated.txt"
CARDS = SAMPLES / "record-v1-astrocards-base.txt"


class LikesHighIds(Agent):
    def choose(self, batch, rows, keys):
        return self.predict(batch)[0].argmax(axis=1)

    def predict(self, batch):
        weights = batch.action_mask() * np.arange(1.0, batch.game.actions + 1)
        return weights / weights.sum(), np.array([0.25])


def pages(output):
    return [int(number) for number in re.findall(r"--- after (\d+) of", output.out)]


def test_piped_it_prints_each_position_asked_for(zodiac):
    status, output = zodiac("replay", CLASH)
    assert status == 0 and pages(output) == list(range(13))
    assert all(action in output.out for action in load_record(CLASH).actions)
    assert pages(zodiac("replay", CLASH, "--from", 2, "--to", 3)[1]) == [2, 3]
    assert pages(zodiac("replay", CLASH, "--from", -1)[1]) == [11, 12]


@pytest.mark.parametrize("ending", ["", "q\n\n", "\n\n\n"])
def test_at_a_terminal_it_steps_both_ways(zodiac, monkeypatch, ending):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"b\n\n7\nB\nwhat\n99\n{ending}"))
    sys.stdin.isatty = lambda: True
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: True, raising=False)
    assert pages(zodiac("replay", CLASH)[1]) == [0, 0, 1, 7, 6, 6, 12]


def test_it_shows_a_policys_probabilities_and_value(zodiac, monkeypatch):
    monkeypatch.setattr("zodiac_env.cli.replay.load_agent", LikesHighIds)
    report = json.loads(zodiac("replay", CLASH, "--agent", "mine", "--json")[1].out)
    record = load_record(CLASH)
    assert [step["action"] for step in report["steps"]] == record.actions
    assert report["result"]["status"] == "truncated"
    for step, told in zip(record.steps(), report["steps"], strict=True):
        legal, opinion = np.flatnonzero(step.before.action_mask()), told["opinion"]
        assert list(opinion["probabilities"]) == [*map(step.before.action_to_string, legal[::-1])]
        assert sum(opinion["probabilities"].values()) == pytest.approx(1)
    chance = report["steps"][0]["opinion"]["probabilities"][record.actions[0]]
    text = zodiac("replay", CLASH, "--agent", "mine", "--to", 0)[1].out
    assert "mine: value +0.25; " in text and f"Played: {record.actions[0]} {chance:.0%}" in text


def test_a_users_module_may_print_without_spoiling_json(zodiac):
    Path("noisy.py").write_text("print('hm')\ndef act(_, m):\n print('hm')\n return m.argmax(1)\n")
    _, output = zodiac("replay", CLASH, "--agent", "noisy.py:act", "--to", 1, "--json")
    assert len(json.loads(output.out)["steps"]) == 1 and output.err.count("hm") == 2


def test_one_seats_view_tells_nothing_of_other_hands(zodiac):
    text = zodiac("replay", CARDS, "--seat", 1, "--to", 3, "--agent", "greedy")[1].out
    assert text.count("Hand of greedy #1") == text.count("Hand of") == 4
    assert text.count("greedy would play") == 1
    assert zodiac("replay", CARDS, "--to", 0)[1].out.count("Hand of") == 4


@pytest.mark.slow
def test_it_writes_a_gif_that_rests_on_each_position(zodiac):
    image = pytest.importorskip("PIL.Image")
    command = ("replay", CLASH, "--gif", "out/game.gif", "--from", -2, "--width", 200)
    assert zodiac(*command, "--pause", 500)[0] == 0
    with image.open("out/game.gif") as gif:
        durations = [gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)]
        assert gif.width == 200
    assert [duration for duration in durations if duration > 100] == [500, 500, 3000]
    assert "exists" in zodiac(*command)[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "cannot read the record missing.txt"),
        (["cut.txt"], "cut.txt, line 8: the record stops here"),
        ([CLASH, "--from", 13], "--from must be from 0 to 12"),
        ([CLASH, "--from", 5, "--to", 4], "--to must be from 5 to 12"),
        ([CLASH, "--seat", 2], "--seat must be from 0 to 1"),
        ([CLASH, "--agent", "heuristic"], "heuristic"),
        ([CLASH, "--width", 300], "need --gif"),
        ([CLASH, "--gif", "game.mp4"], "ends in .gif"),
        ([CLASH, "--gif", "game.gif", "--json"], "only one of"),
    ],
)
def test_bad_input_is_refused(zodiac, arguments, message):
    Path("cut.txt").write_text("\n".join(CLASH.read_text().splitlines()[:8]))
    status, output = zodiac("replay", *arguments)
    assert message in status and output.out == ""
