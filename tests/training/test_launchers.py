import json
import runpy
import sys
from pathlib import Path

import pytest

from tests.training.small import config_file
from zodiac_env import load_agent

LAUNCHERS = Path(__file__).parents[2] / "training"


def launch(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(LAUNCHERS / name), run_name="__main__")


@pytest.mark.slow
def test_the_launcher_trains_and_evaluates(tmp_path, monkeypatch, capsys):
    launch(monkeypatch, "launch.py", config_file(tmp_path), tmp_path / "run", "--games", 8)
    assert "greedy" in capsys.readouterr().out
    assert (tmp_path / "run/policies/any.npz").exists()


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["numba", "numpy"])
def test_self_play_through_the_aec_env(monkeypatch, capsys, tmp_path, backend):
    arguments = ["--backend", backend, "--generations", 2, "--steps", 32, "--games", 4]
    launch(monkeypatch, "aec_self_play.py", *arguments, "--sign", "Virgo", "--out", tmp_path)
    assert load_agent(tmp_path / "virgo.zip").name.endswith("virgo.zip")
    output = capsys.readouterr()
    assert "generation 2 of 2" in output.err and "greedy" in output.out


@pytest.mark.slow
def test_the_command_trains_resumes_and_evaluates(zodiac, tmp_path):
    arguments = ["train", "clash", "--config", config_file(tmp_path), "--sign", "Leo", "--json"]
    for folder in ("clash-leo", "clash-leo-2"):
        status, output = zodiac(*arguments, "--steps", "2.56e2", "--set", "opponents=greedy")
        assert json.loads(output.out) == {"out": f"runs/{folder}", "steps": {"leo": 256}}
    status, output = zodiac(*arguments[:2], "--sign", "leo", "--resume", "--steps", 512, "--json")
    assert json.loads(output.out) == {"out": "runs/clash-leo-2", "steps": {"leo": 512}}
    status, output = zodiac("evaluate", "clash", "runs/clash-leo", "--games", 8, "--workers", 1)
    assert status == 0 and "trained against: greedy" in output.out
    assert "plays clash, not astrocards" in zodiac("evaluate", "astrocards", "runs/clash-leo")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "say which game"),
        (["clash", "--sign", "loe"], "Did you mean 'leo'"),
        (["clash", "--steps", "many"], "steps must be a whole number"),
        (["clash", "--set", "gama=0.9"], "Did you mean 'gamma'"),
        (["clash", "--opponents", "greedy"], 'add method = "ppo"'),
        (["--resume", "--out", "nowhere"], "no run to resume"),
    ],
)
def test_the_command_refuses_bad_input_in_one_line(zodiac, tmp_path, arguments, message):
    assert message in zodiac("train", *arguments)[0]
    assert not list(tmp_path.iterdir())
