"""Every result suits pandas and a notebook, and says how its agents searched."""

import json
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest

import zodiac_env
from tests.training.small import run

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
AGENT = "champion:4+c_puct=2"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for seed in range(2):
        shared = {"method": "search", "seed": seed, "learning_rate": 1e-6, "hidden": None}
        run(folder / f"strong-{seed}", start_from="champion", **shared)
        run(folder / f"weak-{seed}", **shared)
    return folder


RESULTS = {
    "evaluate": lambda runs: zodiac_env.evaluate("clash", "greedy", AGENT, 4),
    "balance": lambda runs: zodiac_env.balance("clash", AGENT, 2, max_turns=12),
    "compare": lambda runs: zodiac_env.compare(runs, AGENT, 4),
    "exploit": lambda runs: zodiac_env.exploit(
        "clash", AGENT, 1e-6, 2, settings={"envs": 4, "round_steps": 64, "probe_games": 2}
    ),
    "review": lambda runs: zodiac_env.review(
        ROOT / "tests/samples/record-v1-clash-base.txt", AGENT
    ),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_has_rows_tables_plots_and_its_settings(runs, name):
    result = RESULTS[name](runs)
    table = pd.DataFrame(result.rows).drop(columns=["signs"] if name == "evaluate" else [])
    assert len(table) > 1 and table.map(pd.api.types.is_scalar).all(axis=None)
    page = result._repr_html_()
    assert "<svg" in page and "<table" in page and "<title>" not in page.partition("<svg")[0]
    assert "simulations=4, c_puct=2, root_noise=0.2, temperature=0, root=puct, prior_temp" in page
    assert json.loads(json.dumps(result.to_dict()))["search_settings"][AGENT]["c_puct"] == 2


def test_runs_that_both_sweep_or_lose_to_a_panel_are_told_apart_by_playing_each_other(runs, capsys):
    result = zodiac_env.compare(runs, "search:3", 40, max_turns=60)
    strong, weak = sorted(result.head_to_head, key=lambda one: "champion" not in one["setting"])
    assert strong["games"] == 80 and strong["games_interval"][0] > 0.8
    assert weak["score"] == pytest.approx(1 - strong["score"])
    direct = zodiac_env.evaluate("clash", runs / "strong-1", runs / "weak-1", 40, max_turns=60)
    assert direct.score == pytest.approx(strong["scores"][1])
    result.show()
    assert "Against each other" in capsys.readouterr().out


def test_runs_that_cannot_share_a_table_still_meet_the_panel(tmp_path):
    for steps in (256, 512):
        run(tmp_path / str(steps), method="search", sign="leo", steps=steps, options={"players": 4})
    result = zodiac_env.compare(tmp_path, "random", 2)
    assert len(result.rows) == 2 and not result.head_to_head
    assert "did not play each other" in result.warnings[-1]


def test_the_tour_runs_to_a_plotted_comparison(monkeypatch, tmp_path):
    monkeypatch.setenv("TOUR_STEPS", "2048")
    tour = nbformat.read(ROOT / "examples/tour.ipynb", 4)
    place = {"metadata": {"path": tmp_path}}
    nbclient.NotebookClient(tour, resources=place).execute()
    shown = [
        out["data"].get("text/html", "")
        for cell in tour.cells
        for out in cell.get("outputs", [])
        if "data" in out
    ]
    assert "Against each other" in shown[-2] and "<svg" in shown[-2] and "search:2" in shown[-1]
