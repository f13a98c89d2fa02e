"""Every example runs, briefly, and so does the soak."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from scripts.integrations import TRAINERS
from zodiac_env.core.batch import Batch

ROOT = Path(__file__).parent.parent
# Each command, and a pattern for what it prints.
RUNS = {
    "aec_loop.py": r"(?s)returns: .*'player_1': 1\.0.*returns: .*player_2",
    "alphazero.py --iterations 2 --games 2": r"(?s)iteration 2.*% against greedy",
    "optuna_pruning.py --trials 3 --steps 2048": r"best: \{'learning_rate'",
    "batch.py": r"pisces +wins +\d+\.\d%",
    "clone_from_dataset.py --agent greedy --games 60": r"scores (9\d|100)% against random",
    "conv_network.py --minutes 1e-6 --games 2 --method ppo": r"% against greedy",
    "openspiel_bots.py clash --simulations 2 --games 2 --against greedy": r"MCTSBot scores 0\.0%",
    "openspiel_bots.py astrocards --simulations 2 --games 4 --against greedy": r"ISMCTSBot scores",
    "custom_edition.py": r"Taurus: .*Pleiades\nscores: \[\d",
    "mctx_alphazero.py --iterations 1 --parallel 8 --games 2": r"(?s)iteration 1.*% against greedy",
    "maskable_ppo.py --steps 256 --games 4": r"% against greedy",
    "maskable_ppo.py --steps 256 --games 4 --processes 2": r"% against greedy",
    "own_agent.py --games 2": r"(?s)against search:3 +\d wins.*builder +-?\d+ Elo",
    "tianshou_dqn.py astrocards --steps 800": r"trained for 800 steps",
    "tianshou_dqn.py clash --steps 800": r"trained for 800 steps",
    "torch_ppo.py astrocards --steps 1 --games 4": r"% against greedy",
    "torch_ppo.py clash --steps 1 --games 4": r"% against greedy",
}


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    """Runs a script in this process, which saves loading torch for each, and gives its output."""

    def run_script(folder, command):
        script, *arguments = command.split()
        path = str(ROOT / folder / script)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [path, *arguments])
        runpy.run_path(path, run_name="__main__")
        return capsys.readouterr().out

    return run_script


def test_every_example_is_run():
    run = {command.split()[0] for command in RUNS} | {"toy_game.py"}  # in games/test_toy_game.py
    run |= {example for _, example, _ in TRAINERS.values()}  # by `make integrations`
    assert {path.name for path in ROOT.glob("examples/*.py")} == run


@pytest.mark.slow
@pytest.mark.parametrize("command", RUNS)
def test_example(run, command):
    if command.startswith("tianshou"):
        pytest.importorskip("tianshou")
    assert re.search(RUNS[command], run("examples", command))


@pytest.mark.slow
def test_a_short_soak_finds_nothing(run):
    assert "every invariant held" in run("scripts", "soak.py 2e5")


@pytest.mark.parametrize(("game", "field"), [("clash", "stars"), ("astrocards", "table")])
def test_the_soak_reports_a_broken_game(run, monkeypatch, game, field):
    sound_step = Batch.step

    def broken_step(batch, actions):
        sound_step(batch, actions)
        if batch.game.name == game:
            batch.raw[field][0] = 2**25 - 1

    monkeypatch.setattr(Batch, "step", broken_step)
    with pytest.raises(SystemExit, match=r"(?s)broken: .*\naction \d+"):
        run("scripts", "soak.py 100")
